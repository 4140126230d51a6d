#pragma once

#include <array>
#include <vector>

#include <voxlume/math.hpp>

#include "render/upload/device_scene.hpp"

namespace voxlume::render {

/// Rays in render space, and their answers.
class RayQuery {
 public:
  void add(Float3 origin, Float3 direction, float t_max = std::numeric_limits<float>::infinity());

  /// Returns the seconds that traversal took. A query for any hit answers only `hit`.
  double run(const DeviceScene& scene, layout::Query query, bool coherent);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Float3 origin(std::size_t i) const {
    return {columns_[0][i], columns_[1][i], columns_[2][i]};
  }
  [[nodiscard]] Float3 direction(std::size_t i) const {
    return {columns_[3][i], columns_[4][i], columns_[5][i]};
  }
  [[nodiscard]] bool hit(std::size_t i) const { return source[i] != layout::hit_nothing; }

  /// See `layout/rays.hpp`.
  std::vector<float> t;
  std::vector<std::int32_t> source, primitive;

 private:
  std::array<std::vector<float>, 7> columns_;
  std::size_t size_ = 0;
};

}  // namespace voxlume::render
