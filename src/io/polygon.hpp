#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <voxlume/math.hpp>

namespace voxlume::io {

/// Appends the n - 2 triangles of a face with n `corners`, which must be valid indices of `positions`. They
/// have the face's winding and cover it exactly, concave or not. A face with no area, or one that crosses
/// itself, still gives n - 2; one with fewer than three corners gives none.
void triangulate(std::span<const Float3> positions, std::span<const std::uint32_t> corners,
                 std::vector<std::array<std::uint32_t, 3>>& triangles);

}  // namespace voxlume::io
