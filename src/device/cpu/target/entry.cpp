/// This target's table of entry points, and those of them that only move data into lanes.

#include "device/cpu/target/schedule.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

template <Query query>
void trace_columns(const layout::Scene& scene, const layout::RayColumns& in, const layout::HitColumns& out) {
  constexpr std::size_t batch = std::size_t{max_packets} * lane_count;
  Ray rays[max_packets];
  Hit hits[max_packets];
  for (std::size_t begin = 0; begin < in.count; begin += batch) {
    const int size = static_cast<int>(in.count - begin < batch ? in.count - begin : batch),
              packets = packets_for(size);
    for (int p = 0; p < packets; ++p) {
      const std::size_t i = begin + static_cast<std::size_t>(p) * lane_count;
      rays[p] = {{load(in.origin[0] + i), load(in.origin[1] + i), load(in.origin[2] + i)},
                 {load(in.direction[0] + i), load(in.direction[1] + i), load(in.direction[2] + i)},
                 select(first_lanes(size - p * lane_count), min(load(in.t_max + i), far_away), -1.0f)};
    }
    trace<query>(scene, rays, hits, packets, in.coherent);
    for (int p = 0; p < packets; ++p) {
      const std::size_t i = begin + static_cast<std::size_t>(p) * lane_count;
      store(out.source + i, hits[p].source);
      if (query == Query::any) continue;
      store(out.t + i, hits[p].t);
      store(out.primitive + i, hits[p].primitive);
    }
  }
}

void trace_query(const layout::Scene& scene, const layout::RayColumns& in, const layout::HitColumns& out) {
  (in.query == Query::closest ? trace_columns<Query::closest> : trace_columns<Query::any>)(scene, in, out);
}

}  // namespace

extern const cpu::Kernels kernels{lane_count, render_tile, run_strip, trace_query};

}  // namespace voxlume::VOXLUME_TARGET
