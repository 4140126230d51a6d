#pragma once

#include <vector>

#include <voxlume/scene.hpp>

#include "io/vox/document.hpp"

namespace voxlume::io::vox {

/// The views that the artist stored, in the order of their slots.
std::vector<NamedCamera> cameras_of(const Document& document);

}  // namespace voxlume::io::vox
