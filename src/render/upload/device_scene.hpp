#pragma once

#include <map>
#include <memory>
#include <set>

#include "device/device.hpp"
#include "render/upload/device_sky.hpp"
#include "render/upload/motions.hpp"
#include "render/upload/render_space.hpp"
#include "render/upload/scene_tables.hpp"

namespace voxlume::render {

/// A scene as flat arrays, in render space: near the origin, where floats are finest, with Y up.
class DeviceScene {
 public:
  /// Takes the place of the device's last scene. Throws `Error` if the scene is invalid.
  DeviceScene(const Scene& scene, UpAxis up, device::Device& device, bool compress_textures = false);

  /// What an update did.
  struct Changes {
    bool any = false;
    bool lights = false;      ///< What emits is not as it was.
    bool rebuilt = false;     ///< It is another scene, or render space has moved: nothing carries over.
    bool everywhere = false;  ///< Something has changed that is not within `places`, such as a material.
    /// In render space, around the voxels and objects that came, went or moved. At most `most_places`.
    std::vector<Bounds> places{};
    /// If it is rebuilt only because render space has moved: what was added to every point. What is named by
    /// an object and a cell still carries over.
    std::optional<Double3> shift{};

    static constexpr std::size_t most_places = 1024;
  };

  /// Catches up with `scene` for a new frame, and tells the view what has moved since the last. Throws
  /// `Error` if the scene is invalid; nothing else may then be used until an update has succeeded.
  Changes update(const Scene& scene, UpAxis up, bool compress_textures);

  /// The same between frames: what has changed and moved is kept for the next `update` to tell.
  void catch_up(const Scene& scene, UpAxis up, bool compress_textures);

  /// With no ground.
  [[nodiscard]] const layout::Scene& view() const { return view_; }
  [[nodiscard]] device::Device& device() const { return device_; }

  [[nodiscard]] const Transform& to_render() const { return space_.to_render; }
  /// In the scene's own space.
  [[nodiscard]] const Extents& extents() const { return tables_->extents; }
  [[nodiscard]] const GlassUse& glass() const { return tables_->glass.use(); }
  /// Keeps its last map, which is slow to make.
  [[nodiscard]] DeviceSky& sky() const { return sky_; }
  /// In render space.
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] const SceneTables& tables() const { return *tables_; }
  [[nodiscard]] const MaterialTables& materials() const { return tables_->materials; }
  [[nodiscard]] const GeometryTables& geometry() const { return tables_->geometry; }
  [[nodiscard]] const LampTables& lamps() const { return tables_->lamps; }
  [[nodiscard]] const VoxelTables& voxels() const { return tables_->voxels; }

 private:
  void follow(const Scene& scene, const SceneChanges& changes);
  void build(const Scene& scene, Extents boxes);
  void start_over(const Scene& scene, Extents boxes);
  void upload();
  void tell_place(const Bounds& place);
  void tell_places_of(std::span<const std::uint32_t> objects);
  void tell_motions(const Scene& scene);

  device::Device& device_;
  std::uint64_t revision_ = 0;
  UpAxis up_ = UpAxis::y;
  bool compress_textures_ = false;
  RenderSpace space_;
  Bounds bounds_;
  std::unique_ptr<SceneTables> tables_;  ///< Null after a failure that left them half written.
  std::size_t built_bytes_ = 0;          ///< Of the tables when they were new.
  mutable DeviceSky sky_;
  layout::Scene view_{};

  Changes untold_;
  std::map<std::uint32_t, SeenScene::Move> untold_moves_;  ///< By object.
  std::set<std::uint32_t> moving_;  ///< The objects that have moved since the tables were new.
  Motions instance_motions_, grid_motions_;
};

}  // namespace voxlume::render
