#pragma once

#include <memory>
#include <tuple>

#include "accel/map_sampler.hpp"
#include "device/device.hpp"
#include "render/upload/lamps.hpp"

namespace voxlume::render {

/// The light from beyond a scene: its map or sky, the sun, and its directional lights.
class DeviceSky {
 public:
  /// It takes the device's slots below this.
  static constexpr std::size_t slots = 4;

  DeviceSky(const LampTables& lamps, device::Device& device);

  /// Valid until it is called with another map, haze or height of the sun. `camera` is in render space.
  layout::Sky under(const Environment& environment, const Sun& sun, const Camera& camera);

 private:
  void use_map(const std::shared_ptr<const Image>& map, double sun_elevation, double haze);

  device::Device& device_;
  layout::Sky beams_{};
  double beam_light_;
  std::tuple<std::shared_ptr<const Image>, double, double> source_{nullptr, 0, -1};
  accel::MapTables tables_;
  layout::Map map_{};
};

}  // namespace voxlume::render
