#pragma once

#include <voxlume/scene.hpp>

namespace voxlume::bench {

/// 16x16 blocks of houses at night, in one grid of diffuse voxels. 10,000 voxels glow: a lantern on each
/// corner of each block, and the rest in windows.
Scene town();

}  // namespace voxlume::bench
