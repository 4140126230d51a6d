#pragma once

#include "common/exchange.hpp"
#include "common/setting.hpp"
#include "peers/ospray.hpp"

namespace voxlume::bench {

/// The world reads `faces` in place.
OSPWorld make_world(Ospray& ospray, const Faces& faces, const Setting& setting);
OSPCamera make_camera(Ospray& ospray, const Setting::View& view);

}  // namespace voxlume::bench
