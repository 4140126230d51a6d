#pragma once

#include <voxlume/math.hpp>

#include "io/scene_file/json.hpp"

namespace voxlume::io::scene_file {

/// From an object's "matrix", or its "scale", "rotate" and "translate", which apply in that order.
Transform read_transform(const Json& object);

}  // namespace voxlume::io::scene_file
