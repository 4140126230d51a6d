#pragma once

#include <voxlume/scene.hpp>

namespace voxlume::bench {

/// A thousand balls on a floor, under small round lamps. With any multiple of ten materials, each ball is of
/// the same one of ten kinds. With one, all are diffuse.
Scene crowd(int material_count, int lamp_count);

}  // namespace voxlume::bench
