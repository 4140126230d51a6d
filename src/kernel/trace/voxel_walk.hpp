/// The steps of a walk through a voxel grid, one ray a lane.
///
/// Space is mirrored so that each ray climbs every axis. The walk's position is a cell, and each step goes to
/// a cell that shares a face with empty space already crossed. Rounding can therefore choose between
/// neighbours, but never takes a ray between voxels that share only an edge.
#pragma once

#include "kernel/trace/ray.hpp"
#include "kernel/trace/voxel_lookup.hpp"

namespace voxlume::VOXLUME_TARGET {

enum WalkBits : std::int32_t {
  step_x = 1,
  step_y = 2,
  step_z = 4,
  any_step = step_x | step_y | step_z,
  walk_hit = 8,
  walk_missed = INT32_MIN,
};

struct VoxelWalk {
  Vec3 origin, speed, inverse;  ///< Mirrored.
  Cell cell, end;               ///< Mirrored; the walk is over when any coordinate reaches `end`.
  Cell flip;                    ///< All ones on mirrored axes: `cell ^ flip` is the true cell.

  Int octant;
  Int state;  ///< The last step, if any, and how the walk ended.

  [[nodiscard]] VOXLUME_KERNEL Mask walking() const { return has_none(state, walk_hit | walk_missed); }
  /// Never fused into a later sum, so that one time worked out in two ways is the same to the bit.
  [[nodiscard]] VOXLUME_KERNEL Vec3 times_at(Cell planes) const {
    const Vec3 ahead = to_float(planes) - origin;
    return {rounded_product(ahead.x, inverse.x), rounded_product(ahead.y, inverse.y),
            rounded_product(ahead.z, inverse.z)};
  }

  VOXLUME_KERNEL void move(Mask moving, Cell to, Int step) {
    cell = select(moving, to, cell);
    // A coordinate before its end leaves a negative difference.
    const Cell past = to - end;
    state = select(moving, step | (((past.x & past.y & past.z) ^ -1) & walk_missed), state);
  }
};

/// Which of three times is the earliest; x wins a tie, then y.
struct Earliest {
  Mask x, y, z;

  VOXLUME_KERNEL explicit Earliest(Vec3 t)
      : x(t.x <= min(t.y, t.z)), y((t.y < t.x) & (t.y <= t.z)), z(t.z < min(t.x, t.y)) {}
  [[nodiscard]] VOXLUME_KERNEL Int of(Cell values) const {
    return select(x, values.x, select(y, values.y, values.z));
  }
  [[nodiscard]] VOXLUME_KERNEL Int step() const { return of({step_x, step_y, step_z}); }
  [[nodiscard]] VOXLUME_KERNEL Cell replace(Cell with, Cell others) const {
    return {select(x, with.x, others.x), select(y, with.y, others.y), select(z, with.z, others.z)};
  }
};

/// Mirrors a ray that is in the grid's cells.
VOXLUME_KERNEL void aim_walk(VoxelWalk& walk, const Ray& ray) {
  const Vec3 d = ray.direction;
  walk.flip = Cell{bits_of(d.x), bits_of(d.y), bits_of(d.z)} >> 31;
  walk.octant = (walk.flip.x & 1) | (walk.flip.y & 2) | (walk.flip.z & 4);
  walk.origin = times_sign(ray.origin, d);
  walk.speed = abs(d);
  walk.inverse = abs(safe_inverse(d));
}

/// `ray` is in the grid's cells.
VOXLUME_KERNEL VoxelWalk begin_walk(const Record<layout::GridInstance>& grid, const Ray& ray) {
  const Vec3 d = ray.direction;
  VoxelWalk walk;
  aim_walk(walk, ray);
  const Vec3 a = times_sign(grid[&layout::GridInstance::lower], d),
             b = times_sign(grid[&layout::GridInstance::upper], d);
  const Vec3 lower = min(a, b), upper = max(a, b), to_lower = (lower - walk.origin) * walk.inverse;
  const Float enter = max_component(to_lower), start = max(enter, 0.0f);
  const Float leave = min_component((upper - walk.origin) * walk.inverse);
  const Mask outside = enter >= 0.0f;
  const Earliest side(-to_lower);
  const Cell first = floor_to_int(lower);
  const Cell inner = floor_to_int(min(max(walk.origin + walk.speed * start, lower), upper - splat(1.0f)));
  walk.cell = select(outside, side.replace(first, inner), inner);
  walk.end = floor_to_int(min(walk.origin + walk.speed * ray.t_max + splat(1.5f), upper));
  const Mask meets = (start < min(leave, ray.t_max)) & is_before(walk.cell, walk.end);
  walk.state = select(meets, select(outside, side.step(), 0), walk_missed);
  return walk;
}

using BrickRecord = Record<layout::Brick>;

/// Where in the pool each lane's brick is, given its chunk's page.
VOXLUME_KERNEL Int brick_index(const VoxelWalk& walk, Int page) {
  return select(page < 0, page ^ -1, page + brick_in_chunk(walk.cell ^ walk.flip));
}

VOXLUME_KERNEL Mask is_empty(const BrickRecord& brick) { return (brick.word(0) | brick.word(1)) == 0; }

/// Takes the lanes to where they leave the box that ends at `beyond`.
VOXLUME_KERNEL void cross_box(VoxelWalk& walk, Mask lanes, Cell beyond) {
  const Vec3 times = walk.times_at(beyond);
  const Earliest side(times);
  const Cell reached =
      clamp(floor_to_int(walk.origin + walk.speed * min_component(times)), walk.cell, beyond + -1);
  walk.move(lanes, side.replace(beyond, reached), side.step());
}

/// Walking lanes in an empty brick or chunk cross the empty box that starts there.
VOXLUME_KERNEL void skip_empty_box(VoxelWalk& walk, Int page, const BrickRecord& brick) {
  const Int clear =
      rotate_right(select(has_any(walk.octant, 4), brick.word(3), brick.word(2)), walk.octant << 3);
  const Mask whole_chunks = page < 0;
  const Int unit = select(whole_chunks, 32 - 5, 32 - 2), alignment = select(whole_chunks, ~31, ~3);
  const Int width = rotate_right(clear & 15, unit), height = rotate_right(clear & 0xf0, unit + 4);
  cross_box(walk, walk.walking() & is_empty(brick), (walk.cell & alignment) + Cell{width, height, width});
}

/// Lanes whose walk ended where it began, in a voxel. They swim on to the first cell that holds something
/// else, so that there is no face between neighbours of the same glass.
VOXLUME_KERNEL Mask began_inside(const VoxelWalk& walk) { return walk.state == walk_hit; }

/// One step of such a swim, which starts with a `state` of 0 and finds its `medium` by itself.
VOXLUME_KERNEL void swim(const layout::Voxels& voxels, const GridPages& pages, VoxelWalk& walk, Int& medium) {
  const Mask swimming = walk.walking();
  const CellContents here = contents_at(voxels, pages, walk.cell ^ walk.flip, swimming);
  medium = select(walk.state == 0, here.voxel, medium);
  const Mask goes_on = swimming & (here.voxel == medium);
  const Int across = select(here.fills_layer, 3, 0), up = select(here.fills_brick, 3, 0);
  cross_box(walk, goes_on, Cell{walk.cell.x | across, walk.cell.y | up, walk.cell.z | across} + 1);
  // Beyond the grid is air, and beyond the ray's end a hit that will be too far.
  walk.state = select(swimming & !(goes_on & walk.walking()), walk.state | walk_hit, walk.state);
}

/// The hit of each lane whose walk or swim ended on one, with no source yet; `t` is `far_away` elsewhere.
VOXLUME_KERNEL Hit end_walk(const VoxelWalk& walk, bool swam) {
  const Mask hit = has_any(walk.state, walk_hit) & has_any(walk.state, any_step);
  const Mask y = has_any(walk.state, step_y), z = has_any(walk.state, step_z);
  const Vec3 times = walk.times_at(walk.cell);
  const Cell low = (walk.cell ^ walk.flip) & 255;
  return {.t = select(hit, max(select(y, times.y, select(z, times.z, times.x)), 0.0f), far_away),
          .source = layout::hit_nothing,
          .primitive = low.x | low.y << 8 | low.z << 16 |
                       select(y, layout::voxel_hit_y, select(z, layout::voxel_hit_z, 0)) |
                       (swam ? layout::voxel_hit_inside : 0)};
}

}  // namespace voxlume::VOXLUME_TARGET
