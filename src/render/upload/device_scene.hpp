#pragma once

#include "device/device.hpp"
#include "render/upload/lamps.hpp"
#include "scene/extents.hpp"

namespace voxlume::render {

/// A scene as flat arrays, in render space: near the origin, where floats are finest, with Y up.
class DeviceScene {
 public:
  /// Takes the place of the device's last scene. Throws `Error` if the scene is invalid.
  DeviceScene(const Scene& scene, UpAxis up, device::Device& device);

  [[nodiscard]] bool is_current(const Scene& scene, UpAxis up) const {
    return scene.revision() == revision_ && up == up_;
  }

  /// With no ground.
  [[nodiscard]] const layout::Scene& view() const { return view_; }
  [[nodiscard]] device::Device& device() const { return device_; }

  [[nodiscard]] const Transform& to_render() const { return to_render_; }
  /// In the scene's own space.
  [[nodiscard]] const Extents& extents() const { return extents_; }
  [[nodiscard]] bool has_glass() const { return has_glass_; }
  /// In render space.
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] const MaterialTables& materials() const { return materials_; }
  [[nodiscard]] const GeometryTables& geometry() const { return geometry_; }
  [[nodiscard]] const VoxelTables& voxels() const { return voxels_; }

 private:
  [[nodiscard]] layout::Scene upload() const;

  device::Device& device_;
  std::uint64_t revision_;
  UpAxis up_;
  Extents extents_;
  Transform to_render_;
  Bounds bounds_;
  MaterialTables materials_;
  GeometryTables geometry_;
  VoxelTables voxels_;
  LampTables lamps_;
  bool has_glass_;
  layout::Scene view_;
};

}  // namespace voxlume::render
