/// Our time to a given error, on every core. It leaves the scene and a reference in the folder, and reuses a
/// reference that it finds there.
#include <voxlume/renderer.hpp>

#include "common/error.hpp"
#include "ours/subject.hpp"

namespace voxlume::bench {
namespace {

constexpr int reference_spp = 128;

void run(const Arguments& arguments) {
  Renderer renderer(arguments[0] == "cuda" ? DeviceOptions{.device = DeviceKind::cuda}
                                           : DeviceOptions{.isa = arguments[0]});
  Subject subject = make_subject(arguments[1]);
  const Path folder = arguments[2];
  // Smaller than for rays alone, so that the reference takes seconds.
  Settings settings = subject.scene.settings;
  settings.film.width = subject.setting.view.width /= 2;
  settings.film.height = subject.setting.view.height /= 2;
  const auto render = [&](int spp, int seed) {
    settings.sampling.spp = spp;
    settings.sampling.seed = seed;
    const Image image = renderer.render(subject.scene, settings).image;
    Picture picture(image.pixels.size());
    std::ranges::transform(image.pixels, picture.begin(), &Color::y);
    return picture;
  };

  render(1, 0);  // Builds the scene.
  if (!Reference::exists(folder)) {
    std::filesystem::create_directories(folder);
    subject.faces().write(folder);
    write_array(folder / "setting", std::vector{subject.setting});
    Reference{render(reference_spp, 1), render(reference_spp, 2)}.write(folder);
  }
  const Reference reference = Reference::read(folder);

  Picture picture;
  const double seconds = best_seconds(timed_runs, wall_seconds, [&] { picture = render(judged_spp, 0); });
  report_paths(seconds, reference.error(picture), picture.size(), "");
  report("mean", reference.mean(), "radiance");
}

}  // namespace
}  // namespace voxlume::bench

int main(int argc, char** argv) {
  return voxlume::bench::run_program(argc, argv, 3, "ISA sponza.obj|cornell|terrain256|terrain1024 FOLDER",
                                     voxlume::bench::run);
}
