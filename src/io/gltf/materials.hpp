#pragma once

#include <cstddef>
#include <map>
#include <set>

#include <voxlume/scene.hpp>

#include "io/gltf/textures.hpp"

namespace voxlume::io::gltf {

/// Turns a file's materials into a scene's.
class Materials {
 public:
  /// Stands for the material of a primitive that names none.
  static constexpr std::size_t standard = ~std::size_t{0};

  /// Converts those in `used`, with one warning that lists all that they are drawn without.
  Materials(Document& document, const std::set<std::size_t>& used, Scene& scene);

  /// For an object that is placed by `transform`: larger glass absorbs more.
  Id<Material> get(std::size_t index, const Transform& transform);
  [[nodiscard]] std::size_t uv_set(std::size_t index) const { return entries_.at(index).uv_set; }

 private:
  struct Entry {
    Material material{};
    std::size_t uv_set = 0;
    Color transmittance{1, 1, 1};  ///< Through the stated thickness, at a scale of 1.
    std::map<double, Id<Material>> by_scale{};
  };

  Scene& scene_;
  std::map<std::size_t, Entry> entries_;
};

}  // namespace voxlume::io::gltf
