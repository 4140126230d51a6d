#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <voxlume/error.hpp>
#include <voxlume/id.hpp>
#include <voxlume/image.hpp>
#include <voxlume/journal.hpp>
#include <voxlume/material.hpp>
#include <voxlume/mesh.hpp>
#include <voxlume/settings.hpp>
#include <voxlume/voxels.hpp>

namespace voxlume {

/// An exact sphere about the origin.
struct Sphere {
  double radius = 1;

  bool operator==(const Sphere&) const = default;
};

using Shape = std::variant<Id<Mesh>, Id<VoxelGrid>, Sphere>;

/// A shape in its place. Many objects may share one mesh or grid.
struct Object {
  Shape shape{};
  Id<Material> material{};  ///< Without one, the default `Material`.
  Transform transform{};
  bool visible = true;  ///< Otherwise it is as if it were not there.

  bool operator==(const Object&) const = default;
};

struct PointLight {
  Double3 position{};
  Color intensity{1, 1, 1};  ///< Radiant intensity: irradiance times squared distance.
  /// With a direction it is a spot: full up to the inner angle from there, and dark beyond the outer.
  std::optional<Double3> direction{};
  float inner_degrees = 0, outer_degrees = 45;
  bool visible = true;  ///< Otherwise it is off.

  bool operator==(const PointLight&) const = default;
};

/// Parallel light from far away. A scene that has one gets no sun unless `Sun::irradiance` or `hour` is set.
struct DirectionalLight {
  Double3 direction{0, -1, 0};  ///< In which it shines.
  Color irradiance{1, 1, 1};    ///< On a surface that faces it.
  bool visible = true;          ///< Otherwise it is as if it were not there.

  bool operator==(const DirectionalLight&) const = default;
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

/// For each list of a scene, some of its indices in rising order.
struct SceneChanges {
  template <class T>
  static constexpr auto list_of =
      static_cast<std::uint32_t>(std::variant<Id<Bitmap>, Id<Material>, Id<Mesh>, Id<VoxelGrid>, Id<Object>,
                                              Id<PointLight>, Id<DirectionalLight>>(Id<T>{})
                                     .index());

  template <class T>
  [[nodiscard]] const std::vector<std::uint32_t>& of() const {
    return lists[list_of<T>];
  }
  template <class T>
  std::vector<std::uint32_t>& of() {
    return lists[list_of<T>];
  }

  std::array<std::vector<std::uint32_t>, 7> lists;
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

  /// Takes the place of something that was removed, if there is one.
  template <class T>
  Id<T> add(T item) {
    auto& [items, generations, vacant] = list<T>();
    auto index = static_cast<std::uint32_t>(items.size());
    if (vacant.empty()) {
      items.push_back(std::move(item));
      generations.push_back(0);
    } else {
      index = vacant.back();
      vacant.pop_back();
      items[index] = std::move(item);
      ++generations[index];
    }
    note<T>(index);
    return {index, generations[index]};
  }

  /// From now on `id` is stale, and its use throws `Error`. So does a render, while anything else holds it.
  template <class T>
  void remove(Id<T> id) {
    T& item = edit(id) = T{};
    if constexpr (requires { item.visible; }) item.visible = false;
    ++list<T>().generations[id.index];
    list<T>().vacant.push_back(id.index);
  }

  template <class T>
  [[nodiscard]] bool contains(Id<T> id) const {
    return id && id_at<T>(id.index) == id;
  }

  /// By `Id::index`. Where something was removed there is a default `T`, which is not visible.
  template <class T>
  [[nodiscard]] std::span<const T> all() const {
    return std::get<List<T>>(lists_).items;
  }

  /// The id of `all<T>()[index]`, which names nothing where something was removed.
  template <class T>
  [[nodiscard]] Id<T> id_at(std::size_t index) const {
    const auto& generations = std::get<List<T>>(lists_).generations;
    if (index >= generations.size() || generations[index] % 2 != 0) return {};
    return {static_cast<std::uint32_t>(index), generations[index]};
  }

  template <class T>
  [[nodiscard]] const T& get(Id<T> id) const {
    return all<T>()[checked(id)];
  }

  /// Do not keep the reference across `add` or a render: a renderer learns of a change by this call.
  template <class T>
  T& edit(Id<T> id) {
    note<T>(checked(id));
    return list<T>().items[id.index];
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
  [[nodiscard]] std::uint64_t revision() const { return journal_.revision(); }

  /// What was added, edited or removed after a revision. Nothing if that is long past, or another scene's.
  [[nodiscard]] std::optional<SceneChanges> changes_since(std::uint64_t then) const;

 private:
  template <class T>
  struct List {
    std::vector<T> items;
    std::vector<std::uint32_t> generations;  ///< Odd where something was removed.
    std::vector<std::uint32_t> vacant;
  };

  template <class T>
  List<T>& list() {
    return std::get<List<T>>(lists_);
  }

  /// Enough is remembered for a frame in which every object changes.
  template <class T>
  void note(std::uint32_t index) {
    journal_.note({SceneChanges::list_of<T>, index}, 8192 + 2 * all<Object>().size());
  }

  template <class T>
  [[nodiscard]] std::uint32_t checked(Id<T> id) const {
    if (id.index >= all<T>().size()) throw Error("an id names nothing in this scene");
    if (!contains(id)) throw Error("an id is stale: what it named was removed from this scene");
    return id.index;
  }

  std::tuple<List<Bitmap>, List<Material>, List<Mesh>, List<VoxelGrid>, List<Object>, List<PointLight>,
             List<DirectionalLight>>
      lists_;
  Journal<std::pair<std::uint32_t, std::uint32_t>> journal_;  ///< Of lists and indices.
};

}  // namespace voxlume
