/// How far a picture is from the converged one.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "common/exchange.hpp"
#include "common/program.hpp"

namespace voxlume::bench {

/// One channel of a grey picture, or all three of another, in rows from the top.
using Picture = std::vector<float>;

/// Of each picture whose time and error are reported.
inline constexpr int judged_spp = 16;

inline double mean(const Picture& picture) {
  return std::accumulate(picture.begin(), picture.end(), 0.0) / picture.size();
}

/// The worst one in `count` are taken as the worst of the rest, so that a few cannot decide.
inline double capped_mean(Picture errors, int count) {
  const auto cut = errors.end() - 1 - std::ssize(errors) / count;
  std::ranges::nth_element(errors, cut);
  std::fill(cut + 1, errors.end(), *cut);
  return mean(errors);
}

/// Two long renders, independent of each other and of any picture that they judge.
struct Reference {
  Picture a, b;

  void write(const Path& folder) const {
    write_array(folder / "reference_a", a);
    write_array(folder / "reference_b", b);
  }
  static bool exists(const Path& folder) { return std::filesystem::exists(folder / "reference_b"); }
  static Reference read(const Path& folder) {
    return {read_array<float>(folder / "reference_a"), read_array<float>(folder / "reference_b")};
  }

  [[nodiscard]] double mean() const { return (bench::mean(a) + bench::mean(b)) / 2; }

  /// Relative mean squared error. The halves' own noise drops out of the mean of (x - a)(x - b). A floor of a
  /// tenth of the mean radiance keeps black pixels from counting for everything.
  [[nodiscard]] double error(const Picture& picture) const {
    Picture pooled(a.size());
    std::ranges::transform(a, b, pooled.begin(), [](float p, float q) { return (p + q) / 2; });
    return bench::mean(errors(picture, pooled));
  }

  /// Of each value, relative to a cleaner picture. Noise in that divisor would add to a small error.
  [[nodiscard]] Picture errors(Picture picture, const Picture& clean) const {
    const double floor = 0.1 * mean();
    for (std::size_t i = 0; i < picture.size(); ++i) {
      const double x = picture[i], converged = clean[i];
      picture[i] = static_cast<float>((x - a[i]) * (x - b[i]) / (converged * converged + floor * floor));
    }
    return picture;
  }
};

/// Error falls as 1 / time, so their product is the time to a given error.
inline void report_paths(double seconds, double error, std::size_t pixels, const std::string& mode) {
  report("speed", pixels * judged_spp / seconds / 1e6, "Msamples/s");
  report("error", error, "relative MSE at " + std::to_string(judged_spp) + " spp");
  report("cost", seconds * error / 0.01, "s to a relative MSE of 0.01" + mode);
}

}  // namespace voxlume::bench
