/// Our rays a second on one thread. Given a folder, it leaves the faces, rays and hits there for a peer.
#include "common/program.hpp"
#include "ours/ray_sets.hpp"
#include "ours/subject.hpp"
#include "ours/target.hpp"

namespace voxlume::bench {
namespace {

std::vector<TracedRay> traced(const RaySet& set) {
  std::vector<TracedRay> all;
  all.reserve(set.rays.size());
  for (std::size_t i = 0; i < set.rays.size(); ++i)
    all.push_back({set.rays.origin(i), set.rays.direction(i), set.t_max, set.rays.hit(i), set.rays.t[i]});
  return all;
}

void measure(RaySet& set, const render::DeviceScene& built) {
  const layout::Query query = is_occlusion(set.kind) ? layout::Query::any : layout::Query::closest;
  double seconds = Bounds::far;
  for (int run = 0; run < timed_runs; ++run)
    seconds = std::min(seconds, set.rays.run(built, query, set.coherent));
  const std::size_t count = set.rays.size(), hits = std::ranges::count(traced(set), true, &TracedRay::hit);
  report(set.kind, count / seconds / 1e6,
         fmt::format("Mrays/s; {} rays, {:.2f}% hit", count, 100.0 * hits / count));
}

void run(const Arguments& arguments) {
  const auto device = open_device(arguments[0]);
  const Subject subject = make_subject(arguments[1]);
  const std::string kind = arguments.size() > 2 ? arguments[2] : "all";
  const render::DeviceScene built(subject.scene, UpAxis::y, *device);

  std::vector<RaySet> sets = make_ray_sets(subject.setting, built);
  std::erase_if(sets, [&](const RaySet& set) { return kind != "all" && kind != set.kind; });
  if (sets.empty()) fail("this scene has no \"{}\" rays", kind);
  for (RaySet& set : sets) measure(set, built);

  if (arguments.size() < 4) return;
  const Path folder = arguments[3];
  Faces faces = subject.faces();
  for (Float3& position : faces.positions) position = Float3(built.to_render().point(Double3(position)));
  for (Ball& sphere : faces.spheres) sphere.center = Float3(built.to_render().point(Double3(sphere.center)));
  faces.write(folder);
  for (const RaySet& set : sets) write_array(folder / (set.kind + ".rays"), traced(set));
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 2,
                                     "ISA sponza.obj|cornell|sphereflake|terrain256|terrain1024 "
                                     "[all|camera|bounce|bounce2|shadow|sun [FOLDER]]",
                                     voxlume::bench::run);
}
