/// Walks many packets through voxel grids. A step's chain of lookups is too long for a processor to overlap
/// with the next packet's, so it is cut into short parts, and the packets in flight take each part in turn.
#pragma once

#include "kernel/trace/ray.hpp"
#include "kernel/trace/voxel_beam.hpp"
#include "lanes/packer.hpp"

namespace voxlume::VOXLUME_TARGET {

/// A list in someone else's array, which has room for one more item. Items are added without a branch.
template <class T>
struct List {
  T *items, *next;

  VOXLUME_KERNEL explicit List(T* room) : items(room), next(room) {}

  VOXLUME_KERNEL void add(T item, bool wanted = true) {
    *next = item;
    next += static_cast<std::size_t>(wanted);
  }
  /// Returns what it held, which stays valid while no more is added than has been read.
  VOXLUME_KERNEL List drain() {
    const List held = *this;
    next = items;
    return held;
  }
  [[nodiscard]] VOXLUME_KERNEL bool empty() const { return next == items; }
  [[nodiscard]] VOXLUME_KERNEL const T* begin() const { return items; }
  [[nodiscard]] VOXLUME_KERNEL const T* end() const { return next; }
};

using PacketList = List<int>;

/// The walk of some packets through one grid.
template <Query query>
class GridWalk {
 public:
  VOXLUME_KERNEL GridWalk(const layout::Voxels& voxels, int instance, const Ray* rays, Hit* hits,
                          bool coherent)
      : voxels_(voxels),
        grid_(voxels.instances[instance]),
        pages_(grid_),
        source_(layout::hit_first_grid - instance),
        rays_(rays),
        hits_(hits),
        coherent_(coherent),
        few_lanes_(coherent ? 0 : lane_count / 2) {}

  /// Improves on the hits of these packets.
  VOXLUME_KERNEL void run(const PacketList& packets) {
    Flights idle(room_[0]), looking(room_[1]);
    for (Flight& f : flights_) idle.add(&f);
    const int* waiting = packets.begin();
    while (true) {
      while (!idle.empty() && (waiting != packets.end() || straggler_count_ > 0)) {
        Flight* f = idle.next[-1];
        if (straggler_count_ >= lane_count || waiting == packets.end()) {
          take_stragglers(*f);
        } else {
          take_packet(*f, *waiting++);
        }
        const bool walks = any(f->walk.walking());
        looking.add(f, walks);
        idle.next -= walks ? 1 : 0;
      }
      if (looking.empty()) return finish_swims();

      Flights skipping(room_[2]), entering(room_[3]), landing(room_[4]);
      look_up(looking, voxels_.pages, &Flight::page,
              [&](const Flight& f) VOXLUME_LAMBDA { return pages_.index(f.walk.cell ^ f.walk.flip); });
      look_up(looking, voxels_.bricks, &Flight::brick,
              [](const Flight& f) VOXLUME_LAMBDA { return brick_index(f.walk, f.page); });
      for (Flight* f : looking) {
        const unsigned walking = lane_bits(f->walk.walking()), empty = lane_bits(is_empty(f->brick));
        skipping.add(f, (walking & empty) != 0);
        entering.add(f, (walking & ~empty) != 0);
      }
      for (Flight* f : skipping) skip_empty_box(f->walk, f->page, f->brick);
      for (Flight* f : entering) cross_brick(f->walk, f->brick);
      for (Flight* f : looking.drain()) {
        const bool goes_on = count(f->walk.walking()) > f->few_lanes;
        looking.add(f, goes_on);
        landing.add(f, !goes_on);
      }
      for (Flight* f : landing) {
        land(*f);
        idle.add(f);
      }
    }
  }

 private:
  static constexpr int flight_count = 32;

  struct Walker {
    VoxelWalk walk;
    Int ray;
  };

  struct Swimmer : Walker {
    Int medium;
  };

  struct Flight : Walker {
    Int page, index;
    BrickRecord brick;

    int few_lanes;  ///< With no more than these still walking, the flight lands and they wait for company.
    bool in_place;  ///< Each lane has the ray of the same lane of one packet.
  };

  using Flights = List<Flight*>;

  /// Reads each walking lane's entry of a table. Coherent lanes mostly want the same one, which saves a
  /// gather.
  template <class T, class Lanes, class IndexOf>
  VOXLUME_KERNEL void look_up(Flights flights, const T* table, Lanes Flight::* entry, IndexOf index_of) {
    Flights apart(room_[5]);
    if (coherent_) {
      for (Flight* f : flights) {
        const Mask walking = f->walk.walking();
        const Int index = f->index = select(walking, index_of(*f), 0);
        const int shared = first(compress(index, walking));
        f->*entry = Lanes(table[shared]);
        apart.add(f, any(walking & (index != shared)));
      }
    } else {
      for (Flight* f : flights) f->index = select(f->walk.walking(), index_of(*f), 0);
    }
    for (Flight* f : coherent_ ? apart : flights) f->*entry = gather(table, f->index);
  }

  VOXLUME_KERNEL void take_packet(Flight& f, int packet) const {
    const Ray ray{rays_[packet].origin, rays_[packet].direction, hits_[packet].t};
    f.walk = begin_walk(grid_, transformed(grid_[&layout::GridInstance::to_local], ray));
    f.ray = lane_index() + packet * lane_count;
    f.few_lanes = few_lanes_;
    f.in_place = true;
  }

  VOXLUME_KERNEL void take_stragglers(Flight& f) {
    const int taken = straggler_count_ < lane_count ? straggler_count_ : lane_count;
    const int packet = (straggler_count_ - taken) / lane_count;
    static_cast<Walker&>(f) = stragglers_[packet];
    stragglers_[packet] = stragglers_[packet + 1];
    straggler_count_ -= taken;
    f.walk.state = select(first_lanes(taken), f.walk.state, walk_missed);
    f.few_lanes = taken == lane_count ? few_lanes_ : 0;
    f.in_place = false;
  }

  VOXLUME_KERNEL void land(const Flight& f) {
    if (any(f.walk.walking())) Packer(straggler_count_, f.walk.walking()).append<Walker>(stragglers_, f);
    if (const Mask inside = began_inside(f.walk); any(inside)) {
      Swimmer swimmer{f, 0};
      swimmer.walk.state = 0;
      Packer(swimmer_count_, inside).append(swimmers_, swimmer);
    }
    const Hit found = end_walk(f.walk, false);
    if (!f.in_place) return deliver(f, found);
    Hit& hit = hits_[first(f.ray) / lane_count];
    keep_nearer<query>(hit, found.t < hit.t, {found.t, source_, found.primitive});
  }

  [[gnu::noinline]] void finish_swims() {
    while (swimmer_count_ > 0) {
      Int& last = swimmers_[swimmer_count_ / lane_count].walk.state;
      last = select(first_lanes(swimmer_count_ % lane_count), last, walk_missed);
      const int packets = packets_for(swimmer_count_);
      swimmer_count_ = 0;
      for (int i = 0; i < 3 * packets; ++i) {
        Swimmer& s = swimmers_[i % packets];
        if (any(s.walk.walking())) swim(voxels_, pages_, s.walk, s.medium);
      }
      for (int p = 0; p < packets; ++p) {
        deliver(swimmers_[p], end_walk(swimmers_[p].walk, true));
        Packer(swimmer_count_, swimmers_[p].walk.walking()).append(swimmers_, swimmers_[p]);
      }
    }
  }

  /// For lanes that have left their rays' places.
  VOXLUME_KERNEL void deliver(const Walker& f, const Hit& found) {
    for (unsigned lanes = lane_bits(found.t < far_away); lanes != 0; lanes &= lanes - 1) {
      const int from = lowest_bit(lanes);
      const unsigned ray = lane(f.ray, from);
      Hit& hit = hits_[ray / lane_count];
      const int to = static_cast<int>(ray % lane_count);
      if (lane(found.t, from) >= lane(hit.t, to)) continue;
      lane(hit.t, to) = query == Query::closest ? lane(found.t, from) : -1;
      lane(hit.source, to) = source_;
      lane(hit.primitive, to) = lane(found.primitive, from);
    }
  }

  layout::Voxels voxels_;
  Record<layout::GridInstance> grid_;
  GridPages pages_;
  int source_;
  const Ray* rays_;
  Hit* hits_;
  bool coherent_;
  int few_lanes_, straggler_count_ = 0, swimmer_count_ = 0;
  Flight* room_[6][flight_count + 1];
  Flight flights_[flight_count];
  Walker stragglers_[flight_count + 2];
  Swimmer swimmers_[max_packets + 1];
};

template <Query query>
[[gnu::noinline]] void walk_grid(const layout::Voxels& voxels, int instance, const Ray* rays, Hit* hits,
                                 const PacketList& packets, bool coherent) {
  GridWalk<query>(voxels, instance, rays, hits, coherent).run(packets);
}

/// Beams take what they can of coherent packets, and the rest are walked.
template <Query query>
[[gnu::noinline]] void beam_grid(const layout::Voxels& voxels, int instance, const Ray* rays, Hit* hits,
                                 const PacketList& packets) {
  int room[max_packets + 1];
  PacketList left(room);
  GridBeam<query> beam(voxels, instance, rays, hits);
  for (const int* next = packets.begin(); next != packets.end();) {
    const int count =
        packets.end() - next < beam_packets ? static_cast<int>(packets.end() - next) : beam_packets;
    // Where beams mostly fail, as among voxels smaller than pixels, so would their neighbours.
    const auto leave = [&](int packet) VOXLUME_LAMBDA { left.add(packet); };
    if (4 * (left.end() - left.begin()) > 3 * (next - packets.begin())) {
      for (int i = 0; i < count; ++i) leave(next[i]);
    } else {
      beam.run(next, count, leave);
    }
    next += count;
  }
  if (!left.empty()) walk_grid<query>(voxels, instance, rays, hits, left, true);
}

/// Takes the packets down the tree of grids from node `index`.
template <Query query>
void walk_grids(const layout::Voxels& voxels, int index, const Ray* rays, Hit* hits,
                const PacketList& packets, bool coherent) {
  const layout::GridNode& node = voxels.nodes[index];
  if (node.instance >= 0 && coherent) return beam_grid<query>(voxels, node.instance, rays, hits, packets);
  if (node.instance >= 0) return walk_grid<query>(voxels, node.instance, rays, hits, packets, false);
  // The child that the first ray meets first may hide the other.
  const int low = index + 1, high = voxels.nodes[low].after;
  const Vec3 apart = splat(voxels.nodes[high].bounds.lower) - splat(voxels.nodes[low].bounds.lower);
  const bool forward = first(dot(apart, rays[*packets.begin()].direction)) >= 0;
  const int children[] = {forward ? low : high, forward ? high : low};
  for (const int child : children) {
    const layout::Box& box = voxels.nodes[child].bounds;
    int room[max_packets + 1];
    PacketList met(room);
    for (const int p : packets) {
      met.add(p, any(hits_box(rays[p].origin, safe_inverse(rays[p].direction), hits[p].t, splat(box.lower),
                              splat(box.upper))));
    }
    if (!met.empty()) walk_grids<query>(voxels, child, rays, hits, met, coherent);
  }
}

}  // namespace voxlume::VOXLUME_TARGET
