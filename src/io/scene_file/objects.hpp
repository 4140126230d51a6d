#pragma once

#include <filesystem>

#include "io/scene_file/data.hpp"
#include "io/scene_file/json.hpp"
#include "io/scene_file/library.hpp"
#include "io/scene_file/materials.hpp"
#include "io/scene_file/model.hpp"

namespace voxlume::io::scene_file {

/// The shapes and files that the entries of `array` place.
Model read_objects(const Json& array, const std::filesystem::path& folder, Materials& materials, Data& data,
                   Library& library);

}  // namespace voxlume::io::scene_file
