#include "device/cpu/target/schedule.hpp"
#include "kernel/trace/loose.hpp"
#include "kernel/trace/packet.hpp"
#include "kernel/trace/stream.hpp"
#include "kernel/trace/voxel_batch.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

template <Query query>
[[gnu::noinline]] void trace_voxels(const layout::Scene& scene, const Ray* rays, Hit* hits, int packets,
                                    bool coherent) {
  int room[max_packets + 1];
  PacketList all(room);
  for (int p = 0; p < packets; ++p) all.add(p);
  walk_grids<query>(scene.voxels, 0, rays, hits, all, coherent);
}

template <Query query>
[[gnu::noinline]] void trace_packets(const layout::Scene& scene, const Ray* rays, Hit* hits, int packets) {
  for (int p = 0; p < packets; ++p) {
    Hit hit = hits[p];  // A copy, which can stay in registers.
    PacketTraversal<query>(scene, rays[p], hit).run();
    hits[p] = hit;
  }
}

template <Query query>
[[gnu::noinline]] void trace_stream(const layout::Scene& scene, const Ray* rays, Hit* hits, int packets) {
  StreamTraversal<query> stream(scene, rays, hits);
  for (int p = 0; p < packets; ++p) stream.add(p);
  stream.run();
}

}  // namespace

template <Query query>
void trace(const layout::Scene& scene, const Ray* rays, Hit* hits, int packets, bool coherent) {
  for (int p = 0; p < packets; ++p) {
    Hit hit = hit_ground<query>(scene, rays[p]);
    hit_loose_spheres<query>(scene, rays[p], hit);
    hits[p] = hit;
  }
  if (scene.voxels.node_count > 0) trace_voxels<query>(scene, rays, hits, packets, coherent);
  if (scene.root == layout::link_none) return;
  if (!coherent && !scene.tiny) return trace_stream<query>(scene, rays, hits, packets);
  trace_packets<query>(scene, rays, hits, packets);
}

template void trace<Query::closest>(const layout::Scene&, const Ray*, Hit*, int, bool);
template void trace<Query::any>(const layout::Scene&, const Ray*, Hit*, int, bool);

}  // namespace voxlume::VOXLUME_TARGET
