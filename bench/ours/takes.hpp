/// How noisy a renderer is, judged by its own pictures alone, because no two renderers share a model.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include <voxlume/image.hpp>

#include "common/error.hpp"

namespace voxlume::bench {

/// Of each take.
inline constexpr int take_width = 320, take_height = 180, take_count = 4;

/// Pictures of one scene from independent seeds, with `judged_spp` samples a pixel.
struct Takes {
  std::vector<Image> pictures;
  double seconds = 0;  ///< For one.

  /// As a peer leaves them.
  static Takes read(const Path& folder) {
    Takes takes{.seconds = read_array<double>(folder / "seconds").at(0)};
    for (int i = 0; i < take_count; ++i) {
      Image& picture = takes.pictures.emplace_back(take_width, take_height);
      picture.pixels = read_array<Color>(folder / std::to_string(i));
    }
    return takes;
  }

  [[nodiscard]] Image pooled() const {
    Image mean(take_width, take_height);
    for (const Image& picture : pictures) {
      for (std::size_t i = 0; i < mean.pixels.size(); ++i)
        mean.pixels[i] = mean.pixels[i] + picture.pixels.at(i) / take_count;
    }
    return mean;
  }
};

inline double mean_luminance(const Image& image) {
  return std::transform_reduce(image.pixels.begin(), image.pixels.end(), 0.0, std::plus{}, luminance) /
         image.pixels.size();
}

/// The mean of the 5x5 pixels around one, whose edges stand in for those beyond them.
inline Color smoothed(const Image& image, int x, int y) {
  Color sum;
  for (int i = 0; i < 25; ++i)
    sum = sum + image.at(std::clamp(x + i % 5 - 2, 0, image.width - 1),
                         std::clamp(y + i / 5 - 2, 0, image.height - 1));
  return sum / 25;
}

/// The mean over pixels of the variance between takes, relative to the brightness there. A floor of a tenth
/// of the mean keeps black pixels from counting for everything, and a ceiling does the same for fireflies.
inline double relative_variance(const Takes& takes) {
  const Image mean = takes.pooled();
  const double floor = 0.1 * mean_luminance(mean);
  Picture errors;
  for (int y = 0; y < mean.height; ++y) {
    for (int x = 0; x < mean.width; ++x) {
      double squares = 0;
      for (const Image& picture : takes.pictures) {
        const Color deviation = picture.at(x, y) - mean.at(x, y);
        squares += dot(deviation, deviation);
      }
      const Color level = smoothed(mean, x, y);
      errors.push_back(
          static_cast<float>(squares / (take_count - 1) / (dot(level, level) + 3 * floor * floor)));
    }
  }
  return capped_mean(std::move(errors), 1000);
}

inline void report_takes(const Takes& takes) {
  const Image mean = takes.pooled();
  report_paths(takes.seconds, relative_variance(takes), mean.pixels.size(), "");
  report("mean", mean_luminance(mean), "radiance");
}

}  // namespace voxlume::bench
