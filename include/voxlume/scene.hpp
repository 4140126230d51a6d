#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <voxlume/error.hpp>
#include <voxlume/id.hpp>
#include <voxlume/image.hpp>
#include <voxlume/material.hpp>
#include <voxlume/mesh.hpp>
#include <voxlume/settings.hpp>
#include <voxlume/voxels.hpp>

namespace voxlume {

/// An exact sphere about the origin.
struct Sphere {
  double radius = 1;
};

using Shape = std::variant<Id<Mesh>, Id<VoxelGrid>, Sphere>;

/// A shape in its place. Many objects may share one mesh or grid.
struct Object {
  Shape shape{};
  Id<Material> material{};  ///< Without one, the default `Material`.
  Transform transform{};
};

struct PointLight {
  Double3 position{};
  Color intensity{1, 1, 1};  ///< Radiant intensity: irradiance times squared distance.
  /// With a direction it is a spot: full up to the inner angle from there, and dark beyond the outer.
  std::optional<Double3> direction{};
  float inner_degrees = 0, outer_degrees = 45;
};

/// Parallel light from far away. A scene that has one gets no sun unless `Sun::irradiance` or `hour` is set.
struct DirectionalLight {
  Double3 direction{0, -1, 0};  ///< In which it shines.
  Color irradiance{1, 1, 1};    ///< On a surface that faces it.
};

/// A camera that came with a file.
struct NamedCamera {
  std::string name{};
  Camera camera{};
};

struct SceneSummary {
  std::uint64_t voxels = 0, triangles = 0, spheres = 0;  ///< With instances expanded.
  Bounds bounds{};
};

/// What there is to see: lists of `Bitmap`, `Material`, `Mesh`, `VoxelGrid`, `Object`, `PointLight` and
/// `DirectionalLight`. Any number of threads may read a scene while none changes it.
class Scene {
 public:
  /// The settings that the scene's file asks for.
  Settings settings;
  /// Unless `settings.camera` has an eye, the first of these is used if it sees anything.
  std::vector<NamedCamera> cameras;
  /// The names that `LoadOptions::variant` can take for its file.
  std::vector<std::string> variants;
  /// Which axis is up in most files of its format.
  UpAxis usual_up = UpAxis::y;
  /// What loading passed over, a sentence each.
  std::vector<std::string> warnings;
  /// Every file that loading read, so that output can avoid replacing one.
  std::vector<std::filesystem::path> sources;

  template <class T>
  Id<T> add(T item) {
    list<T>().push_back(std::move(item));
    return {static_cast<std::uint32_t>(all<T>().size() - 1)};
  }

  template <class T>
  [[nodiscard]] std::span<const T> all() const {
    return std::get<std::vector<T>>(lists_);
  }

  template <class T>
  [[nodiscard]] const T& get(Id<T> id) const {
    return all<T>()[checked(id)];
  }

  /// Do not keep the reference across `add` or a render: a renderer learns of a change by this call.
  template <class T>
  T& edit(Id<T> id) {
    return list<T>()[checked(id)];
  }

  /// Takes over the bitmaps, materials, meshes, grids, warnings and sources of `other`, and returns its
  /// objects for the caller to place, as often as it likes.
  std::vector<Object> import(Scene other);

  /// The axis that points to the sky under these settings: Y or Z.
  [[nodiscard]] UpAxis up_axis(const Settings& with) const;

  /// Of a valid scene.
  [[nodiscard]] SceneSummary summary() const;

  /// Throws `Error` at an index out of range, a position that is not finite, and the like.
  void validate() const;

  /// Scenes with the same revision have the same lists.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

 private:
  static std::uint64_t next_revision();

  template <class T>
  std::vector<T>& list() {
    revision_ = next_revision();
    return std::get<std::vector<T>>(lists_);
  }

  template <class T>
  [[nodiscard]] std::uint32_t checked(Id<T> id) const {
    if (id.index >= all<T>().size()) throw Error("an id names nothing in this scene");
    return id.index;
  }

  std::tuple<std::vector<Bitmap>, std::vector<Material>, std::vector<Mesh>, std::vector<VoxelGrid>,
             std::vector<Object>, std::vector<PointLight>, std::vector<DirectionalLight>>
      lists_;
  std::uint64_t revision_ = 0;
};

}  // namespace voxlume
