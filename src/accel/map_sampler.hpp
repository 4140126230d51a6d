#pragma once

#include <span>

#include <voxlume/image.hpp>

#include "base/memory.hpp"
#include "layout/lights.hpp"

namespace voxlume::accel {

/// An environment map, ready to be read and sampled.
struct MapTables {
  MapTables() = default;
  /// Radiance that is negative or not a number becomes 0.
  MapTables(const Image& image, bool to_be_sampled);

  int width = 0, height = 0, levels = 0;
  Table<layout::MapTexel> texels;
  Table<layout::MapSplit> splits;
  /// The integral over all directions of the luminance that is sampled; 0 for a map too even to be worth it.
  double sampled_light = 0;
  Double3 white_floor;  ///< Its radiance under the map.
};

}  // namespace voxlume::accel
