#pragma once

#include <string>
#include <vector>

#include <voxlume/scene.hpp>

namespace voxlume::io::scene_file {

/// The text of a scene file that holds all of the scene, and names no other file.
std::string write_document(const Scene& scene, std::vector<std::string>& warnings);

}  // namespace voxlume::io::scene_file
