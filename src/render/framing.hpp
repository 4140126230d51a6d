/// Supplies the camera that a scene lacks.
#pragma once

#include "render/upload/device_scene.hpp"

namespace voxlume::render {

/// The camera that the settings come to, in render space, with an eye and a target.
Camera choose_camera(const Scene& scene, const Settings& settings, const DeviceScene& built);

/// A target that the settings do not give is likely to be inside the model, so this focuses a lens on the
/// surfaces in the middle of the picture instead.
Camera focused(Camera camera, const Settings& settings, const DeviceScene& built);

/// Whether a point in render space is in an opaque voxel.
bool is_buried(const Scene& scene, const DeviceScene& built, Double3 point);

}  // namespace voxlume::render
