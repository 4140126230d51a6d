#pragma once

#include <vector>

#include "render/frame_setup.hpp"

namespace voxlume::render {

/// Sums up the light from beyond a scene as a few parallel lights and an ambient one.
class Daylight {
 public:
  /// `level` is the mean radiance of what the camera sees. Ambient light has no shadows, so where that is far
  /// darker than the sky it is dimmed to match, and where lamps make it brighter it is raised.
  layout::Daylight of(const DeviceSky& sky, const FrameSetup& setup, float level);

 private:
  /// Irradiance from one direction.
  struct Patch {
    Double3 toward, light;
  };

  void read_map(const accel::MapTables& map);

  int map_number_ = -1;
  const DeviceSky* read_from_ = nullptr;
  std::vector<Patch> patches_;  ///< Of the map, before it is turned.
  Patch peak_;                  ///< What stands out in it, as a sun does.
};

}  // namespace voxlume::render
