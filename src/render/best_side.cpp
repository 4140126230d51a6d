#include "render/best_side.hpp"

#include <algorithm>
#include <array>

#include "render/thumbnail.hpp"

namespace voxlume::render {
namespace {

constexpr double front_preference = 1.3;

Image in_even_light(Camera camera, const Film& film, const DeviceScene& built, Lights lights) {
  camera.lens = {};
  return thumbnail(built,
                   {.film = film, .sampling = {.bounces = 1}, .environment = {.radiance = Color{1, 1, 1}}},
                   camera, 64, lights);
}

/// How much neighbouring pixels differ.
double detail(const Image& image) {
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
  // A strong light would burn out the side that it is meant to show.
  for (const Camera& camera : cameras)
    scores.push_back(detail(in_even_light(camera, film, built, Lights::ambient)));
  scores.front() *= front_preference;
  return std::ranges::max_element(scores) - scores.begin();
}

bool is_lit(const Camera& camera, const DeviceScene& built) {
  constexpr std::size_t blocks = 8;
  constexpr float dim = 0.015f;
  // Single pixels of a thumbnail are too noisy to judge.
  const Image image = in_even_light(camera, {.width = 1, .height = 1}, built, Lights::all);
  std::array<float, blocks * blocks> sums{};
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x)
      sums[y * blocks / image.height * blocks + x * blocks / image.width] += max_component(image.at(x, y));
  }
  std::ranges::sort(sums);
  return sums[sums.size() / 2] * sums.size() > dim * static_cast<float>(image.pixels.size());
}

}  // namespace voxlume::render
