#include "render/best_side.hpp"

#include <algorithm>

#include "render/thumbnail.hpp"

namespace voxlume::render {
namespace {

constexpr double front_preference = 1.3;

/// How much neighbouring pixels differ, in a thumbnail of the scene under even light.
double detail(const Camera& camera, const Film& film, const DeviceScene& built) {
  const Image image = thumbnail(
      built, {.film = film, .sampling = {.bounces = 1}, .environment = {.radiance = Color{1, 1, 1}}}, camera,
      64);
  const auto shown = [&](int x, int y) {
    const Color c = min(image.at(x, y), {1, 1, 1});
    return Color{std::sqrt(c.x), std::sqrt(c.y), std::sqrt(c.z)};
  };
  double sum = 0;
  for (int y = 1; y < image.height; ++y) {
    for (int x = 1; x < image.width; ++x) {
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
