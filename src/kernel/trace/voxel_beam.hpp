/// Takes a narrow beam of rays through a voxel grid at once. Bounds on the beam find the voxels that any of
/// its rays may meet, and each ray is tried against those alone.
///
/// Space is mirrored as in a walk, and split into cubes of 4x4x4 parts, down to the cells. Parts are numbered
/// as a brick's cells are, so every ray meets them in order, and its first hit is its nearest.
#pragma once

#include "kernel/trace/voxel_brick.hpp"

namespace voxlume::VOXLUME_TARGET {

/// The most packets in a beam.
inline constexpr int beam_packets = 128 / lane_count;

template <Query query>
class GridBeam {
 public:
  VOXLUME_KERNEL GridBeam(const layout::Voxels& voxels, int instance, const Ray* rays, Hit* hits)
      : voxels_(voxels),
        grid_(voxels.instances[instance]),
        pages_(grid_),
        source_(layout::hit_first_grid - instance),
        rays_(rays),
        hits_(hits) {
    while (any(max_component(to_float(pages_.upper)) > static_cast<float>(4 << top_))) top_ += 2;
  }

  /// Improves on the hits of these packets, and calls `leave` with each that must still be walked.
  template <class Leave>
  VOXLUME_KERNEL void run(const int* packets, int count, Leave leave) {
    if (begins_inside(packets[0])) {
      for (int i = 0; i < count; ++i) leave(packets[i]);
      return;
    }
    for (int i = 0; i < count; ++i) enlist(members_[i], packets[i]);
    trace(members_, count);
    for (int i = 0; i < count; ++i) {
      if (!deliver(members_[i])) leave(members_[i].packet);
    }
  }

 private:
  /// In cells. A wider beam finds so many voxels that its rays are quicker to walk.
  static constexpr float widest = 8, widest_start = 6;
  /// Keeps the bounds outside of what rounding can do to a ray.
  static constexpr float slack = 0x1p-18f;
  /// A ray that starts on a voxel and goes away from it has missed it.
  static constexpr float least_time = 1e-37f;

  struct Member {
    VoxelWalk walk;  ///< It walks until it hits.
    Float reach;
    int packet;
    bool finished;
  };

  /// The lowest corner of a cube.
  struct Place {
    int x, y, z;

    [[nodiscard]] VOXLUME_KERNEL Place part(int number, int shift) const {
      return {x + ((number & 3) << shift), y + (number >> 4 << shift), z + ((number >> 2 & 3) << shift)};
    }
    [[nodiscard]] VOXLUME_KERNEL Cell cell() const { return {x, y, z}; }
  };

  [[nodiscard]] VOXLUME_KERNEL static int first_part(std::uint64_t parts) { return __builtin_ctzll(parts); }

  /// As under water, where a beam would find only the voxels that its rays start in.
  [[nodiscard]] VOXLUME_KERNEL bool begins_inside(int packet) const {
    const Vec3 origin = grid_[&layout::GridInstance::to_local].point(rays_[packet].origin);
    return all(contents_at(voxels_, pages_, floor_to_int(origin), hits_[packet].t > 0.0f).voxel != 0);
  }

  VOXLUME_KERNEL void enlist(Member& member, int packet) const {
    member.reach = hits_[packet].t;
    aim_walk(member.walk, transformed(grid_[&layout::GridInstance::to_local], rays_[packet]));
    member.walk.cell = {0, 0, 0};
    member.walk.state = select(member.reach > 0.0f, 0, walk_missed);
    member.packet = packet;
    member.finished = !any(member.walk.walking());
  }

  /// Returns whether the packet needs no walk. It does if one of its rays began in a voxel.
  [[nodiscard]] VOXLUME_KERNEL bool deliver(Member& member) const {
    VoxelWalk& walk = member.walk;
    if (!any(walk.state == walk_hit)) return member.finished;
    walk.state = walk.state | Earliest(-walk.times_at(walk.cell)).step();
    const Hit found = end_walk(walk, false);
    Hit& hit = hits_[member.packet];
    keep_nearer<query>(hit, (found.t < hit.t) & (found.t > 0.0f), {found.t, source_, found.primitive});
    return member.finished && !any(found.t <= 0.0f);
  }

  void trace(Member* members, int count) {
    open_count_ = 0;
    for (int i = 0; i < count; ++i) {
      open_[open_count_] = members + i;
      open_count_ += members[i].finished ? 0 : 1;
    }
    if (open_count_ == 0) return;
    if (!aim()) {
      // Its halves may do, but less than that would be no quicker than a walk.
      if (count < beam_packets) return;
      trace(members, count / 2);
      return trace(members + count / 2, count - count / 2);
    }
    too_wide_ = false;
    const int side = 4 << top_;
    descend({first(flip_.x) & -side, first(flip_.y) & -side, first(flip_.z) & -side}, top_);
    for (int i = 0; i < open_count_; ++i) open_[i]->finished = !too_wide_;
  }

  /// Returns whether the open packets make a beam.
  [[nodiscard]] VOXLUME_KERNEL bool aim() {
    const VoxelWalk& leader = open_[0]->walk;
    const int lead = first_lane(leader.walking()), octant = lane(leader.octant, lead);
    Mask strays = no_lanes();
    for (int i = 0; i < open_count_; ++i)
      strays = strays | (open_[i]->walk.walking() & (open_[i]->walk.octant != octant));
    if (any(strays)) return false;
    flip_ = {-(octant & 1), -(octant >> 1 & 1), -(octant >> 2)};
    flipped_parts_ = (octant & 1) * 3 + (octant >> 1 & 1) * 48 + (octant >> 2) * 12;
    bound();
    return !any(max_component(origin_high_ - origin_low_) > widest_start);
  }

  /// Bounds the rays that are still walking. The beam's distances count cells along each ray's steepest axis,
  /// which makes the bounds tighter.
  void bound() {
    Vec3 origin_low = splat(far_away), origin_high = splat(-far_away), low = origin_low, high = origin_high;
    Float reach = 0.0f;
    for (int i = 0; i < open_count_; ++i) {
      const VoxelWalk& walk = open_[i]->walk;
      const Mask walking = walk.walking();
      const Float speed = max_component(walk.speed);
      const Vec3 inverse = walk.inverse * speed;
      origin_low = select(walking, min(origin_low, walk.origin), origin_low);
      origin_high = select(walking, max(origin_high, walk.origin), origin_high);
      low = select(walking, min(low, inverse), low);
      high = select(walking, max(high, inverse), high);
      reach = select(walking, max(reach, open_[i]->reach * speed), reach);
    }
    const auto least = [](Float v) VOXLUME_LAMBDA { return min_of_lanes(v); };
    const auto most = [](Float v) VOXLUME_LAMBDA { return max_of_lanes(v); };
    origin_low_ = each_channel(origin_low, least);
    origin_high_ = each_channel(origin_high, most);
    inverse_low_ = each_channel(low, least) * (1 - slack);
    inverse_high_ = each_channel(high, most) * (1 + slack);
    const Cell a = pages_.lower ^ flip_, b = (pages_.upper + -1) ^ flip_;
    enter_ = max(max_component(entries(min(to_float(a), to_float(b)))), 0.0f);
    leave_ =
        min(min_component(exits(max(to_float(a), to_float(b)) + splat(1.0f))), most(reach) * (1 + slack));
    wide_from_ = widest / max_component(splat(1.0f) / inverse_low_ - splat(1.0f) / inverse_high_);
    bounded_count_ = open_count_;
  }

  /// No ray passes these planes sooner.
  [[nodiscard]] VOXLUME_KERNEL Vec3 entries(Vec3 planes) const {
    return (planes - origin_high_) * inverse_low_;
  }
  /// Nor later.
  [[nodiscard]] VOXLUME_KERNEL Vec3 exits(Vec3 planes) const {
    return (planes - origin_low_) * inverse_high_;
  }

  /// The parts of a cube that the beam may meet. Their side is 2^shift.
  [[nodiscard]] VOXLUME_KERNEL std::uint64_t parts_met(Place corner, int shift) const {
    const auto side = static_cast<float>(1 << shift);
    const Vec3 start = to_float(corner.cell());
    std::uint64_t met = 0;
    VOXLUME_UNROLL
    for (int i = 0; i < 64; i += lane_count) {
      const Int in_layer = lane_index() + i % 16;
      const Vec3 lower = start + to_float(Cell{in_layer & 3, i / 16, in_layer >> 2}) * side;
      const Vec3 in = entries(lower), out = exits(lower + splat(side));
      met |= std::uint64_t{lane_bits(max(max(max(in.x, in.z), enter_), in.y) <=
                                     min(min(min(out.x, out.z), leave_), out.y))}
             << i;
    }
    return met;
  }

  /// Of a cube whose parts are larger than bricks.
  void descend(Place corner, int shift) {
    for (std::uint64_t met = parts_met(corner, shift); met != 0 && goes_on(); met &= met - 1) {
      const Place part = corner.part(first_part(met), shift);
      if (shift > 4) {
        descend(part, shift - 2);
      } else {
        cross_bricks(part);
      }
    }
  }

  [[nodiscard]] VOXLUME_KERNEL bool goes_on() const { return open_count_ > 0 && !too_wide_; }

  /// Of an eighth of a chunk.
  VOXLUME_KERNEL void cross_bricks(Place corner) {
    const Cell lower = (corner.cell() ^ flip_) & ~15;
    if (!any(is_before(lower, pages_.upper) & is_before(pages_.lower, lower + 16))) return;
    const layout::Page page = voxels_.pages[first(pages_.index(lower))];
    if (page < 0) return;
    too_wide_ = any(max_component(entries(to_float(corner.cell()))) > wide_from_);
    const layout::Brick* bricks = voxels_.bricks + page + first(brick_in_chunk(lower));
    const auto brick_at = [&](int part) VOXLUME_LAMBDA -> const layout::Brick& {
      const int place = part ^ flipped_parts_;
      return bricks[(place & 3) | (place & 12) << 1 | (place & 48) << 2];
    };
    std::uint64_t filled = 0;
    for (std::uint64_t met = parts_met(corner, 2); met != 0; met &= met - 1) {
      const layout::Brick& brick = brick_at(first_part(met));
      filled |= met & -met & -std::uint64_t{(brick.occupied[0] | brick.occupied[1]) != 0};
    }
    for (; filled != 0 && goes_on(); filled &= filled - 1) {
      const int part = first_part(filled);
      cross_cells(corner.part(part, 2), brick_at(part));
    }
  }

  VOXLUME_KERNEL void cross_cells(Place corner, const layout::Brick& brick) {
    const CellSet cells = mirrored({brick.occupied[0], brick.occupied[1]}, flip_);
    std::uint64_t voxels = static_cast<std::uint32_t>(first(cells.low)) |
                           static_cast<std::uint64_t>(static_cast<std::uint32_t>(first(cells.high))) << 32;
    // Only a ray that starts in the brick can meet a voxel that has others in front of it on all three sides.
    constexpr std::uint64_t inner = 0xeee0'eee0'eee0'0000;
    const Vec3 start = to_float(corner.cell());
    if (any(max_component(entries(start)) > 0.0f))
      voxels &= ~(voxels << 1 & voxels << 4 & voxels << 16 & inner);
    voxels &= parts_met(corner, 0);
    if (voxels != 0) try_voxels(corner, voxels);
  }

  /// Tries each open packet against these cells of a brick.
  VOXLUME_KERNEL void try_voxels(Place corner, std::uint64_t voxels) {
    struct Candidate {
      layout::Triple lower, upper;
      int number;
    } candidates[64];
    int count = 0;
    for (; voxels != 0; voxels &= voxels - 1) {
      const int number = first_part(voxels);
      const Place at = corner.part(number, 0);
      const auto x = static_cast<float>(at.x), y = static_cast<float>(at.y), z = static_cast<float>(at.z);
      candidates[count++] = {{x, y, z}, {x + 1, y + 1, z + 1}, number};
    }
    int kept = 0;
    for (int i = 0; i < open_count_; ++i) {
      VoxelWalk& walk = open_[i]->walk;
      Int number = -1;
      // From the last to the first, so that the first wins.
      for (const Candidate* c = candidates + count; c-- != candidates;) {
        const Float in = max_component((splat(c->lower) - walk.origin) * walk.inverse),
                    out = min_component((splat(c->upper) - walk.origin) * walk.inverse);
        number = select(max(in, least_time) <= out, c->number, number);
      }
      const Mask hits = walk.walking() & (number >= 0);
      walk.cell = select(hits, corner.cell() + (Cell{number, number >> 4, number >> 2} & 3), walk.cell);
      walk.state = select(hits, walk_hit, walk.state);
      open_[i]->finished = !any(walk.walking());
      open_[kept] = open_[i];
      kept += any(walk.walking()) ? 1 : 0;
    }
    open_count_ = kept;
    if (kept > 0 && 2 * kept <= bounded_count_) bound();
  }

  const layout::Voxels& voxels_;
  Record<layout::GridInstance> grid_;
  GridPages pages_;
  int source_, top_ = 4;  ///< The grid fits in a cube whose parts have a side of 2^top.
  const Ray* rays_;
  Hit* hits_;

  Member members_[beam_packets];
  Member* open_[beam_packets + 1];
  int open_count_ = 0, bounded_count_ = 0, flipped_parts_ = 0;
  bool too_wide_ = false;
  Cell flip_;
  Vec3 origin_low_, origin_high_, inverse_low_, inverse_high_;
  Float enter_, leave_, wide_from_;
};

}  // namespace voxlume::VOXLUME_TARGET
