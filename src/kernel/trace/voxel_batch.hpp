/// Walks many packets through voxel grids. Each step is taken by every packet in turn, so that one packet's
/// lookups are under way while others work.
#pragma once

#include "kernel/trace/bvh.hpp"
#include "kernel/trace/voxel_walk.hpp"
#include "lanes/packer.hpp"

namespace voxlume::VOXLUME_TARGET {

template <Query query>
class VoxelBatch {
 public:
  VOXLUME_KERNEL VoxelBatch(const layout::Voxels& voxels, const Ray* rays, Hit* hits, bool coherent)
      : voxels_(voxels), rays_(rays), hits_(hits), coherent_(coherent) {}

  /// Improves on the hits of the first `count` packets.
  VOXLUME_KERNEL void run(int count) {
    PacketList all;
    for (int packet = 0; packet < count; ++packet) all.add(packet, true);
    descend(0, all);
  }

 private:
  struct PacketList {
    int size = 0;
    std::uint16_t packets[max_packets + 1];

    VOXLUME_KERNEL void add(int packet, bool wanted) {
      packets[size] = packet;
      size += wanted ? 1 : 0;
    }
    [[nodiscard]] VOXLUME_KERNEL const std::uint16_t* begin() const { return packets; }
    [[nodiscard]] VOXLUME_KERNEL const std::uint16_t* end() const { return packets + size; }
  };

  struct Walker {
    VoxelWalk walk;
    Int ray;
  };

  void descend(int index, const PacketList& list) {
    const layout::GridNode& node = voxels_.nodes[index];
    if (node.instance >= 0) return walk_grid(node.instance, list);
    const int children[] = {index + 1, node.second_child};
    for (const int child : children) {
      const layout::Box& box = voxels_.nodes[child].bounds;
      PacketList met;
      for (const int p : list) {
        const Vec3 inverse = safe_inverse(rays_[p].direction);
        met.add(p, any(hits_box(rays_[p].origin, inverse, hits_[p].t, splat(box.lower), splat(box.upper))));
      }
      if (met.size > 0) descend(child, met);
    }
  }

  VOXLUME_KERNEL void walk_grid(int instance, const PacketList& list) {
    const Record<layout::GridInstance> grid(voxels_.instances[instance]);
    const GridPages pages(grid);
    PacketList held, live;
    int walking = 0;
    for (const int p : list) {
      const Ray ray{rays_[p].origin, rays_[p].direction, hits_[p].t};
      walkers_[p] = {begin_walk(grid, transformed(grid[&layout::GridInstance::to_local], ray)),
                     lane_index() + p * lane_count};
      held.add(p, any(walkers_[p].walk.walking()));
      walking += count(walkers_[p].walk.walking());
    }
    bool moved = false;
    for (live = held; live.size > 0;) {
      if (!coherent_ && live.size > 2 && 2 * walking < live.size * lane_count) {
        deliver(instance, pages, held, moved);
        live = held = compact(live);
        moved = true;
      }
      step(pages, live);
      const int size = live.size;
      live.size = walking = 0;
      for (int i = 0; i < size; ++i) {
        const int lanes = count(walkers_[live.packets[i]].walk.walking());
        live.add(live.packets[i], lanes > 0);
        walking += lanes;
      }
    }
    deliver(instance, pages, held, moved);
  }

  /// Takes every walking lane out of its brick, or to a voxel in it.
  VOXLUME_KERNEL void step(const GridPages& pages, const PacketList& live) {
    PacketList entered;
    for (const int p : live) {
      occupied_[p] = skip_empty_space(voxels_, pages, walkers_[p].walk);
      entered.add(p, any(has_any(occupied_[p].low | occupied_[p].high, -1)));
    }
    PacketList moving;
    for (const int p : entered) {
      BrickWalk brick(walkers_[p].walk, occupied_[p]);
      moving.add(p, advance(brick, p));
    }
    while (moving.size > 0) {
      const int size = moving.size;
      moving.size = 0;
      for (int i = 0; i < size; ++i) {
        const int p = moving.packets[i];
        moving.add(p, advance(bricks_[p], p));
      }
    }
    for (const int p : entered) bricks_[p].finish(walkers_[p].walk);
  }

  VOXLUME_KERNEL bool advance(BrickWalk brick, int p) {
    VOXLUME_UNROLL
    for (int i = 0; i < 3; ++i) brick.step(walkers_[p].walk);
    bricks_[p] = brick;
    return any(brick.moving());
  }

  /// Moves the walking lanes into the first packets.
  VOXLUME_KERNEL PacketList compact(const PacketList& live) {
    int size = 0;
    for (const int p : live) Packer(size, walkers_[p].walk.walking()).append(walkers_, walkers_[p]);
    PacketList packed;
    for (int p = 0; p < packets_for(size); ++p) packed.add(p, true);
    Int& last = walkers_[packed.size - 1].walk.state;
    last = select(first_lanes(size - (packed.size - 1) * lane_count), last, walk_missed);
    return packed;
  }

  /// Hands over the hits in these packets, whose lanes may have been `moved` from their rays' places.
  VOXLUME_KERNEL void deliver(int instance, const GridPages& pages, const PacketList& list, bool moved) {
    const int source = layout::hit_first_grid - instance;
    for (const int p : list) {
      const Hit found = end_walk(voxels_, pages, walkers_[p].walk);
      if (!moved) {
        keep_nearer<query>(hits_[p], found.t < hits_[p].t, {found.t, source, found.primitive});
        continue;
      }
      for (unsigned lanes = lane_bits(found.t < far_away); lanes != 0; lanes &= lanes - 1) {
        const int from = __builtin_ctz(lanes);
        const unsigned ray = lane(walkers_[p].ray, from);
        Hit& hit = hits_[ray / lane_count];
        const int to = ray % lane_count;
        if (lane(found.t, from) >= lane(hit.t, to)) continue;
        lane(hit.t, to) = query == Query::closest ? lane(found.t, from) : -1;
        lane(hit.source, to) = source;
        lane(hit.primitive, to) = lane(found.primitive, from);
      }
    }
  }

  const layout::Voxels& voxels_;
  const Ray* rays_;
  Hit* hits_;
  bool coherent_;
  Walker walkers_[max_packets];
  Occupancy occupied_[max_packets];
  BrickWalk bricks_[max_packets];
};

}  // namespace voxlume::VOXLUME_TARGET
