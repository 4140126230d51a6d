/// The table of docs/gpu.md: rays a second on a GPU, beside the targets.
#include <cstdlib>
#include <filesystem>

#include "common/program.hpp"
#include "ours/ray_sets.hpp"
#include "ours/subject.hpp"
#include "ours/target.hpp"
#include "ours/walk.hpp"

namespace voxlume::bench {
namespace {

/// In Grays/s on an H100.
struct Goal {
  std::string kind;
  double speed;
};

void print_row(const std::string& title, const Goal& goal, const std::string& result) {
  fmt::print("| {}, {} | {} | {} |\n", title, goal.kind, result, goal.speed);
  std::fflush(stdout);
}

/// The first run lets the waves grow and the card's clock rise.
double best_speed(RaySet& set, const render::DeviceScene& built) {
  set.rays.run(built, layout::Query::closest, set.coherent);
  double seconds = Bounds::far;
  for (int run = 0; run < timed_runs; ++run)
    seconds = std::min(seconds, set.rays.run(built, layout::Query::closest, set.coherent));
  return set.rays.size() / seconds / 1e9;
}

void measure(device::Device& device, const std::string& title, Subject subject, int width,
             const std::vector<Goal>& goals) {
  subject.setting.view.width = width;
  subject.setting.view.height = width * 9 / 16;
  const render::DeviceScene built(subject.scene, UpAxis::y, device);
  std::vector<RaySet> sets = make_ray_sets(subject.setting, built, false);
  for (const Goal& goal : goals) {
    RaySet& set = *std::ranges::find(sets, goal.kind, &RaySet::kind);
    print_row(title, goal, fmt::format("{:.3g} ({} rays)", best_speed(set, built), set.rays.size()));
  }
}

/// The median time of a frame over the second half of the walk through `room`, by the wall clock.
void measure_realtime(int width) {
  Walk walk = make_walk("room");
  walk.scene.settings.film = {.width = width, .height = width * 9 / 16};
  Renderer renderer({.device = DeviceKind::cuda});
  Bitmap bitmap;
  std::vector<double> milliseconds;
  for (int step = 0; step < walk.frame_count(); ++step) {
    const double start = wall_seconds();
    renderer.advance(walk.scene, walk.settings_at(step));
    renderer.show(bitmap);
    if (step >= walk.frame_count() / 2) milliseconds.push_back(1000 * (wall_seconds() - start));
  }
  fmt::print("`room` in real time at {}x{}: {:.3g} ms; the target at 1920x1080 on an H100 is 8.\n\n",
             bitmap.width, bitmap.height, median(milliseconds));
}

void run(const Arguments& arguments) {
  // Eight million rays are two of the largest waves, and fill an H100 thirty times.
  const int width = arguments.empty() ? 3840 : std::stoi(arguments[0]);
  if (width < 16 || width > 16384) fail("the width must be 16 to 16384");
  measure_realtime(width / 2);
  const auto device = open_device("cuda");
  fmt::print("| Rays | Grays/s on {} | Target on an H100 |\n|---|---|---|\n",
             device::cuda_target().info.processor);
  measure(*device, "voxel terrain", make_subject("terrain1024"), width, {{"camera", 7}, {"bounce", 2.5}});

  const Goal goal{"bounce", 1.5};
  const char* corpus = std::getenv("VOXLUME_CORPUS");
  const std::string model = "mesh/sponza/sponza.obj";
  if (corpus == nullptr || !std::filesystem::exists(Path(corpus) / model))
    return print_row("Sponza", goal, "skipped: VOXLUME_CORPUS names no folder with " + model);
  measure(*device, "Sponza", make_subject(Path(corpus) / model), width, {goal});
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 0, "[WIDTH]", voxlume::bench::run);
}
