/// The bodies of the GPU's kernels, for one index each. They move rays between queues and the shared stages.
#pragma once

#include "device/gpu/launch.hpp"
#include "kernel/path/vertex.hpp"
#include "kernel/realtime/rows.hpp"
#include "kernel/trace/compressed.hpp"
#include "kernel/trace/loose.hpp"
#include "kernel/trace/voxel_single.hpp"

namespace voxlume::VOXLUME_TARGET {

static_assert(lane_count == 1 && sizeof(Ray) == sizeof(gpu::Ray) && sizeof(Hit) == sizeof(gpu::Hit));
static_assert(sizeof(Path) <= sizeof(gpu::Item) && sizeof(Shadow) <= sizeof(gpu::Item));

/// A one-lane struct from, and into, the plain struct that the host has for it.
template <class Lanes, class Plain>
VOXLUME_KERNEL Lanes read(const Plain& from) {
  const Plain plain = from;
  Lanes lanes;
  memcpy(static_cast<void*>(&lanes), &plain, sizeof lanes);
  return lanes;
}
template <class Lanes, class Plain>
VOXLUME_KERNEL void write(Plain& to, const Lanes& lanes) {
  Plain plain{};
  memcpy(&plain, &lanes, sizeof lanes);
  to = plain;
}

/// Unless the ray is idle.
template <class Item>
VOXLUME_KERNEL void push(const gpu::Queue& queue, const Ray& ray, const Item& item) {
  if (!any(ray.t_max >= 0.0f)) return;
  const int i = take_next(queue.size);
  write(queue.rays[i], ray);
  write(queue.items[i], item);
}

VOXLUME_KERNEL Rows rows_in(const gpu::Launch& launch) { return {launch.rows->columns, launch.pixels, 0}; }

VOXLUME_KERNEL void add(const gpu::Launch& launch, Int row, const Deposit& deposit) {
  rows_in(launch).add(all_lanes(), row, deposit);
}

/// Of the path that has just traced one.
VOXLUME_KERNEL void count_ray(const gpu::Launch& launch, Int path) {
  if (launch.path_rays != nullptr) launch.path_rays[first(path)] += 1;
}

VOXLUME_KERNEL void start_paths(const gpu::Launch& launch, int i) {
  launch.rows[i] = {};
  launch.path_rays[i] = 0;
  const int sample = i % launch.samples, pixel = i / launch.samples;
  const layout::Tile& tile = launch.tiles[pixel / layout::tile_pixels];
  const PixelPlace place = z_curve(pixel % layout::tile_pixels);
  if (sample >= tile.sample_count || !any((place.x < tile.width) & (place.y < tile.height))) return;
  const PathRay start =
      generate(launch.scene, launch.frame, place.x + tile.x, place.y + tile.y, tile.first_sample + sample, i);
  if (any(start.ray.t_max < 0.0f)) add(launch, i, nothing_seen(launch.frame));
  push(launch.next, start.ray, start.path);
}

template <Query query>
VOXLUME_KERNEL void trace_voxels(const gpu::Launch& launch, int i) {
  const Ray ray = read<Ray>(launch.in.rays[i]);
  Hit hit = hit_ground<query>(launch.scene, ray);
  walk_grids<query>(launch.scene.voxels, ray, hit);
  write(launch.hits[i], hit);
}
VOXLUME_KERNEL void closest_in_voxels(const gpu::Launch& launch, int i) {
  trace_voxels<Query::closest>(launch, i);
}
VOXLUME_KERNEL void any_in_voxels(const gpu::Launch& launch, int i) { trace_voxels<Query::any>(launch, i); }

template <Query query>
VOXLUME_KERNEL void trace_bvh(const gpu::Launch& launch, int i) {
  Hit hit = read<Hit>(launch.hits[i]);
  traverse_compressed<query>(launch.scene, [&] { return read<Ray>(launch.in.rays[i]); }, hit);
  write(launch.hits[i], hit);
}
VOXLUME_KERNEL void closest_in_bvh(const gpu::Launch& launch, int i) { trace_bvh<Query::closest>(launch, i); }
VOXLUME_KERNEL void any_in_bvh(const gpu::Launch& launch, int i) { trace_bvh<Query::any>(launch, i); }

VOXLUME_KERNEL void pass_media(const gpu::Launch& launch, int i) {
  const Ray ray = read<Ray>(launch.in.rays[i]);
  Path path = read<Path>(launch.in.items[i]);
  const Hit hit = read<Hit>(launch.hits[i]);
  if (launch.frame.fog_light) {
    const Connection c = light_fog(launch.scene, launch.frame, ray, path, hit, launch.depth);
    push(launch.fog, c.ray, c.shadow);
  }
  absorb(launch.scene, launch.frame, ray, path, hit);
  write(launch.in.items[i], path);
}

VOXLUME_KERNEL void shade_paths(const gpu::Launch& launch, int i) {
  const Ray ray = read<Ray>(launch.in.rays[i]);
  if (any(ray.t_max < 0.0f)) return;
  const Path path = read<Path>(launch.in.items[i]);
  const Hit hit = read<Hit>(launch.hits[i]);
  count_ray(launch, path.pixel);
  if (any(escapes(launch.frame, ray, path, hit)))
    return add(launch, path.pixel, escape(launch.frame, ray, path));
  PathVertex(launch.scene, launch.frame, ray, path, hit, launch.depth)
      .shade([&](Mask /*lanes*/, const Deposit& deposit) { add(launch, path.pixel, deposit); },
             [&](const Connection& c) { push(launch.sky, c.ray, c.shadow); },
             [&](const Connection& c) { push(launch.lamps, c.ray, c.shadow); },
             [&](const PathRay& next) { push(launch.next, next.ray, next.path); });
}

VOXLUME_KERNEL void settle_shadows(const gpu::Launch& launch, int i) {
  const Shadow shadow = read<Shadow>(launch.in.items[i]);
  count_ray(launch, shadow.pixel);
  if (launch.hits[i].source != layout::hit_nothing) return;
  const Ray ray = read<Ray>(launch.in.rays[i]);
  add(launch, shadow.pixel, {light_at(launch.scene, launch.frame, ray, shadow, ray.t_max), 0.0f});
}

/// The same after a query for the closest hit, from which rays that may pass it go on into `next`.
VOXLUME_KERNEL void cross_shadows(const gpu::Launch& launch, int i) {
  settle_shadows(launch, i);
  if (launch.hits[i].source == layout::hit_nothing) return;
  const Connection beyond = cross_surface(launch.scene, launch.frame, read<Ray>(launch.in.rays[i]),
                                          read<Shadow>(launch.in.items[i]), read<Hit>(launch.hits[i]));
  push(launch.next, beyond.ray, beyond.shadow);
}

VOXLUME_KERNEL void sum_tiles(const gpu::Launch& launch, int pixel) {
  gpu::Row sum{};
  float rays = 0;
  for (int i = pixel * launch.samples; i < (pixel + 1) * launch.samples; ++i) {
    const gpu::Row one = launch.rows[i];
    for (int column = 0; column < 4; ++column) sum.columns[column] += one.columns[column];
    rays += launch.path_rays[i];
  }
  const PixelPlace place = z_curve(pixel % layout::tile_pixels);
  float* row = launch.sums[pixel / layout::tile_pixels].rows[first(place.x + place.y * layout::tile_side)];
  for (int column = 0; column < 4; ++column) row[column] = sum.columns[column];
  launch.ray_counts[pixel] = rays;
}

}  // namespace voxlume::VOXLUME_TARGET
