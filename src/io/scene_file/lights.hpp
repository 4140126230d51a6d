#pragma once

#include "io/scene_file/json.hpp"
#include "io/scene_file/model.hpp"

namespace voxlume::io::scene_file {

/// Adds an entry of `lights` to `model`.
void read_light(const Json& json, Model& model);

}  // namespace voxlume::io::scene_file
