#pragma once

#include <string>

#include <voxlume/files.hpp>

#include "samples/samples.hpp"

namespace voxlume::app {

/// A bare word, with no folder and no extension, names a built-in scene.
bool is_built_in(const std::string& name);

bool is_scene_file(const std::string& name);

samples::AnimatedScene open_scene(const std::string& name, const LoadOptions& options = {},
                                  const samples::Options& built_in = {});

/// Whether there is a triangle, a voxel or a sphere.
bool has_geometry(const Scene& scene);

}  // namespace voxlume::app
