#pragma once

#include <filesystem>

#include <voxlume/scene.hpp>

#include "io/scene_file/json.hpp"
#include "io/scene_file/library.hpp"
#include "io/scene_file/materials.hpp"

namespace voxlume::io::scene_file {

/// The grid of an object of the type "voxels", with the transform that gives it the size of its shapes.
Object read_shapes(const Json& json, Id<Material> material, const std::filesystem::path& folder,
                   Materials& materials, Library& library);

}  // namespace voxlume::io::scene_file
