#pragma once

#include <memory>
#include <tuple>
#include <vector>

#include <voxlume/scene.hpp>

#include "accel/map_sampler.hpp"
#include "device/device.hpp"

namespace voxlume::render {

/// The light from beyond a scene: its map or sky, the sun, and its directional lights.
class DeviceSky {
 public:
  /// It takes the device's slots below this.
  static constexpr std::size_t slots = 4;

  explicit DeviceSky(device::Device& device) : device_(device) {}

  /// Takes the scene's directional lights, and returns whether they are other than they were.
  bool use_beams(const Scene& scene, const Transform& to_render);

  /// Valid until it is called with another map, haze or height of the sun. `camera` is in render space.
  layout::Sky under(const Environment& environment, const Sun& sun, const Camera& camera);

  /// Of the last call of `under`.
  [[nodiscard]] const accel::MapTables& map() const { return tables_; }
  /// Counts the maps that it has had.
  [[nodiscard]] int map_number() const { return map_number_; }
  [[nodiscard]] std::span<const layout::Beam> beams() const { return beam_table_; }
  [[nodiscard]] std::span<const DirectionalLight> directional_lights() const { return lights_; }

 private:
  void use_map(const std::shared_ptr<const Image>& map, double sun_elevation, double haze);

  device::Device& device_;
  std::vector<DirectionalLight> lights_;  ///< Those that are visible.
  std::vector<layout::Beam> beam_table_;
  Table<layout::AliasSlot> beam_slots_;
  layout::Sky beams_{};
  double beam_light_ = 0;  ///< The sum of the luminances of their irradiance.
  std::tuple<std::shared_ptr<const Image>, double, double> source_{nullptr, 0, -1};
  accel::MapTables tables_;
  layout::Map map_{};
  int map_number_ = 0;
};

}  // namespace voxlume::render
