/// One thread takes a tile's paths through every stage, in queues that stay in its cache.
#pragma once

#include "device/cpu/target/schedule.hpp"
#include "kernel/path/shadow.hpp"
#include "kernel/realtime/rows.hpp"
#include "lanes/packer.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Rays, each with an `Item`, and no gaps between them.
template <class Item>
struct Queue {
  int size = 0;
  Ray rays[max_packets + 1];
  Item items[max_packets + 1];

  /// Appends the lanes of `keep`, and returns the packer so that more can go along.
  VOXLUME_KERNEL Packer push(Mask keep, const Ray& ray, const Item& item) {
    const Packer packer(size, keep);
    packer.append(rays, ray);
    packer.append(items, item);
    return packer;
  }

  /// Makes the lanes after the last ray idle, empties the queue for refilling, and returns its packets.
  VOXLUME_KERNEL int drain() {
    Float& last = rays[size / lane_count].t_max;
    last = select(first_lanes(size % lane_count), last, -1.0f);
    const int packets = packets_for(size);
    size = 0;
    return packets;
  }
};

class Queues {
 public:
  Queues(const layout::Scene& scene, const layout::Frame& frame, const Rows& rows)
      : scene_(scene), frame_(frame), rows_(rows) {}

  /// Idle lanes are left out.
  VOXLUME_KERNEL void push(const PathRay& next) { paths.push(next.ray.t_max >= 0.0f, next.ray, next.path); }
  /// Into the queue for the sky, for lamps, or for the rest.
  VOXLUME_KERNEL void push(int queue, const Connection& c) {
    shadows_[queue].push(c.ray.t_max >= 0.0f, c.ray, c.shadow);
  }

  /// Traces the paths' rays, and returns their packets.
  int extend(bool coherent);
  /// Gathers what media give and take along those rays.
  void pass_media(int packets, int depth);
  /// Shades where they ended, which gives the next paths and shadow rays.
  void shade(int packets, int depth);
  /// Traces the shadow rays, and adds the light of those that get through. The first to the sun are
  /// `coherent`.
  void settle(bool coherent);

  Queue<Path> paths;
  Hit hits[max_packets + 1];
  std::uint64_t ray_count = 0;

 private:
  void sort_out(int packets);
  void settle(Queue<Shadow>& queue, bool coherent);

  const layout::Scene& scene_;
  const layout::Frame& frame_;
  Rows rows_;
  Queue<Shadow> shadows_[3];
};

}  // namespace voxlume::VOXLUME_TARGET
