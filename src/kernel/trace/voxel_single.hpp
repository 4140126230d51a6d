/// The voxel walk of one ray, for targets with one lane.
#pragma once

#include "kernel/trace/ray.hpp"
#include "kernel/trace/voxel_brick.hpp"

namespace voxlume::VOXLUME_TARGET {

template <Query query>
VOXLUME_KERNEL void walk_grid(const layout::Voxels& voxels, int instance, const Ray& ray, Hit& hit) {
  const Record<layout::GridInstance> grid(voxels.instances[instance]);
  const GridPages pages(grid);
  VoxelWalk walk = begin_walk(
      grid, transformed(grid[&layout::GridInstance::to_local], {ray.origin, ray.direction, hit.t}));
  while (any(walk.walking())) {
    // Skipping in a loop of its own lets a warp's threads meet before the costlier crossing of a brick.
    BrickRecord brick;
    do {
      const Int page = gather(voxels.pages, pages.index(walk.cell ^ walk.flip));
      brick = gather(voxels.bricks, brick_index(walk, page));
      if (!any(is_empty(brick))) break;
      skip_empty_box(walk, page, brick);
    } while (any(walk.walking()));
    if (any(walk.walking())) cross_brick(walk, brick);
  }
  const bool swims = any(began_inside(walk));
  if (swims) walk.state = 0;
  for (Int medium = 0; any(walk.walking());) swim(voxels, pages, walk, medium);
  const Hit found = end_walk(walk, swims);
  keep_nearer<query>(hit, found.t < hit.t, {found.t, layout::hit_first_grid - instance, found.primitive});
}

/// Improves on `hit`, whose `t` bounds the ray.
template <Query query>
VOXLUME_KERNEL void walk_grids(const layout::Voxels& voxels, const Ray& ray, Hit& hit) {
  for (int index = 0; index < voxels.node_count;) {
    const layout::GridNode& node = voxels.nodes[index];
    const bool met = any(hits_box(ray.origin, safe_inverse(ray.direction), hit.t, splat(node.bounds.lower),
                                  splat(node.bounds.upper)));
    if (met && node.instance >= 0) walk_grid<query>(voxels, node.instance, ray, hit);
    index = met ? index + 1 : node.after;
  }
}

}  // namespace voxlume::VOXLUME_TARGET
