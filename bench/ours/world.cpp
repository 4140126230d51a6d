/// A flight through `world`: how even its frames are, whether memory grows, and what a block edit takes.
#include <fmt/format.h>
#include <sys/resource.h>

#include <voxlume/voxlume.hpp>

#include "common/program.hpp"
#include "ours/target.hpp"
#include "render/upload/device_scene.hpp"
#include "samples/world/terrain.hpp"
#include "samples/world/world.hpp"

namespace voxlume::bench {
namespace {

constexpr const char* usage = R"(ISA FRAMES page|settle [SETTING=VALUE...]
  ISA     or cuda
  FRAMES  of the flight, which goes 20 blocks in 30 frames
  page    as an interactive program does; with settle, each frame waits for its chunks
  The settings start as sampling.mode=texel, at 1280x720.)";

constexpr int warming_frames = 30, edits = 400;
constexpr Double3 frame_step = Double3{0.8, 0, -0.6} * (20.0 / 30);

/// Of a list of milliseconds.
void report_spread(const std::string& name, std::vector<double> times) {
  std::ranges::sort(times);
  report(name, median(times),
         fmt::format("ms; 99% within {:.2f}, and the slowest took {:.2f}", times[times.size() * 99 / 100],
                     times.back()));
}

/// Of frames that take at most 1.5 times the median of those within `reach` of them. A short reach shows
/// stalls alone, and a long one also that some views cost more than others.
double percent_even(const std::vector<double>& times, std::ptrdiff_t reach) {
  int even = 0;
  for (auto at = times.begin(); at != times.end(); ++at) {
    if (*at <=
        1.5 * median({at - std::min(reach, at - times.begin()), at + std::min(reach + 1, times.end() - at)}))
      ++even;
  }
  return 100.0 * even / times.size();
}

double peak_megabytes() {
  rusage used{};
  getrusage(RUSAGE_SELF, &used);
  return used.ru_maxrss / 1024.0;
}

/// Straight on from the player, about 20 above the land and over every tree, rising before a hill.
std::vector<Double3> route(const World& world, int frames) {
  const samples::Terrain terrain(world.options().seed);
  std::vector<Double3> eyes;
  for (int i = 0; i < frames; ++i) {
    Double3 eye = world.player().feet + frame_step * i;
    eye.y =
        std::max(terrain.ground(static_cast<int>(eye.x), static_cast<int>(eye.z)), samples::Terrain::sea) +
        20;
    eyes.push_back(eye);
  }
  constexpr double most_climb = 0.15;
  for (int i = 1; i < frames; ++i) eyes[i].y = std::max(eyes[i].y, eyes[i - 1].y - most_climb);
  for (int i = frames - 1; i > 0; --i) eyes[i - 1].y = std::max(eyes[i - 1].y, eyes[i].y - most_climb);
  return eyes;
}

void fly(World& world, Scene& scene, Renderer& renderer, int frames, bool waits) {
  const std::vector<Double3> eyes = route(world, warming_frames + frames);
  world.settle(scene, eyes.front());
  std::vector<double> frame_ms, paging_ms, upload_ms;
  double least_distance = world.options().distance, early_megabytes = 0;
  Settings settings = scene.settings;
  Bitmap bitmap;
  for (const Double3 eye : eyes) {
    settings.camera.eye = eye;
    settings.camera.target = eye + frame_step + Double3{0, -0.2, 0};
    const double start = wall_seconds();
    if (waits) {
      world.settle(scene, eye);
    } else {
      least_distance = std::min(least_distance, world.page(scene, eye));
    }
    const double paged = wall_seconds();
    const Frame frame = renderer.advance(scene, settings);
    renderer.show(bitmap);
    if (++settings.sampling.frame <= warming_frames) continue;
    frame_ms.push_back(1000 * (wall_seconds() - start));
    paging_ms.push_back(1000 * (paged - start));
    upload_ms.push_back(frame.upload_ms);
    if (std::ssize(frame_ms) <= frames / 2) early_megabytes = peak_megabytes();
  }
  report_spread("frame", frame_ms);
  report_spread(".paging", paging_ms);
  report_spread(".upload", upload_ms);
  report("even", percent_even(frame_ms, frames), "% of frames within 1.5x the median");
  report("smooth", percent_even(frame_ms, 15), "% within 1.5x the median of the second around them");
  report("whole", least_distance, fmt::format("blocks at the least, of {}", world.options().distance));
  report("memory", peak_megabytes(),
         fmt::format("MB at the most; {:.1f} in the first half", early_megabytes));
}

/// From the player's call until the device has the change. It digs, builds and places lamps by turns.
void edit(World& world, Scene& scene, const std::string& isa) {
  const Double3 eye = world.player().eye();
  world.settle(scene, eye);
  const auto device = open_device(isa);
  render::DeviceScene built(scene, UpAxis::y, *device);
  const std::array<std::pair<const char*, Voxel>, 3> kinds{
      {{"dig", {}},
       {"place", voxel_of(samples::Kind::planks)},
       {"place_lamp", voxel_of(samples::Kind::lantern)}}};
  for (const auto& [name, voxel] : kinds) {
    std::vector<double> times;
    for (int i = 0; i < edits; ++i) {
      Body& player = world.player();
      player.feet = {eye.x + i % 20 * 3 - 30, samples::Terrain::height, eye.z + (i - i % 20) * 3 / 20.0 - 30};
      player.pitch_degrees = -90;
      const std::optional<Pick> ground = world.aim(Bounds::far);
      player.feet.y = ground.value().cell.y + 4;
      const double start = wall_seconds();
      const PlacedVoxel undo = (voxel ? world.place(voxel) : world.dig()).value();
      world.settle(scene, eye);
      built.update(scene, UpAxis::y, false);
      times.push_back(1000 * (wall_seconds() - start));
      world.set(undo.cell, undo.voxel);
      world.settle(scene, eye);
      built.update(scene, UpAxis::y, false);
    }
    report_spread(name, times);
  }
}

void run(const Arguments& arguments) {
  const std::string& isa = arguments[0];
  const int frames = std::stoi(arguments[1]);
  if (frames < 2 || (arguments[2] != "page" && arguments[2] != "settle")) fail("usage: {}", usage);
  Scene scene;
  World world = samples::open_world(scene, {});
  scene.settings.sampling.mode = Mode::texel;
  for (auto word = arguments.begin() + 3; word != arguments.end(); ++word)
    set_parameter(scene.settings, word->substr(0, word->find('=')), word->substr(word->find('=') + 1));
  Renderer renderer(isa == "cuda" ? DeviceOptions{.device = DeviceKind::cuda} : DeviceOptions{.isa = isa});
  fly(world, scene, renderer, frames, arguments[2] == "settle");
  edit(world, scene, isa);
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 3, voxlume::bench::usage, voxlume::bench::run);
}
