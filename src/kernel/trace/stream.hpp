/// BVH traversal for scattered rays: lanes hold a node's children or a leaf's triangles, and many rays are in
/// flight. They take each step in turn, in loops without a branch to mispredict, so that one
/// ray's wait for memory overlaps the work of the next.
#pragma once

#include "kernel/trace/bvh.hpp"
#include "kernel/trace/cutout.hpp"
#include "lanes/prefetch.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Item `index` of an array of packets: `view[&Packet::member]` is that member of its one lane.
template <class Packet>
class LaneView {
 public:
  LaneView() = default;
  VOXLUME_KERNEL LaneView(const Packet* packets, unsigned index)
      : first_(reinterpret_cast<const float*>(packets + index / lane_count) + index % lane_count) {}

  VOXLUME_KERNEL float operator[](Float Packet::* member) const { return *at(member); }
  VOXLUME_KERNEL std::uint32_t operator[](Int Packet::* member) const {
    return *reinterpret_cast<const std::uint32_t*>(at(member));
  }
  /// In every lane.
  VOXLUME_KERNEL Vec3 operator[](Vec3 Packet::* member) const {
    return {at(member)[0], at(member)[lane_count], at(member)[2 * lane_count]};
  }

 private:
  template <class Member>
  [[nodiscard]] VOXLUME_KERNEL const float* at(Member Packet::* member) const {
    return first_ + offset_of(member) / 4;
  }

  const float* first_;
};

template <Query query>
class StreamTraversal {
 public:
  VOXLUME_KERNEL StreamTraversal(const layout::Scene& scene, const Ray* rays, Hit* hits)
      : scene_(scene), bvh_(scene.bvh), rays_(rays), hits_(hits) {}

  /// Takes on the rays of one packet that `hits[packet].t` leaves active.
  VOXLUME_KERNEL void add(int packet) {
    prepared_[packet] = prepare(rays_[packet]);
    const Mask active = hits_[packet].t >= 0.0f;
    store(waiting_ + waiting_count_, compress(lane_index() + packet * lane_count, active));
    waiting_count_ += count(active);
  }

  /// Improves on the hits of the rays that were added.
  VOXLUME_KERNEL void run() {
    Lists lists{at_nodes_, at_leaves_, elsewhere_};
    for (int i = 0; i < flight_count && next_waiting_ < waiting_count_; ++i) {
      launch(flights_[i]);
      advance(flights_[i], lists);
    }
    while (lists.nodes != at_nodes_ || lists.leaves != at_leaves_ || lists.others != elsewhere_) {
      // Each loop refills its own list behind the place that it reads.
      Flight** end = lists.nodes;
      for (Flight** f = at_nodes_; f != end; ++f) visit_node(**f);
      lists.nodes = at_nodes_;
      for (Flight** f = at_nodes_; f != end; ++f) advance(**f, lists);

      end = lists.leaves;
      for (Flight** f = at_leaves_; f != end; ++f) visit_triangles(**f);
      if constexpr (query == Query::closest) {
        for (Flight** f = at_leaves_; f != end; ++f) cull(**f);
      }
      lists.leaves = at_leaves_;
      for (Flight** f = at_leaves_; f != end; ++f) advance(**f, lists);

      // Spheres are set aside only here, so that triangles do not pay for a fourth list at every step.
      Flight** spheres_end = at_spheres_;
      end = lists.others;
      lists.others = elsewhere_;
      for (Flight** f = elsewhere_; f != end; ++f) {
        if (Flight& flight = **f; (flight.link & 7) == layout::link_spheres) {
          *spheres_end++ = &flight;
        } else if (visit_other(flight)) {
          advance(flight, lists);
        }
      }
      for (Flight** f = at_spheres_; f != spheres_end; ++f) visit_spheres(**f);
      if constexpr (query == Query::closest) {
        for (Flight** f = at_spheres_; f != spheres_end; ++f) cull(**f);
      }
      for (Flight** f = at_spheres_; f != spheres_end; ++f) advance(**f, lists);
    }
  }

 private:
  static constexpr int flight_count = 32;

  /// What the tests need of a ray, worked out in lanes.
  struct Prepared {
    Vec3 inverse, offset, turned_origin, shear;
    Int near_x, near_y, near_z;  ///< Where in a node the sides are that the ray meets first, in bytes.
    Int octant;
    Int turned_x, turned_y, turned_z;  ///< Where in a leaf the turned axes are, in bytes.
  };

  struct alignas(64) Flight {
    LaneView<Prepared> ray;
    const std::int32_t* hit_id;
    std::int32_t link;
    std::uint32_t size;
    float t;
    int index;
    int instance, hit_instance;
    float t_at_entry, t_in_instance;
    // A little over 4 KB each, so that the tops of the stacks spread over the cache's sets.
    std::int32_t links[layout::bvh_stack_size + 72];
    float distances[layout::bvh_stack_size + 76];
  };

  /// The ends of the three lists.
  struct Lists {
    Flight **nodes, **leaves, **others;
  };

  VOXLUME_KERNEL static Prepared prepare(const Ray& ray) {
    constexpr int side = sizeof(Float), axis = 3 * sizeof(Float);
    const Vec3 inverse = safe_inverse(ray.direction);
    const Int x = bits_of(inverse.x) >> 31, y = bits_of(inverse.y) >> 31, z = bits_of(inverse.z) >> 31;
    const AxisTurn turn(ray.direction);
    const Vec3 turned = turn({float_from_bits(0), float_from_bits(axis), float_from_bits(2 * axis)});
    const ShearedRay sheared = shear_ray(turn, ray.origin, ray.direction);
    return {inverse,           -(ray.origin * inverse), sheared.origin,        sheared.shear,
            x & side,          (y & side) + 2 * side,   (z & side) + 4 * side, (x & 1) | (y & 2) | (z & 4),
            bits_of(turned.x), bits_of(turned.y),       bits_of(turned.z)};
  }

  template <class T>
  VOXLUME_KERNEL static Float load_at(const T& item, std::size_t byte) {
    return load(reinterpret_cast<const float*>(reinterpret_cast<const std::byte*>(&item) + byte));
  }

  VOXLUME_KERNEL static void push(Flight& f, std::int32_t link) {
    f.links[f.size] = link;
    f.distances[f.size++] = -1;  // Never culled.
  }

  VOXLUME_KERNEL void launch(Flight& f) {
    f.index = waiting_[next_waiting_++];
    f.ray = LaneView(prepared_, f.index);
    f.t = LaneView(hits_, f.index)[&Hit::t];
    f.t_in_instance = -1;
    f.instance = 0;
    f.hit_id = nullptr;
    f.size = 0;
    push(f, layout::link_none);
    push(f, scene_.root);
  }

  /// Pops the ray's next link, and puts the ray on that link's list.
  VOXLUME_KERNEL void advance(Flight& f, Lists& lists) const {
    const std::int32_t link = f.link = f.links[--f.size];
    // Processors with narrower lanes look less far ahead by themselves. A leaf is as long as a node.
    if constexpr (lane_count <= 8) {
      VOXLUME_UNROLL
      for (std::size_t at = 0; at < sizeof(Node); at += 64) prefetch(&follow<std::byte>(bvh_ + at, link));
    }
    *lists.nodes = *lists.leaves = *lists.others = &f;
    const auto leaf = static_cast<std::uint32_t>(link) & 1, other = static_cast<std::uint32_t>(link) >> 1 & 1;
    lists.nodes += (leaf | other) ^ 1;
    lists.leaves += leaf & ~other;
    lists.others += other;
  }

  VOXLUME_KERNEL void visit_node(Flight& f) const {
    const Node& node = follow<Node>(bvh_, f.link);
    const LaneView<Prepared> ray = f.ray;
    const Vec3 inverse = ray[&Prepared::inverse], offset = ray[&Prepared::offset];
    const std::uint32_t x = ray[&Prepared::near_x], y = ray[&Prepared::near_y], z = ray[&Prepared::near_z],
                        flip = sizeof(Float);
    const Vec3 enter = Vec3{load_at(node, x), load_at(node, y), load_at(node, z)} * inverse + offset;
    const Vec3 leave =
        Vec3{load_at(node, x ^ flip), load_at(node, y ^ flip), load_at(node, z ^ flip)} * inverse + offset;
    const Int order = load(node.far_to_near[ray[&Prepared::octant]]);
    const Float near = permute(max(max(enter.x, enter.y), max(enter.z, 0.0f)), order);
    const Float far = permute(min(min(leave.x, leave.y), min(leave.z, f.t)) * box_slack, order);
    const Mask met = near <= far;
    const std::uint32_t size = f.size;
    store(f.links + size, compress(permute(load(node.links), order), met));
    if (query == Query::closest) store(f.distances + size, compress(near, met));
    f.size = size + count(met);
  }

  VOXLUME_KERNEL void visit_triangles(Flight& f) const {
    const TriangleLeaf& leaf = follow<TriangleLeaf>(bvh_, f.link);
    const LaneView<Prepared> ray = f.ray;
    const std::size_t x = ray[&Prepared::turned_x], y = ray[&Prepared::turned_y],
                      z = ray[&Prepared::turned_z], next = sizeof(Float);
    const ShearedRay sheared{ray[&Prepared::turned_origin], ray[&Prepared::shear]};
    const TriangleTest test(
        sheared, {load_at(leaf, x), load_at(leaf, y), load_at(leaf, z)},
        {load_at(leaf, x + next), load_at(leaf, y + next), load_at(leaf, z + next)},
        {load_at(leaf, x + 2 * next), load_at(leaf, y + 2 * next), load_at(leaf, z + 2 * next)});
    const Float t = test.t();
    Mask met = test.crosses() & is_within(t, f.t);
    if ((f.link & 7) == layout::link_cutout_triangles && any(met)) [[unlikely]] {
      met = met & is_covered(scene_, sheared, load(leaf.ids), test.barycentrics());
    }
    record(f, met, t, leaf.ids);
  }

  VOXLUME_KERNEL static void record(Flight& f, Mask met, Float t, const std::int32_t* ids) {
    const std::uintptr_t hit =
        -static_cast<std::uintptr_t>(any(met));  // A mask: GCC would branch on a choice.
    if constexpr (query == Query::closest) {
      t = select(met, t, f.t);
      const Float nearest = min_of_lanes(t);
      ids += first_lane(t == nearest);
      f.t = first(nearest);
    } else {
      f.size ^= (f.size ^ 1) & hit;
    }
    const auto before = reinterpret_cast<std::uintptr_t>(f.hit_id);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    f.hit_id = reinterpret_cast<const std::int32_t*>(
        before ^ ((before ^ reinterpret_cast<std::uintptr_t>(ids)) & hit));
  }

  /// Drops the links that lie beyond the ray's hit.
  VOXLUME_KERNEL static void cull(Flight& f) {
    const Float reach = f.t * box_slack;
    const int size = static_cast<int>(f.size);
    int kept = 0, read = 0;
    do {
      const Float distances = load(f.distances + read);
      const Mask keep = (distances <= reach) & first_lanes(size - read);
      store(f.links + kept, compress(load(f.links + read), keep));
      store(f.distances + kept, compress(distances, keep));
      kept += count(keep);
      read += lane_count;
    } while (read < size);
    f.size = kept;
  }

  /// The ray in world space, in every lane.
  [[nodiscard]] VOXLUME_KERNEL Ray world_ray(const Flight& f) const {
    const LaneView ray(rays_, f.index);
    return {ray[&Ray::origin], ray[&Ray::direction], f.t};
  }

  /// Returns whether the flight goes on, perhaps with a new ray.
  VOXLUME_KERNEL bool visit_other(Flight& f) {
    switch (f.link & 7) {
      case layout::link_none:
        land(f);
        if (next_waiting_ == waiting_count_) return false;
        launch(f);
        break;
      case layout::link_instance: enter_instance(f); break;
      default: leave_instance(f);
    }
    return true;
  }

  VOXLUME_KERNEL void land(const Flight& f) {
    if (f.hit_id == nullptr) return;
    Hit& hit = hits_[f.index / lane_count];
    const int i = f.index % lane_count;
    lane(hit.t, i) = query == Query::closest ? f.t : -1;
    lane(hit.source, i) = f.t == f.t_in_instance ? f.hit_instance : 0;
    if (query == Query::closest) lane(hit.primitive, i) = *f.hit_id;
  }

  VOXLUME_KERNEL void visit_spheres(Flight& f) const {
    const SphereLeaf& leaf = follow<SphereLeaf>(bvh_, f.link);
    const Ray ray = f.instance == 0 ? world_ray(f)
                                    : transformed(splat(scene_.instances[f.instance].to_local), world_ray(f));
    const Vec3 centers{load(leaf.centers[0]), load(leaf.centers[1]), load(leaf.centers[2])};
    const Float t = intersect_sphere(ray.origin, ray.direction, centers, load(leaf.radii));
    record(f, is_within(t, f.t), t, leaf.ids);
  }

  VOXLUME_KERNEL void enter_instance(Flight& f) {
    f.instance = f.link >> 3;
    f.t_at_entry = f.t;
    const layout::Instance& instance = scene_.instances[f.instance];
    const Prepared local = prepare(transformed(splat(instance.to_local), world_ray(f)));
    const auto place = static_cast<unsigned>(&f - flights_);
    VOXLUME_UNROLL
    for (std::size_t i = 0; i < sizeof(Prepared) / sizeof(Float); ++i) {
      lane(reinterpret_cast<Float*>(in_instances_ + place / lane_count)[i], place % lane_count) =
          first(reinterpret_cast<const Float*>(&local)[i]);
    }
    f.ray = LaneView(in_instances_, place);
    push(f, layout::link_leave_instance);
    push(f, instance.root);
  }

  /// A hit belongs to the last instance that shortened the ray, unless something shortened it again.
  VOXLUME_KERNEL void leave_instance(Flight& f) const {
    if (f.t < f.t_at_entry) {
      f.hit_instance = f.instance;
      f.t_in_instance = f.t;
    }
    f.instance = 0;
    f.ray = LaneView(prepared_, f.index);
  }

  const layout::Scene& scene_;
  const std::byte* bvh_;
  const Ray* rays_;
  Hit* hits_;
  int waiting_count_ = 0, next_waiting_ = 0;
  Flight *at_nodes_[flight_count + 1], *at_leaves_[flight_count + 1], *elsewhere_[flight_count + 1];
  Flight* at_spheres_[flight_count];
  std::int32_t waiting_[(max_packets + 1) * lane_count];
  Prepared prepared_[max_packets], in_instances_[flight_count / lane_count];
  Flight flights_[flight_count];
};

}  // namespace voxlume::VOXLUME_TARGET
