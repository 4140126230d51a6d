#include "render/best_side.hpp"

#include <algorithm>

#include "render/frame_setup.hpp"
#include "render/path_mode.hpp"

namespace voxlume::render {
namespace {

constexpr int thumbnail_side = 64;
constexpr double front_preference = 1.3;

/// How much neighbouring pixels differ, in a thumbnail of the scene under even light.
double detail(const Camera& camera, const Film& film, const DeviceScene& built) {
  const double scale = thumbnail_side / std::sqrt(static_cast<double>(film.width) * film.height);
  const auto scaled = [&](int side) {
    return std::clamp(static_cast<int>(side * scale), 2, 4 * thumbnail_side);
  };
  const Settings settings{
      .film = {.width = scaled(film.width), .height = scaled(film.height), .filter = Filter::box},
      .sampling = {.spp = 4, .bounces = 1},
      .environment = {.radiance = Color{1, 1, 1}}};
  const FrameSetup setup(built, settings, camera);
  Frame frame;
  trace_paths(built.device(), setup.scene, setup.frame, settings, {}, frame);

  const auto shown = [&](int x, int y) {
    const Color c = min(frame.image.at(x, y), {1, 1, 1});
    return Color{std::sqrt(c.x), std::sqrt(c.y), std::sqrt(c.z)};
  };
  double sum = 0;
  for (int y = 1; y < frame.image.height; ++y) {
    for (int x = 1; x < frame.image.width; ++x) {
      // Limited, so that the outline against the white background counts no more than any other edge.
      for (const Color other : {shown(x - 1, y), shown(x, y - 1)})
        sum += std::min(length(shown(x, y) - other), 0.25f);
    }
  }
  return sum;
}

}  // namespace

std::size_t best_side(std::span<const Camera> cameras, const Film& film, const DeviceScene& built) {
  std::vector<double> scores;
  for (const Camera& camera : cameras) scores.push_back(detail(camera, film, built));
  scores.front() *= front_preference;
  return std::ranges::max_element(scores) - scores.begin();
}

}  // namespace voxlume::render
