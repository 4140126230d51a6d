/// What the GPU's schedule hands its kernels. Both the host and the kernels compile this.
#pragma once

#include "layout/frame.hpp"
#include "layout/realtime.hpp"
#include "layout/scene.hpp"

#define VOXLUME_STAGE_KERNELS(name, X) X(begin_##name) X(meet_##name) X(finish_##name)

/// Every kernel. Each takes a `Launch`, and runs once for each index below its `count`.
#define VOXLUME_GPU_KERNELS(X) \
  X(start_paths)               \
  X(closest_in_voxels)         \
  X(closest_in_bvh)            \
  X(any_in_voxels)             \
  X(any_in_bvh)                \
  X(pass_media)                \
  X(shade_paths)               \
  X(settle_shadows)            \
  X(cross_shadows)             \
  X(sum_tiles)                 \
  VOXLUME_STAGES(VOXLUME_STAGE_KERNELS, X)

namespace voxlume::gpu {

#define VOXLUME_ENUMERATOR(name) name,
enum class Kernel { VOXLUME_GPU_KERNELS(VOXLUME_ENUMERATOR) };
#undef VOXLUME_ENUMERATOR

#define VOXLUME_NAME(name) #name,
inline constexpr const char* kernel_names[] = {VOXLUME_GPU_KERNELS(VOXLUME_NAME)};
#undef VOXLUME_NAME
inline constexpr int kernel_count = sizeof(kernel_names) / sizeof(kernel_names[0]);

inline constexpr int threads_per_block = 128;

/// The one-lane `Ray` and `Hit`, as the host sees them.
struct Ray {
  float origin[3], direction[3], t_max;
};
struct Hit {
  float t;
  std::int32_t source, primitive;
};

/// Room for the one-lane `Path` or `Shadow`.
struct alignas(16) Item {
  std::int32_t words[16];
};

/// Rays, each with an item, in no particular order.
struct Queue {
  Ray* rays;
  Item* items;
  std::int32_t* size;
};

/// What a path has gathered. Only that path adds to it, so a picture does not depend on the queues' order.
struct alignas(16) Row {
  float columns[4];
};

struct Launch {
  std::int32_t count;
  layout::Scene scene;
  layout::Frame frame;

  Queue in;  ///< The rays to trace, shade or settle.
  Hit* hits;
  Queue next, sky, lamps, fog;  ///< What kernels append to.
  std::int32_t depth;           ///< The rays that each path has had.

  /// Path `(tile * tile_pixels + pixel) * samples + sample` of a wave.
  const layout::Tile* tiles;
  std::int32_t samples;
  Row* rows;
  float* path_rays;  ///< Null in real time.
  layout::TileSums* sums;
  float* ray_counts;  ///< Of each pixel.

  /// A wave of a real-time stage is this many pixels, from the start of row `top`.
  std::int32_t top, pixels;
  layout::Realtime now;
};

}  // namespace voxlume::gpu
