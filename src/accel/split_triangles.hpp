#pragma once

#include <array>
#include <span>

#include "accel/binary_tree.hpp"

namespace voxlume::accel {

using Corners = std::array<Float4, 3>;

/// Covers a triangle with one box for each of `pieces`, cutting along the planes of an octree over `scene`,
/// where the tree's own planes are likely to fall (Karras and Aila 2013). A large triangle then no longer
/// stretches a leaf across everything near it.
void split_triangle(const Corners& corners, std::uint32_t id, const Box& scene, std::span<Primitive> pieces);

}  // namespace voxlume::accel
