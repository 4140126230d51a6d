#pragma once

#include "layout/heat.hpp"
#include "render/still.hpp"

namespace voxlume::render {

/// Of the ray through the centre of each pixel.
Raster<layout::RayCost> measure_costs(const DeviceScene& built, const Settings& settings,
                                      const Camera& camera);

/// Colours each pixel by the cost of its ray, and adds the counts.
void draw_heat_map(const Still& still, Frame& frame);

}  // namespace voxlume::render
