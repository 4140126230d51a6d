#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string_view>

#include <voxlume/scene.hpp>

#include "io/gltf/nodes.hpp"
#include "io/gltf/primitive.hpp"

namespace voxlume::io::gltf {

/// Adds to a scene the names of a file's variants, and the materials that its placed nodes show.
class Materials {
 public:
  struct Entry {
    Id<Material> id{};
    Needs needs{};
  };

  /// If the file has no such `variant`, each primitive keeps its own material.
  Materials(Document& document, std::span<const PlacedNode> placed, std::string_view variant, Scene& scene);

  /// Of a primitive that has triangles.
  [[nodiscard]] const Entry& of(const Value& primitive) const { return entries_.at(index_of(primitive)); }

 private:
  /// Nothing for a primitive that names no material.
  using Index = std::optional<std::size_t>;

  [[nodiscard]] Index index_of(const Value& primitive) const;
  void list_used(const Value& meshes, std::span<const PlacedNode> placed);

  Value sources_;
  std::optional<std::size_t> variant_;
  std::map<Index, Entry> entries_;
};

}  // namespace voxlume::io::gltf
