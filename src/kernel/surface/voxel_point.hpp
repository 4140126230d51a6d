#pragma once

#include "kernel/surface/point.hpp"
#include "kernel/trace/ray.hpp"
#include "kernel/trace/voxel_lookup.hpp"

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL Int voxel_material(const Record<layout::GridInstance>& grid, Int voxel) {
  using G = layout::GridInstance;
  return select(has_any(voxel, layout::voxel_color_flag) | (voxel == 0), grid[&G::color_material],
                grid[&G::block_materials] + voxel - 1);
}

/// Where a point of one of the six faces reads its textures. It keeps off the face beside it in a strip.
VOXLUME_KERNEL TexturePlace face_place(Float face, Float u, Float v, Float footprint) {
  const Vec2 uv{clamp(u, 1e-4f, 0.9999f), clamp(v, 1e-4f, 0.9999f)};
  return {uv, {(face + uv.x) * (1.0f / 6), uv.y}, footprint};
}

/// Seen from outside, a side is upright. The top has +X to its right and +Z down, and the bottom +X and -Z.
/// `offset` is from the face's centre, in cells.
VOXLUME_KERNEL void map_face(SurfacePoint& point, const Affine& to_world, Vec3 outward, Vec3 offset,
                             Float cell_size) {
  const Float level = abs(outward.y);
  const Vec3 right{outward.z + level, 0.0f, -outward.x}, down{0.0f, level - 1.0f, outward.y};
  const Float face = 2.0f * level + 4.0f * abs(outward.z) + max(outward.x + outward.y + outward.z, 0.0f);
  point.paint.place = face_place(face, dot(offset, right) + 0.5f, dot(offset, down) + 0.5f, 1.0f / cell_size);
  point.tangent = to_world.vector(right);
  point.bitangent = -to_world.vector(down);
}

/// The face that a ray crosses: of the voxel that it enters or, if it enters air or was buried, of the one
/// that it leaves.
VOXLUME_KERNEL SurfacePoint voxel_point(const layout::Scene& scene, const Ray& world_ray, const Hit& hit,
                                        Mask active) {
  using G = layout::GridInstance;
  const auto grid =
      gather_alike(scene.voxels.instances, select(active, layout::hit_first_grid - hit.source, 0));
  const Ray ray = transformed(grid[&G::to_local], world_ray);
  const Vec3 near_by = ray.at(hit.t);
  // The hit has the low byte of each coordinate, which settles what rounding leaves open.
  const Cell guess = floor_to_int(near_by), low{hit.primitive, hit.primitive >> 8, hit.primitive >> 16};
  const Cell cell = guess + ((low - guess) << 24 >> 24);
  const Mask y = has_any(hit.primitive, layout::voxel_hit_y), z = has_any(hit.primitive, layout::voxel_hit_z);
  const Vec3 axis{select(y | z, 0.0f, 1.0f), select(y, 1.0f, 0.0f), select(z, 1.0f, 0.0f)};
  const Vec3 toward_ray = times_sign(axis, -ray.direction);

  const GridPages pages(grid);
  Int voxel = contents_at(scene.voxels, pages, cell, active).voxel;
  const Mask inside = active & has_any(hit.primitive, layout::voxel_hit_inside);
  Mask of_left = no_lanes();
  Int ends = 0, buried = 0;
  if (any(inside)) {
    const auto medium_of = [&](Int contents) VOXLUME_LAMBDA {
      return gather(scene.materials, voxel_material(grid, contents),
                    &layout::Material::optics)[&layout::Material::Optics::medium];
    };
    const Int left = contents_at(scene.voxels, pages, cell + floor_to_int(toward_ray), inside).voxel,
              medium = medium_of(left);
    of_left = inside & ((voxel == 0) | (medium == 0));
    ends = select(inside & !of_left, medium, 0);
    buried = select(of_left & (voxel != 0) & (medium_of(voxel) == 0), point_buried, 0);
    voxel = select(of_left, left, voxel);
  }

  // The point keeps clear of the face's edges too, so that the next ray starts in the cell before the face.
  const Affine to_world = grid[&G::to_world], to_local = grid[&G::to_local];
  const Vec3 center = to_float(cell) + splat(0.5f);
  const Float world_reach = to_world.magnitude(max_component(center) + 1.0f);
  const Float margin = min(to_local.magnitude(world_reach) * (rounding_margin / 4), 0.25f);
  const Vec3 reach = (splat(1.0f) - axis) * (0.5f - margin);
  const Vec3 offset = min(max(near_by - center, -reach), reach),
             position = center + offset + toward_ray * 0.5f;
  const Vec3 outward = select(of_left, -toward_ray, toward_ray), gradient = to_local.normal_back(outward);
  const Float cell_size = 1.0f / length(gradient);

  SurfacePoint point =
      plain_point(to_world.point(position), gradient * cell_size, voxel_material(grid, voxel));
  point.margin = margin * cell_size;
  point.ends = ends;
  if (scene.voxels.textured) map_face(point, to_world, outward, offset, cell_size);
  point.bits = point.bits | buried;
  if (const Mask colored = has_any(voxel, layout::voxel_color_flag); any(colored)) {
    point.paint.tint = select(colored, unpack_srgb(voxel), point.paint.tint);
  }
  return point;
}

}  // namespace voxlume::VOXLUME_TARGET
