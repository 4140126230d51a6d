#include "peers/embree_trace.hpp"

#include <cstring>
#include <type_traits>

#include "common/program.hpp"

namespace voxlume::bench {
namespace {

template <class Packet>
constexpr unsigned width_of = std::max<unsigned>(std::extent_v<decltype(Packet::tfar)>, 1);

/// The last ray fills the last packet.
template <class Packet>
std::vector<Packet> pack(const std::vector<TracedRay>& rays) {
  constexpr unsigned width = width_of<Packet>;
  std::vector<Packet> packets((rays.size() + width - 1) / width);
  for (std::size_t i = 0; i < packets.size() * width; ++i) {
    const TracedRay& ray = rays[std::min(i, rays.size() - 1)];
    auto* packet = reinterpret_cast<RTCRayN*>(&packets[i / width]);
    const unsigned lane = i % width;
    RTCRayN_org_x(packet, width, lane) = ray.origin.x;
    RTCRayN_org_y(packet, width, lane) = ray.origin.y;
    RTCRayN_org_z(packet, width, lane) = ray.origin.z;
    RTCRayN_dir_x(packet, width, lane) = ray.direction.x;
    RTCRayN_dir_y(packet, width, lane) = ray.direction.y;
    RTCRayN_dir_z(packet, width, lane) = ray.direction.z;
    RTCRayN_tfar(packet, width, lane) = ray.t_max;
    RTCRayN_mask(packet, width, lane) = ~0u;
  }
  return packets;
}

template <class RayHit>
Trace trace_as(const auto& intersect, const auto& occluded, RTCScene scene,
               const std::vector<TracedRay>& rays, bool occlusion, bool coherent, int runs) {
  using Packet = decltype(RayHit::ray);
  const std::vector<Packet> packets = pack<Packet>(rays);
  std::vector<float> t_far(packets.size() * width_of<Packet>);
  alignas(64) std::array<int, 16> valid{};
  valid.fill(-1);
  RTCIntersectArguments closest;
  rtcInitIntersectArguments(&closest);
  RTCOccludedArguments any;
  rtcInitOccludedArguments(&any);
  if (coherent) closest.flags = any.flags = RTC_RAY_QUERY_FLAG_COHERENT;

  const double seconds = best_seconds(runs, thread_seconds, [&] {
    RayHit query{};
    for (std::size_t i = 0; i < packets.size(); ++i) {
      query.ray = packets[i];
      if (occlusion) {
        occluded(valid.data(), scene, &query.ray, &any);
      } else {
        std::memset(&query.hit.geomID, 0xff, sizeof(query.hit.geomID));
        intersect(valid.data(), scene, &query, &closest);
      }
      std::memcpy(&t_far[i * width_of<Packet>], &query.ray.tfar, sizeof(query.ray.tfar));
    }
  });
  return {seconds, std::move(t_far)};
}

}  // namespace

Trace trace(RTCScene scene, const std::vector<TracedRay>& rays, bool occlusion, Calls calls, int runs) {
  const auto as = [&]<class RayHit>(const RayHit& /*kind*/, const auto& intersect, const auto& occluded) {
    return trace_as<RayHit>(intersect, occluded, scene, rays, occlusion, calls.coherent, runs);
  };
  switch (calls.width) {
    case 4: return as(RTCRayHit4{}, rtcIntersect4, rtcOccluded4);
    case 8: return as(RTCRayHit8{}, rtcIntersect8, rtcOccluded8);
    case 16: return as(RTCRayHit16{}, rtcIntersect16, rtcOccluded16);
    default:
      return as(
          RTCRayHit{}, [](const int* /*valid*/, auto... rest) { rtcIntersect1(rest...); },
          [](const int* /*valid*/, auto... rest) { rtcOccluded1(rest...); });
  }
}

}  // namespace voxlume::bench
