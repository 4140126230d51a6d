/// Sizes past which input is refused. Readers check them before they allocate.
#pragma once

#include <cstdint>

namespace voxlume::limits {

inline constexpr std::uint64_t triangles = 100'000'000;  ///< Stored: a shared mesh counts once.
inline constexpr std::uint64_t vertices = 100'000'000;
inline constexpr std::uint64_t objects = 10'000'000;
inline constexpr std::uint64_t placed_voxels = 1'000'000'000;  ///< In one file, with instances expanded.
inline constexpr std::uint64_t grid_chunks = 1 << 22;          ///< In the box around one grid's voxels.
inline constexpr std::uint64_t lamps = 100'000'000;            ///< Emitting triangles and voxel faces.
inline constexpr int texture_side = 16'384;
inline constexpr int image_side = 32'768;
inline constexpr int nesting = 256;  ///< Of scene graphs, JSON values and scene files.
inline constexpr double coordinate = 1e12;

}  // namespace voxlume::limits
