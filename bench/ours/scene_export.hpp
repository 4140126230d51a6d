#pragma once

#include <voxlume/scene.hpp>

#include "common/exchange.hpp"

namespace voxlume::bench {

/// Writes scene.json, and the arrays and pictures that it names, for `peers/exported.py` to read. Throws at
/// a kind of light, layer or mapping that the peers' scripts do not build.
void export_scene(const Scene& scene, const Path& folder);

}  // namespace voxlume::bench
