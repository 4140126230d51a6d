#pragma once

#include <set>
#include <vector>

#include "accel/cluster_tree.hpp"
#include "render/upload/geometry.hpp"
#include "render/upload/voxels.hpp"

namespace voxlume::render {

/// What finding and weighing lamps reads. Each material is told how densely its lamps may be sampled.
struct LampInput {
  const Scene& scene;
  const Transform& to_render;
  const GeometryTables& geometry;
  const VoxelTables& voxels;
  MaterialTables& materials;
};

inline std::int32_t kind_of(const layout::Lamp& lamp) {
  return lamp.bits & ((1 << layout::lamp_material_shift) - 1);
}

/// Otherwise it has no area or no intensity.
bool gives_light(const layout::Lamp& lamp);

/// Lamps that come and go one by one, and the tree that chooses among them. Each keeps its place in `lamps`,
/// and a later one takes that when it has gone.
class LampPool {
 public:
  /// `finish` must follow these.
  std::int32_t add(const layout::Lamp& lamp);
  void remove(std::int32_t place);
  /// For a material that emits otherwise than it did.
  void weigh_again(std::int32_t material);
  /// Returns whether the lamps have changed.
  bool finish(const LampInput& input);

  [[nodiscard]] std::size_t count() const { return lamps.size() - free_places_.size(); }
  /// Luminous flux over pi, of all or of one.
  [[nodiscard]] double power() const { return power_; }
  [[nodiscard]] double power(std::int32_t place) const { return powers_[place]; }
  /// The radius of all lamps, weighted by their power.
  [[nodiscard]] double reach() const;

  accel::Pool<layout::Lamp> lamps;  ///< With no `chance`.
  accel::Pool<layout::LampNode> nodes;

 private:
  /// Of the clusters in the tree.
  struct Moments {
    double power = 0, squares = 0;
    Double3 centers;

    void add(const accel::Cluster& cluster, double sign);
  };

  void unweigh(std::int32_t place, double state);
  void count_area(const layout::Lamp& lamp, double sign);
  void start_tree(std::vector<std::int32_t>& places);

  /// In `powers_`.
  static constexpr double vacant = 0, unweighed = -1;

  std::vector<double> powers_;
  std::vector<std::int32_t> free_places_, unweighed_;
  bool changed_ = true;
  double power_ = 0;
  double unit_ = 0;  ///< The power that the tree calls 1.
  Moments moments_;
  accel::ClusterTree tree_;
  Groups by_material_;
  std::vector<double> areas_;  ///< Of each material's lamps.
  std::set<std::int32_t> new_areas_;
};

}  // namespace voxlume::render
