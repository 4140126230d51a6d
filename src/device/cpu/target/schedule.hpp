/// The CPU's schedule, compiled for each target.
#pragma once

#include "device/cpu/kernels.hpp"
#include "kernel/trace/ray.hpp"

namespace voxlume::VOXLUME_TARGET {

/// The batch seam: answers the query for up to `max_packets` packets.
template <Query query>
void trace(const layout::Scene& scene, const Ray* rays, Hit* hits, int packets, bool coherent);

std::uint64_t render_tile(const layout::Scene& scene, const layout::Frame& frame, const layout::Tile& tile,
                          layout::TileSums& sums);
std::uint64_t run_strip(layout::Stage stage, const layout::Scene& scene, const layout::Frame& frame,
                        const layout::Realtime& now, const layout::Tile& strip);

}  // namespace voxlume::VOXLUME_TARGET
