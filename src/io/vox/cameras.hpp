#pragma once

#include <vector>

#include <voxlume/scene.hpp>

#include "io/vox/document.hpp"

namespace voxlume::io::vox {

/// The views that the artist stored, in the order of their slots.
std::vector<NamedCamera> cameras_of(const Document& document);

/// For an rCAM chunk. Nothing unless the camera is flat, and has an eye and a target.
std::optional<Dictionary> properties_of(const Camera& camera, const Transform& to_file);

}  // namespace voxlume::io::vox
