#pragma once

#include "device/device.hpp"
#include "render/upload/device_sky.hpp"
#include "scene/extents.hpp"

namespace voxlume::render {

/// What the materials in use call for. A palette often has glass that no voxel is made of.
struct GlassUse {
  bool any = false, solid = false;
  bool faceless = false;  ///< Some may have surfaces that do not bend light: clouds, and outranked solids.
  bool murky = false;     ///< Some absorbs or scatters inside.
};

/// A scene as flat arrays, in render space: near the origin, where floats are finest, with Y up.
class DeviceScene {
 public:
  /// Takes the place of the device's last scene. Throws `Error` if the scene is invalid.
  DeviceScene(const Scene& scene, UpAxis up, device::Device& device, bool compress_textures = false);

  [[nodiscard]] bool is_current(const Scene& scene, UpAxis up, bool compress_textures) const {
    return scene.revision() == revision_ && up == up_ && compress_textures == compress_textures_;
  }

  /// What an update did.
  struct Changes {
    bool any = false;
    bool lights = false;   ///< What emits is not as it was.
    bool rebuilt = false;  ///< It is another scene, or render space has moved: nothing carries over.
  };

  /// Catches up with `scene`. Throws `Error` if that is invalid.
  Changes update(const Scene& scene, UpAxis up, bool compress_textures);

  /// With no ground.
  [[nodiscard]] const layout::Scene& view() const { return view_; }
  [[nodiscard]] device::Device& device() const { return device_; }

  [[nodiscard]] const Transform& to_render() const { return to_render_; }
  /// In the scene's own space.
  [[nodiscard]] const Extents& extents() const { return extents_; }
  [[nodiscard]] const GlassUse& glass() const { return glass_; }
  /// Keeps its last map, which is slow to make.
  [[nodiscard]] DeviceSky& sky() const { return sky_; }
  /// In render space.
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] const MaterialTables& materials() const { return materials_; }
  [[nodiscard]] const GeometryTables& geometry() const { return geometry_; }
  [[nodiscard]] const LampTables& lamps() const { return lamps_; }
  [[nodiscard]] const VoxelTables& voxels() const { return voxels_; }

 private:
  [[nodiscard]] layout::Scene upload() const;

  device::Device& device_;
  std::uint64_t revision_;
  UpAxis up_;
  bool compress_textures_;
  Extents extents_;
  Transform to_render_;
  Bounds bounds_;
  MaterialTables materials_;
  GeometryTables geometry_;
  VoxelTables voxels_;
  LampTables lamps_;
  GlassUse glass_;
  mutable DeviceSky sky_;
  layout::Scene view_;
};

}  // namespace voxlume::render
