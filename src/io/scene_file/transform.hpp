#pragma once

#include <vector>

#include <voxlume/math.hpp>

#include "io/scene_file/json.hpp"

namespace voxlume::io::scene_file {

/// From an object's "matrix", or its "scale", "rotate" and "translate", which apply in that order.
Transform read_transform(const Json& object, bool may_be_flat = false);

/// `count` lengths, given one by one or as one number for all. Each is 1 without `json`.
std::vector<double> read_lengths(const Json* json, std::size_t count);

}  // namespace voxlume::io::scene_file
