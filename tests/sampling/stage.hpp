/// A scene as the renderer uploads it, whose samplers can be run one at a time.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <voxlume/scene.hpp>

#include "sampling/probe.hpp"
#include "support/effort.hpp"

namespace voxlume::testing {

inline constexpr int sample_count = affordable(1 << 20);

inline Double3 vector_of(layout::Triple a) { return {a.x, a.y, a.z}; }
inline layout::Triple triple_of(Double3 a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
}

/// About +Z.
Double3 direction_at(double cosine, double azimuth_degrees = 0);

/// The largest difference, over the larger of `least` and the largest part of `b`. Infinite for NaN.
double relative_error(Double3 a, Double3 b, double least = 1e-30);

/// The same independent random numbers every time.
std::vector<Item> random_items(int count);

class Stage {
 public:
  /// The scene must lie about the origin. Its materials are the setup's.
  explicit Stage(const Scene& scene);
  /// With each of these on a ball.
  explicit Stage(const std::vector<Material>& materials);

  /// Catches up with edits of its scene, as a renderer does between frames.
  void follow(const Scene& scene);

  [[nodiscard]] std::vector<Item> run(Subject subject, std::vector<Item> items) const;
  /// Hands on `sample_count` independent samples, a batch at a time.
  void draw(Subject subject, const std::function<void(const std::vector<Item>&)>& take) const;
  /// The mean weight over evenly spread samples.
  [[nodiscard]] Double3 mean_weight(Subject subject, int count) const;

  Setup setup;
  std::size_t target;  ///< Among `targets()`; at first the fastest of the CPU's.
  /// Puts a fault into every answer, for a test to catch.
  std::function<void(Item&)> spoil;

 private:
  struct Upload;
  std::shared_ptr<Upload> upload_;
};

}  // namespace voxlume::testing
