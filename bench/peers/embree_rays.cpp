/// Embree's rays a second on one thread, in its best mode for each set of rays in a folder.
#include <map>

#include "common/program.hpp"
#include "peers/embree.hpp"
#include "peers/embree_trace.hpp"

namespace voxlume::bench {
namespace {

struct Entry {
  std::vector<TracedRay> rays;
  double seconds = std::numeric_limits<double>::infinity();
  double disagreement = 0;
  std::string mode;
};

/// The share of rays on which Embree and we differ.
double disagreement(const std::vector<TracedRay>& rays, const std::vector<float>& t_far, bool occlusion) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const TracedRay& ours = rays[i];
    const bool hit = t_far[i] < ours.t_max;
    count += hit != ours.hit || (hit && !occlusion && std::abs(t_far[i] - ours.t) > 1e-3f * (1 + ours.t));
  }
  return static_cast<double>(count) / rays.size();
}

/// Tried on some 30,000 rays, in runs long enough to keep their coherence.
Calls fastest_calls(RTCScene scene, const std::vector<TracedRay>& rays, bool occlusion) {
  constexpr std::size_t run_length = 1024, run_count = 31;
  const std::size_t stride = std::max<std::size_t>(rays.size() / run_length / run_count, 1);
  std::vector<TracedRay> sample;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (i / run_length % stride == 0) sample.push_back(rays[i]);
  }
  std::map<double, Calls> by_seconds;
  for (const int width : {1, 4, 8, 16}) {
    for (const bool coherent : {false, true})
      by_seconds[trace(scene, sample, occlusion, {width, coherent}, 2).seconds] = {width, coherent};
  }
  return by_seconds.begin()->second;
}

void challenge(Entry& best, bool occlusion, RTCScene scene, const std::string& tree) {
  const Calls calls = fastest_calls(scene, best.rays, occlusion);
  constexpr double hopeless = 1.25;
  if (trace(scene, best.rays, occlusion, calls, 1).seconds > hopeless * best.seconds) return;
  const Trace result = trace(scene, best.rays, occlusion, calls, timed_runs);
  if (result.seconds >= best.seconds) return;
  best.seconds = result.seconds;
  best.disagreement = disagreement(best.rays, result.t_far, occlusion);
  best.mode = tree + ", " + (calls.width == 1 ? "single rays" : "packets of " + std::to_string(calls.width)) +
              (calls.coherent ? ", coherent" : "");
}

void run(const Arguments& arguments) {
  const std::string& isa = arguments[0];
  const Faces faces = read_padded_faces(arguments[1]);
  std::map<std::string, Entry> entries;
  for (const Path& path : std::filesystem::directory_iterator(arguments[1])) {
    if (path.extension() == ".rays") entries[path.stem()].rays = read_array<TracedRay>(path);
  }
  for (const std::string& level : {widest_frequency_level(isa), std::string("simd128")}) {
    const EmbreeDevice device = make_device(isa, level);
    for (const RTCBuildQuality quality : {RTC_BUILD_QUALITY_HIGH, RTC_BUILD_QUALITY_MEDIUM}) {
      const EmbreeScene scene = build_scene(device, faces, quality);
      const std::string tree = (quality == RTC_BUILD_QUALITY_HIGH ? "high, " : "medium, ") + level;
      for (auto& [kind, entry] : entries) challenge(entry, is_occlusion(kind), scene.get(), tree);
    }
  }
  for (const auto& [kind, entry] : entries) {
    report(kind, entry.rays.size() / entry.seconds / 1e6, "Mrays/s; " + entry.mode);
    report(kind + ".differ", entry.disagreement * 100, "% of rays");
  }
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 2, "avx512|avx2 FOLDER", voxlume::bench::run);
}
