/// Counts the work of each camera ray, in the trees and grids that the target really traces.
#include "layout/heat.hpp"
#include "kernel/pass.hpp"
#include "kernel/path/camera.hpp"
#include "kernel/trace/loose.hpp"
#include "kernel/trace/voxel_brick.hpp"

#if defined(VOXLUME_ONE_LANE)
#include "kernel/trace/compressed.hpp"
#else
#include "kernel/trace/packet.hpp"
#endif

namespace voxlume::VOXLUME_TARGET {

struct Costs {
  Int nodes, primitives, voxel_steps;
};

/// Charges a ray only for the boxes that it meets itself, whatever its packet does.
struct CostMeter {
  Costs* costs;
  Mask lanes;

  [[nodiscard]] VOXLUME_KERNEL CostMeter only(Mask some) const { return {costs, lanes & some}; }
  VOXLUME_KERNEL void visit_node() const { costs->nodes = add_where(lanes, costs->nodes, 1); }
  VOXLUME_KERNEL void test_primitives(int n) const {
    costs->primitives = add_where(lanes, costs->primitives, n);
  }
  VOXLUME_KERNEL void step() const { costs->voxel_steps = add_where(lanes, costs->voxel_steps, 1); }
};

/// A step crosses one brick, or one box of empty space.
VOXLUME_KERNEL void meter_grid(const layout::Voxels& voxels, int instance, const Ray& ray, Hit& hit,
                               CostMeter meter) {
  const Record<layout::GridInstance> grid(voxels.instances[instance]);
  const GridPages pages(grid);
  VoxelWalk walk = begin_walk(
      grid, transformed(grid[&layout::GridInstance::to_local], {ray.origin, ray.direction, hit.t}));
  while (any(walk.walking())) {
    const Mask walking = walk.walking();
    meter.only(walking).step();
    const Int page = gather(voxels.pages, select(walking, pages.index(walk.cell ^ walk.flip), 0));
    const BrickRecord brick = gather(voxels.bricks, select(walking, brick_index(walk, page), 0));
    skip_empty_box(walk, page, brick);
    cross_brick(walk, brick);
  }
  const Float t = end_walk(walk, false).t;
  keep_nearer<Query::closest>(hit, t < hit.t, {t, layout::hit_first_grid - instance, 0});
}

VOXLUME_KERNEL void meter_grids(const layout::Voxels& voxels, const Ray& ray, Hit& hit, CostMeter meter) {
  const Vec3 inverse = safe_inverse(ray.direction);
  for (int index = 0; index < voxels.node_count;) {
    const layout::GridNode& node = voxels.nodes[index];
    const CostMeter inside =
        meter.only(hits_box(ray.origin, inverse, hit.t, splat(node.bounds.lower), splat(node.bounds.upper)));
    if (node.instance < 0) inside.visit_node();
    if (node.instance >= 0 && any(inside.lanes)) meter_grid(voxels, node.instance, ray, hit, inside);
    index = any(inside.lanes) ? index + 1 : node.after;
  }
}

VOXLUME_KERNEL void meter_tree(const layout::Scene& scene, const Ray& ray, Hit& hit, CostMeter meter) {
#if defined(VOXLUME_ONE_LANE)
  traverse_compressed<Query::closest>(scene, [&]() VOXLUME_LAMBDA { return ray; }, hit, meter);
#else
  PacketTraversal<Query::closest>(scene, ray, hit).run(meter);
#endif
}

VOXLUME_KERNEL void measure_costs(Pixel pixel, const layout::HeatParameters& parameters, Output to) {
  const layout::Scene& scene = parameters.view->scene;
  const Ray ray = camera_ray(parameters.view->camera, pixel.center(), {0.5f, 0.5f});
  Costs costs{0, 0, 0};
  const CostMeter meter{&costs, ray.t_max >= 0.0f};

  Hit hit = hit_ground<Query::closest>(scene, ray);
  meter.test_primitives(scene.loose_spheres);
  hit_loose_spheres<Query::closest>(scene, ray, hit);
  meter_grids(scene.voxels, ray, hit, meter);
  if (scene.root != layout::link_none) meter_tree(scene, ray, hit, meter);

  to.set(0, Vec3{to_float(costs.nodes), to_float(costs.primitives), to_float(costs.voxel_steps)});
  to.set(3, select(hit.source == layout::hit_nothing, Float(0.0f), 1.0f));
}
VOXLUME_PASS(measure_costs)

}  // namespace voxlume::VOXLUME_TARGET
