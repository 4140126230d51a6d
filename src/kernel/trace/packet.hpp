/// BVH traversal by a packet of rays that share one stack. Right for any rays, and fast for rays that go the
/// same way.
#pragma once

#include "kernel/trace/bvh.hpp"
#include "kernel/trace/cutout.hpp"
#include "kernel/trace/meter.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Bounds on a packet's rays along one axis, which test all the children of a node at once.
class AxisInterval {
 public:
  VOXLUME_KERNEL AxisInterval(Float origin, Float inverse, Mask active) {
    const Float lowest = min_of_lanes(select(active, inverse, far_away));
    const Float highest = max_of_lanes(select(active, inverse, -far_away));
    const Float low_origin = min_of_lanes(select(active, origin, far_away));
    const Float high_origin = max_of_lanes(select(active, origin, -far_away));
    negative_ = first(highest) < 0;
    both_ways_ = first(lowest) < 0 && !negative_;
    near_origin_ = negative_ ? low_origin : high_origin;
    far_origin_ = negative_ ? high_origin : low_origin;
    near_inverse_ = negative_ ? highest : lowest;
    far_inverse_ = negative_ ? lowest : highest;
    if (both_ways_) {
      near_inverse_ = min_of_lanes(select(active & (inverse > 0.0f), inverse, far_away));
      far_inverse_ = max_of_lanes(select(active & (inverse < 0.0f), inverse, -far_away));
    }
  }

  [[nodiscard]] VOXLUME_KERNEL int negative() const { return negative_ ? 1 : 0; }

  /// Narrows [near, far] to when some ray may be between these bounds.
  VOXLUME_KERNEL void clip(Float lower, Float upper, Float& near, Float& far) const {
    const Float enter = ((negative_ ? upper : lower) - near_origin_) * near_inverse_;
    const Float leave = ((negative_ ? lower : upper) - far_origin_) * far_inverse_;
    // A packet that spreads both ways never leaves a slab, and enters it from either side.
    near = max(near, both_ways_ ? max(enter, leave) : enter);
    far = both_ways_ ? far : min(far, leave);
  }

 private:
  Float near_origin_, far_origin_, near_inverse_, far_inverse_;
  bool negative_, both_ways_;
};

/// Bounds on a whole packet.
struct Beam {
  AxisInterval x, y, z;

  VOXLUME_KERNEL Beam(Vec3 origin, Vec3 inverse, Mask active)
      : x(origin.x, inverse.x, active), y(origin.y, inverse.y, active), z(origin.z, inverse.z, active) {}

  [[nodiscard]] VOXLUME_KERNEL int octant() const {
    return x.negative() | y.negative() << 1 | z.negative() << 2;
  }

  /// Negative for each lane's box that no ray meets before `reach`.
  [[nodiscard]] VOXLUME_KERNEL Float overlap(Vec3 lower, Vec3 upper, Float reach) const {
    Float near = 0.0f;
    x.clip(lower.x, upper.x, near, reach);
    y.clip(lower.y, upper.y, near, reach);
    z.clip(lower.z, upper.z, near, reach);
    return reach * box_slack - near;
  }
};

template <Query query, bool in_instance = false>
class PacketTraversal {
 public:
  /// Improves on `hit`, whose `t` bounds the rays.
  VOXLUME_KERNEL PacketTraversal(const layout::Scene& scene, const Ray& ray, Hit& hit, int instance = 0)
      : scene_(scene),
        ray_(ray),
        hit_(hit),
        instance_(instance),
        sheared_(shear_ray(AxisTurn(ray.direction), ray.origin, ray.direction)),
        project_(AxisTurn(ray.direction), sheared_) {}

  template <class Meter = NoMeter>
  VOXLUME_KERNEL void run(Meter meter = {}) {
    const Mask active = hit_.t >= 0.0f;
    if (!any(active)) return;
    const Vec3 inverse = safe_inverse(ray_.direction);
    const Beam beam(ray_.origin, inverse, active);

    // An entry is the link of a node with a child's number, for that child's box is tested again by each ray.
    std::int32_t parents[layout::bvh_stack_size + lane_count], children[layout::bvh_stack_size + lane_count];
    int size = 0;
    std::int32_t link = scene_.instances[instance_].root;
    Meter here = meter;
    while (true) {
      if ((link & 7) == layout::link_node) {
        here.visit_node();
        const Node& node = follow<Node>(scene_.bvh, link);
        const auto side = [&](int s) VOXLUME_LAMBDA {
          return Vec3{load(node.bounds[0][s]), load(node.bounds[1][s]), load(node.bounds[2][s])};
        };
        const Int order = load(node.far_to_near[beam.octant()]);
        const Mask met = permute(beam.overlap(side(0), side(1), max_of_lanes(hit_.t)), order) >= 0.0f;
        store(parents + size, link);
        store(children + size, compress(order, met));
        size += count(met);
      } else {
        visit_leaf(link, beam, here);
        if (query == Query::any && !any(hit_.t >= 0.0f)) return;
      }
      for (link = layout::link_none; link == layout::link_none;) {
        if (size-- == 0) return;
        const Node& node = follow<Node>(scene_.bvh, parents[size]);
        const int i = children[size];
        const Vec3 lower{node.bounds[0][0][i], node.bounds[1][0][i], node.bounds[2][0][i]};
        const Vec3 upper{node.bounds[0][1][i], node.bounds[1][1][i], node.bounds[2][1][i]};
        const Mask met = hits_box(ray_.origin, inverse, hit_.t, lower, upper);
        here = meter.only(met);
        if (any(met)) link = node.links[i];
      }
    }
  }

 private:
  /// The places of a leaf that do not merely repeat its first.
  template <class Leaf>
  VOXLUME_KERNEL static Mask used(const Leaf& leaf) {
    return (load(leaf.ids) != leaf.ids[0]) | first_lanes(1);
  }

  /// Whether the beam may meet what is in each lane's box.
  [[nodiscard]] VOXLUME_KERNEL Mask may_meet(const Beam& beam, Vec3 lower, Vec3 upper) const {
    const Vec3 pad = splat(max_component(max(-lower, upper)) * 0x1p-20f);
    return beam.overlap(lower - pad, upper + pad, max_of_lanes(hit_.t)) >= 0.0f;
  }

  template <class Meter>
  VOXLUME_KERNEL void visit_leaf(std::int32_t link, const Beam& beam, Meter meter) {
    if ((link & 3) == layout::link_triangles) {
      const auto& leaf = follow<TriangleLeaf>(scene_.bvh, link);
      meter.test_primitives(count(used(leaf)));
      visit_triangles(leaf, beam, (link & 7) == layout::link_cutout_triangles);
    } else if ((link & 7) == layout::link_spheres) {
      const auto& leaf = follow<SphereLeaf>(scene_.bvh, link);
      meter.test_primitives(count(used(leaf)));
      visit_spheres(leaf, beam);
    } else if constexpr (!in_instance) {
      if ((link & 7) != layout::link_instance) return;
      const Ray local = transformed(splat(scene_.instances[link >> 3].to_local), ray_);
      PacketTraversal<query, true>(scene_, local, hit_, link >> 3).run(meter);
    }
  }

  /// With triangles in lanes, finds those whose boxes the beam meets; then tests each with rays in lanes.
  VOXLUME_KERNEL void visit_triangles(const TriangleLeaf& leaf, const Beam& beam, bool cutouts) {
    const auto& c = leaf.corners;
    const auto corners = [&](int k)
                             VOXLUME_LAMBDA { return Vec3{load(c[0][k]), load(c[1][k]), load(c[2][k])}; };
    Mask candidates = used(leaf);
    if (!scene_.tiny) {
      candidates = candidates & may_meet(beam, min(min(corners(0), corners(1)), corners(2)),
                                         max(max(corners(0), corners(1)), corners(2)));
    }
    const Vec3 normals = precise_cross(corners(1) - corners(0), corners(2) - corners(0));
    for (unsigned left = lane_bits(candidates); left != 0; left &= left - 1) {
      const int i = lowest_bit(left);
      const auto corner = [&](int k) VOXLUME_LAMBDA { return Vec3{c[0][k][i], c[1][k][i], c[2][k][i]}; };
      const EdgeTest test(project_(corner(0)), project_(corner(1)), project_(corner(2)));
      if (!scene_.tiny && !any(test.crosses())) continue;
      const Float t = intersect_plane({lane(normals.x, i), lane(normals.y, i), lane(normals.z, i)},
                                      corner(0) - ray_.origin, ray_.direction);
      Mask met = test.crosses() & is_within(t, hit_.t);
      if (cutouts && any(met)) met = met & is_covered(scene_, sheared_, leaf.ids[i], test.barycentrics());
      keep_nearer<query>(hit_, met, {t, instance_, leaf.ids[i]});
    }
  }

  VOXLUME_KERNEL void visit_spheres(const SphereLeaf& leaf, const Beam& beam) {
    const Vec3 centers{load(leaf.centers[0]), load(leaf.centers[1]), load(leaf.centers[2])},
        reach = splat(load(leaf.radii));
    const Mask candidates = used(leaf) & may_meet(beam, centers - reach, centers + reach);
    for (unsigned left = lane_bits(candidates); left != 0; left &= left - 1) {
      const int i = lowest_bit(left);
      const Vec3 center{leaf.centers[0][i], leaf.centers[1][i], leaf.centers[2][i]};
      const Float t = intersect_sphere(ray_.origin, ray_.direction, center, leaf.radii[i]);
      keep_nearer<query>(hit_, is_within(t, hit_.t), {t, instance_, leaf.ids[i]});
    }
  }

  const layout::Scene& scene_;
  const Ray& ray_;
  Hit& hit_;
  int instance_;
  ShearedRay sheared_;
  Projection project_;
};

}  // namespace voxlume::VOXLUME_TARGET
