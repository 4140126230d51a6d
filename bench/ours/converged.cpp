#include "ours/converged.hpp"

#include <fmt/format.h>

#include <voxlume/files.hpp>
#include <voxlume/parameters.hpp>

#include "render/oidn.hpp"

namespace voxlume::bench {
namespace {

constexpr double most_spp = 1024;

Picture channels(const Image& image) {
  Picture picture;
  for (const Color pixel : image.pixels) picture.insert(picture.end(), {pixel.x, pixel.y, pixel.z});
  return picture;
}

Settings unbiased(const Walk& walk) {
  Settings settings = walk.scene.settings;
  const Film film = settings.film;
  const double spp = std::clamp(walk.reference_samples / film.width / film.height, 16.0, most_spp);
  settings.film = {.width = film.width, .height = film.height, .filter = film.filter, .passes = true};
  settings.sampling = {
      .spp = static_cast<int>(spp), .bounces = settings.sampling.bounces, .denoise = Denoise::off};
  settings.realtime = {};
  return settings;
}

/// It changes with the settings and with the scene's counts, but not with a material or with the renderer.
Path folder_for(const Scene& scene, const Settings& settings) {
  const SceneSummary summary = scene.summary();
  std::string key = fmt::format("{} {} {}", summary.voxels, summary.triangles, summary.spheres);
  for (const Parameter& parameter : parameters<Settings>()) {
    const ParameterValue value = get_parameter(settings, parameter.name);
    if (value != parameter.default_value) key += fmt::format(" {}={}", parameter.name, to_text(value));
  }
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "references" /
         fmt::format("{:016x}", std::hash<std::string>{}(key));
}

void make(const Scene& scene, Settings settings, Renderer& renderer, const Path& folder) {
  if (const std::string lack = open_image_denoise().passed_over; !lack.empty())
    throw Error("a converged picture needs Open Image Denoise: " + lack);
  fmt::print(stderr, "making a converged picture in {}\n", folder.string());
  settings.sampling.seed = 1;
  Frame frame = renderer.render(scene, settings);
  settings.sampling.seed = 2;
  settings.film.passes = false;
  const Image other = renderer.render(scene, settings).image;
  const Reference halves{channels(frame.image), channels(other)};

  std::ranges::transform(frame.image.pixels, other.pixels, frame.image.pixels.begin(),
                         [](Color a, Color b) { return (a + b) / 2; });
  render::Oidn(0).denoise(frame, true);
  std::filesystem::create_directories(folder);
  save_image(frame.image, folder / "clean.pfm");
  halves.write(folder);
}

}  // namespace

Converged Converged::of(const Walk& walk, Renderer& renderer) {
  const Settings settings = unbiased(walk);
  const Path folder = folder_for(walk.scene, settings);
  if (!Reference::exists(folder)) make(walk.scene, settings, renderer, folder);
  return {Reference::read(folder), load_image(folder / "clean.pfm")};
}

Picture Converged::errors(const Image& image) const {
  if (image.pixels.size() != clean.pixels.size()) throw Error("the picture is not of the film's size");
  return halves.errors(channels(image), channels(clean));
}

double Converged::mean_ratio(const Image& image) const { return mean(channels(image)) / halves.mean(); }

}  // namespace voxlume::bench
