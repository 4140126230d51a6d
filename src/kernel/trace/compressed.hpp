/// One ray through a compressed wide BVH, for targets with one lane. A stack entry holds all the children of
/// a node that the ray met, as bits whose order is near to far.
#pragma once

#include "kernel/trace/cutout.hpp"
#include "kernel/trace/meter.hpp"
#include "layout/bvh.hpp"
#include "layout/compressed_bvh.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Nodes in the high byte of `hits`, with their parent's `inner` in the low one; or else primitives.
struct HitGroup {
  std::uint32_t first, hits;

  [[nodiscard]] VOXLUME_KERNEL bool has_nodes() const { return hits >> 24 != 0; }
};

/// A ray in the space of the tree that it is in.
struct TreeRay {
  Vec3 origin, inverse;
  AxisTurn turn;
  ShearedRay sheared;
  std::uint32_t nearest_slot;  ///< Exclusive-or with this gives the nearest child the highest bit.

  VOXLUME_KERNEL explicit TreeRay(const Ray& ray)
      : origin(ray.origin),
        inverse(safe_inverse(ray.direction)),
        turn(ray.direction),
        sheared(shear_ray(turn, ray.origin, ray.direction)),
        nearest_slot(lane_bits(inverse.x > 0.0f) | lane_bits(inverse.y > 0.0f) << 1 |
                     lane_bits(inverse.z > 0.0f) << 2) {}
};

template <class T>
VOXLUME_KERNEL Record<T> at_row(const layout::Scene& scene, std::uint32_t row) {
  return {reinterpret_cast<const T*>(scene.bvh), row};
}

/// The bits that the ray sets in a node's word of hits.
VOXLUME_KERNEL std::uint32_t hit_children(const Record<layout::CompressedNode>& node, const TreeRay& ray,
                                          Float t_max) {
  const Int exponents = node.word(3);
  const Vec3 step{float_from_bits(exponents << 23 & 255 << 23), float_from_bits(exponents << 15 & 255 << 23),
                  float_from_bits(exponents << 7 & 255 << 23)};
  const Vec3 scale = step * ray.inverse,
             base = (node[&layout::CompressedNode::origin] - ray.origin) * ray.inverse;
  // The two terms of a distance may cancel, so the margin for rounding goes by their size.
  const Vec3 margin = (abs(base) + abs(scale) * 255.0f) * (box_slack - 1), early = base - margin,
             late = base + margin;
  std::uint32_t hits = 0;
  VOXLUME_UNROLL
  for (int half = 0; half < 2; ++half) {
    const Cell lower{node.word(8 + half), node.word(12 + half), node.word(16 + half)};
    const Cell upper{node.word(10 + half), node.word(14 + half), node.word(18 + half)};
    const Cell swap = (lower ^ upper) & (Cell{bits_of(scale.x), bits_of(scale.y), bits_of(scale.z)} >> 31);
    // In four slots at once: a node's shift has bits 3 and 4 set, and is reordered for the ray.
    const std::uint32_t codes = first(node.word(6 + half));
    const std::uint32_t ordered = codes ^ (codes >> 3 & codes >> 4 & 0x01010101) * ray.nearest_slot;
    VOXLUME_UNROLL
    for (int shift = 0; shift < 32; shift += 8) {
      const Vec3 near = to_float((lower ^ swap) >> shift & 255) * scale + early;
      const Vec3 far = to_float((upper ^ swap) >> shift & 255) * scale + late;
      if (any(max(max_component(near), 0.0f) <= min(min_component(far), t_max))) {
        hits |= (ordered >> shift >> 5 & 7) << (ordered >> shift & 31);
      }
    }
  }
  return hits;
}

/// Improves on `hit`, whose `t` bounds the ray. `world_ray()` reads the ray again, which saves its registers.
template <Query query, class WorldRay, class Meter = NoMeter>
VOXLUME_KERNEL void traverse_compressed(const layout::Scene& scene, WorldRay world_ray, Hit& hit,
                                        Meter meter = {}) {
  using N = layout::CompressedNode;
  using P = layout::CompressedPrimitive;
  constexpr std::uint32_t node_rows = sizeof(N) / 16, primitive_rows = sizeof(P) / 16, only_child = 1u << 31;
  HitGroup stack[layout::compressed_stack_size];
  int size = 0, instance = 0;
  TreeRay ray(world_ray());
  HitGroup nodes{static_cast<std::uint32_t>(scene.root) >> 3, only_child};
  while (any(hit.t >= 0.0f)) {
    HitGroup primitives = nodes;
    if (nodes.has_nodes()) {
      meter.visit_node();
      const int bit = highest_bit(nodes.hits);
      nodes.hits ^= 1u << bit;
      if (nodes.has_nodes()) stack[size++] = nodes;
      const std::uint32_t before = nodes.hits & ((1u << ((bit - 24) ^ ray.nearest_slot)) - 1);
      const Record<N> node = at_row<N>(scene, nodes.first + count_bits(before) * node_rows);
      const std::uint32_t hits = hit_children(node, ray, hit.t);
      nodes = {as_unsigned(node.word(4)), (hits & 0xff000000) | as_unsigned(node.word(3)) >> 24};
      primitives = {as_unsigned(node.word(5)), hits & 0x00ffffff};
    }

    while (primitives.hits != 0) {
      const Record<P> primitive =
          at_row<P>(scene, primitives.first + lowest_bit(primitives.hits) * primitive_rows);
      primitives.hits &= primitives.hits - 1;
      const Int id = primitive[&P::id];
      const int kind = first(primitive[&P::kind]);
      meter.test_primitives(kind == layout::link_instance ? 0 : 1);
      if ((kind & 3) == layout::link_triangles) {
        const TriangleTest test(ray.sheared, ray.turn(primitive[&P::a]), ray.turn(primitive[&P::b]),
                                ray.turn(primitive[&P::c]));
        if (!any(test.crosses()) || !any(is_within(test.t(), hit.t))) continue;
        const Mask there = kind == layout::link_triangles
                               ? all_lanes()
                               : is_covered(scene, ray.sheared, id, test.barycentrics());
        keep_nearer<query>(hit, there, {test.t(), instance, id});
      } else if (kind == layout::link_spheres) {
        const Ray local = transformed(splat(scene.instances[instance].to_local), world_ray());
        const Float t = intersect_sphere(local.origin, local.direction, primitive[&P::a], primitive[&P::b].x);
        keep_nearer<query>(hit, is_within(t, hit.t), {t, instance, id});
      } else if (const layout::Instance& entered = scene.instances[first(id)];
                 entered.root != layout::link_none) {
        if (nodes.has_nodes()) stack[size++] = nodes;
        if (primitives.hits != 0) stack[size++] = primitives;
        stack[size++] = {0, 0};  // Back to the world.
        instance = first(id);
        ray = TreeRay(transformed(splat(entered.to_local), world_ray()));
        nodes = {static_cast<std::uint32_t>(entered.root) >> 3, only_child};
        break;
      }
    }

    if (nodes.has_nodes()) continue;
    if (size > 0 && stack[size - 1].hits == 0) {
      --size;
      instance = 0;
      ray = TreeRay(world_ray());
    }
    if (size == 0) return;
    nodes = stack[--size];
  }
}

}  // namespace voxlume::VOXLUME_TARGET
