#pragma once

#include <optional>

#include "render/upload/materials.hpp"

namespace voxlume::render {

/// What a mesh or sphere object is to become, whether it is then merged into the world or instanced.
struct Recipe {
  const Mesh* mesh = nullptr;  ///< Null for an exact sphere.
  Id<Mesh> id{};               ///< None for the mesh that stands in for a sphere.
  Transform transform{};       ///< To render space; a sphere is of radius 1 before it.
  std::int32_t material = 0;
  std::int32_t bits = 0;  ///< Of its triangles, without the material.
  bool solid = false, lamp = false;
  bool plain = false;  ///< A sphere that its centre and radius say all about.
};

/// Nothing for a grid, and for what no ray can hit.
std::optional<Recipe> recipe_of(const Scene& scene, const Object& object, const Transform& to_render,
                                const MaterialTables& materials);

}  // namespace voxlume::render
