#pragma once

#include <memory>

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

  /// What an update did.
  struct Changes {
    bool any = false;
    bool lights = false;   ///< What emits is not as it was.
    bool rebuilt = false;  ///< It is another scene, or render space has moved: nothing carries over.
  };

  /// Catches up with `scene`. Throws `Error` if that is invalid.
  Changes update(const Scene& scene, UpAxis up, bool compress_textures);

  /// The same between frames: what has changed and moved is kept for the next `update` to tell.
  void catch_up(const Scene& scene, UpAxis up, bool compress_textures);

  /// With no ground.
  [[nodiscard]] const layout::Scene& view() const { return view_; }
  [[nodiscard]] device::Device& device() const { return device_; }

  [[nodiscard]] const Transform& to_render() const { return to_render_; }
  /// In the scene's own space.
  [[nodiscard]] const Extents& extents() const { return tables_->extents; }
  [[nodiscard]] const GlassUse& glass() const { return glass_; }
  /// Keeps its last map, which is slow to make.
  [[nodiscard]] DeviceSky& sky() const { return *sky_; }
  /// In render space.
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] const MaterialTables& materials() const { return tables_->materials; }
  [[nodiscard]] const GeometryTables& geometry() const { return tables_->geometry; }
  [[nodiscard]] const LampTables& lamps() const { return tables_->lamps; }
  [[nodiscard]] const VoxelTables& voxels() const { return tables_->voxels; }

 private:
  struct Tables {
    Tables(const Scene& scene, Extents boxes, const Transform& to_render, layout::BvhFormat format,
           bool compress_textures);

    Extents extents;
    MaterialTables materials;
    GeometryTables geometry;
    VoxelTables voxels;
    LampTables lamps;
  };

  [[nodiscard]] layout::Scene upload() const;

  device::Device& device_;
  std::uint64_t revision_ = 0;
  UpAxis up_ = UpAxis::y;
  bool compress_textures_ = false;
  Transform to_render_;
  Bounds bounds_;
  std::unique_ptr<Tables> tables_;
  GlassUse glass_;
  std::unique_ptr<DeviceSky> sky_;
  layout::Scene view_{};
  Changes untold_;
};

}  // namespace voxlume::render
