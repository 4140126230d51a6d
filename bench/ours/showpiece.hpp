/// The scenes that are measured with their materials and lights.
#pragma once

#include <string>

#include <voxlume/scene.hpp>

namespace voxlume::bench {

/// `name` is "material", "room", "town", "lamps" or "materials" followed by a count, or for Sponza the
/// corpus's folder.
Scene make_showpiece(const std::string& name);

}  // namespace voxlume::bench
