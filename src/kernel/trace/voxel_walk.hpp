/// The steps of a walk through a voxel grid, one ray a lane.
///
/// Space is mirrored so that each ray climbs every axis. The walk's position is a cell, and each step goes to
/// a cell that shares a face with empty space already crossed. Rounding can therefore choose between
/// neighbours, but never takes a ray between voxels that share only an edge.
#pragma once

#include "kernel/trace/ray.hpp"
#include "kernel/trace/voxel_lookup.hpp"

namespace voxlume::VOXLUME_TARGET {

/// A step along an axis. They are also the units of the three counters in `BrickWalk::position`.
enum WalkBits : std::int32_t {
  step_x = 1 << 16,
  step_y = 1 << 20,
  step_z = 1 << 24,
  any_step = step_x | step_y | step_z,
  walk_hit = 1 << 29,
  walk_missed = 1 << 30,
};

struct VoxelWalk {
  Vec3 origin, speed, inverse;  ///< Mirrored.
  Cell cell, end;               ///< Mirrored; the walk is over when any coordinate reaches `end`.
  Cell flip;                    ///< All ones on mirrored axes: `cell ^ flip` is the true cell.
  Int state;                    ///< The last step, if any, and how the walk ended.

  [[nodiscard]] VOXLUME_KERNEL Mask walking() const { return !has_any(state, walk_hit | walk_missed); }
  [[nodiscard]] VOXLUME_KERNEL Vec3 times_at(Cell planes) const {
    return (to_float(planes) - origin) * inverse;
  }

  VOXLUME_KERNEL void move(Mask moving, Cell to, Int step) {
    cell = select(moving, to, cell);
    state = select(moving, select(is_before(to, end), step, walk_missed), state);
  }
};

/// Which of three times is the earliest; x wins a tie, then y.
struct Earliest {
  Mask x, y, z;

  VOXLUME_KERNEL explicit Earliest(Vec3 t) : x(t.x <= min(t.y, t.z)), y((t.y <= t.z) & !x), z(!(x | y)) {}
  [[nodiscard]] VOXLUME_KERNEL Int of(Cell values) const {
    return select(x, values.x, select(y, values.y, values.z));
  }
  [[nodiscard]] VOXLUME_KERNEL Int step() const { return of({step_x, step_y, step_z}); }
  [[nodiscard]] VOXLUME_KERNEL Cell replace(Cell with, Cell others) const {
    return {select(x, with.x, others.x), select(y, with.y, others.y), select(z, with.z, others.z)};
  }
};

/// `ray` is in the grid's cells.
VOXLUME_KERNEL VoxelWalk begin_walk(const Record<layout::GridInstance>& grid, const Ray& ray) {
  const Vec3 d = ray.direction;
  VoxelWalk walk;
  walk.flip = Cell{bits_of(d.x), bits_of(d.y), bits_of(d.z)} >> 31;
  walk.origin = times_sign(ray.origin, d);
  walk.speed = abs(d);
  walk.inverse = abs(safe_inverse(d));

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

/// The occupancy of each lane's brick, in two halves.
struct Occupancy {
  Int low, high;
  [[nodiscard]] VOXLUME_KERNEL Mask has(Int bit) const {
    return has_any(rotate_right(select(has_any(bit, 32), high, low), bit), 1);
  }
};

/// Looks at each walking lane's brick. Lanes in an empty one cross the empty box that starts there. The
/// others stay, and get their brick's occupancy, which is zero for all but them.
VOXLUME_KERNEL Occupancy skip_empty_space(const layout::Voxels& voxels, const GridPages& pages,
                                          VoxelWalk& walk) {
  const Mask walking = walk.walking();
  const Cell cell = walk.cell ^ walk.flip;
  const Int octant = (walk.flip.x & 1) | (walk.flip.y & 2) | (walk.flip.z & 4);
  const Int chunk = pages.entry(voxels, cell, octant, walking);
  const Mask no_chunk = chunk < 0, in_chunk = walking & !no_chunk;
  const auto brick = gather(voxels.bricks, select(in_chunk, chunk << 9 | brick_in_chunk(cell), 0));
  const Occupancy occupied{select(in_chunk, brick.word(0), 0), select(in_chunk, brick.word(1), 0)};

  const Int clear = rotate_right(select(has_any(octant, 4), brick.word(3), brick.word(2)), octant << 3);
  const Int in_chunks = (0 - chunk) << 5, alignment = select(no_chunk, ~31, ~3);
  const Int width = select(no_chunk, in_chunks, clear << 2 & 60),
            height = select(no_chunk, in_chunks, clear >> 2 & 60);
  const Cell beyond = (walk.cell & alignment) + Cell{width, height, width};
  const Vec3 times = walk.times_at(beyond);
  const Earliest side(times);
  const Cell reached =
      clamp(floor_to_int(walk.origin + walk.speed * min_component(times)), walk.cell, beyond + -1);
  walk.move(walking & ((occupied.low | occupied.high) == 0), side.replace(beyond, reached), side.step());
  return occupied;
}

/// A walk cell by cell through one brick, which reads no memory.
class BrickWalk {
 public:
  BrickWalk() = default;

  VOXLUME_KERNEL BrickWalk(const VoxelWalk& walk, Occupancy occupied)
      : occupied_(occupied), next_(walk.times_at(walk.cell + 1)), last_step_(walk.state) {
    const Cell local = walk.cell & 3;
    const Int counters = local.x << 16 | local.y << 20 | local.z << 24;
    position_ = select(entered(), cell_in_brick(walk.cell ^ walk.flip) | counters, left_brick);
    // Adding 63, 48 or 60 takes 1, 16 or 4 from the low six bits.
    steps_ = Cell{step_x + 1, step_y + 16, step_z + 4} +
             Cell{walk.flip.x & 62, walk.flip.y & 32, walk.flip.z & 56};
  }

  /// Takes one step in each lane that is in an empty cell of its brick, and returns those lanes.
  VOXLUME_KERNEL Mask step(const VoxelWalk& walk) {
    const Mask moving = this->moving();
    const Earliest side(next_);
    const Int step = side.of(steps_);
    position_ = select(moving, position_ + step, position_);
    last_step_ = select(moving, step, last_step_);
    next_ = {select(side.x, next_.x + walk.inverse.x, next_.x),
             select(side.y, next_.y + walk.inverse.y, next_.y),
             select(side.z, next_.z + walk.inverse.z, next_.z)};
    return moving;
  }

  [[nodiscard]] VOXLUME_KERNEL Mask moving() const {
    return !(has_any(position_, left_brick) | occupied_.has(position_));
  }

  /// When no lane is moving.
  VOXLUME_KERNEL void finish(VoxelWalk& walk) const {
    const Cell counters = Cell{position_ >> 16, position_ >> 20, position_ >> 24} & 7;
    const Mask hit = !has_any(position_, left_brick);
    walk.move(entered(), (walk.cell & ~3) + counters, select(hit, last_step_ | walk_hit, last_step_));
  }

 private:
  static constexpr std::int32_t left_brick = 4 * any_step;

  [[nodiscard]] VOXLUME_KERNEL Mask entered() const { return has_any(occupied_.low | occupied_.high, -1); }

  Occupancy occupied_;
  Vec3 next_;  ///< When the ray crosses into the next cell on each axis.
  Cell steps_;
  Int position_;  ///< The cell's bit in the low six bits, and its mirrored coordinates in the counters.
  Int last_step_;
};

/// Lanes that began in a voxel go on to the first cell that holds something else, so that there is no face
/// between neighbours of the same glass.
VOXLUME_KERNEL void leave_voxels(const layout::Voxels& voxels, const GridPages& pages, VoxelWalk& walk,
                                 Mask inside) {
  const Int start = voxel_at(voxels, pages, walk.cell ^ walk.flip, inside);
  while (any(inside)) {
    const Earliest side(walk.times_at(walk.cell + 1));
    walk.cell = select(inside, side.replace(walk.cell + 1, walk.cell), walk.cell);
    walk.state = select(inside, side.step() | walk_hit, walk.state);
    inside = inside & is_before(walk.cell, walk.end);
    inside = inside & (voxel_at(voxels, pages, walk.cell ^ walk.flip, inside) == start);
  }
}

/// The hit of each lane whose walk ended on one, with no source yet; `t` is `far_away` elsewhere.
VOXLUME_KERNEL Hit end_walk(const layout::Voxels& voxels, const GridPages& pages, VoxelWalk walk) {
  const Mask hit = has_any(walk.state, walk_hit), inside = hit & !has_any(walk.state, any_step);
  if (any(inside)) leave_voxels(voxels, pages, walk, inside);
  const Mask y = has_any(walk.state, step_y), z = has_any(walk.state, step_z);
  const Vec3 times = walk.times_at(walk.cell);
  const Cell low = (walk.cell ^ walk.flip) & 255;
  return {.t = select(hit, max(select(y, times.y, select(z, times.z, times.x)), 0.0f), far_away),
          .source = layout::hit_nothing,
          .primitive = low.x | low.y << 8 | low.z << 16 |
                       select(y, layout::voxel_hit_y, select(z, layout::voxel_hit_z, 0)) |
                       select(inside, layout::voxel_hit_inside, 0)};
}

}  // namespace voxlume::VOXLUME_TARGET
