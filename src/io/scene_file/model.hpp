/// What a file holds, with the files that it places kept as references. A few small files can ask for
/// billions of objects, and so they are counted before any is made.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include <voxlume/scene.hpp>

namespace voxlume::io::scene_file {

struct Model;

struct Placement {
  const Model* model = nullptr;
  Transform transform{};
  Id<Material> material{};  ///< Takes the place of all the model's own.
  bool visible = true;
};

struct Model {
  std::filesystem::path file{};  ///< The same for each of its variants.
  std::vector<Object> objects{};
  std::vector<PointLight> lights{};
  std::vector<DirectionalLight> directional_lights{};
  std::vector<Placement> placements{};
  std::uint64_t placed_items = 0;  ///< The sum of `items()` over the placements.

  /// Counts the model itself, because expanding even an empty one takes time.
  [[nodiscard]] std::uint64_t items() const { return 1 + objects.size() + lights.size() + placed_items; }

  /// Throws `Error` past `limits::objects`.
  void place(const Placement& placement);
};

/// Adds the objects and lights of `model` and of all that it places.
void expand(const Model& model, Scene& scene);

}  // namespace voxlume::io::scene_file
