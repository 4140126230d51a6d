#include "render/upload/recipe.hpp"

#include <algorithm>

#include "render/convert.hpp"
#include "render/upload/mesh_copy.hpp"

namespace voxlume::render {
namespace {

/// Stands in for a sphere that has cut-outs, or that emits and is not plain: a lamp's sphere is only round.
const Mesh& stand_in_sphere() {
  static const Mesh mesh = sphere_mesh();
  return mesh;
}

bool keeps_spheres_round(const Transform& t) {
  const double size = dot(t.x, t.x);
  return std::max({std::abs(dot(t.y, t.y) - size), std::abs(dot(t.z, t.z) - size), std::abs(dot(t.x, t.y)),
                   std::abs(dot(t.y, t.z)), std::abs(dot(t.z, t.x))}) <= 1e-6 * size;
}

}  // namespace

std::optional<Recipe> recipe_of(const Scene& scene, const Object& object, const Transform& to_render,
                                const MaterialTables& materials) {
  if (!object.visible || std::holds_alternative<Id<VoxelGrid>>(object.shape)) return std::nullopt;
  const std::int32_t material = materials.index_of(object.material);
  if (materials.materials[material].cover.opacity == 0) return std::nullopt;
  Recipe recipe{.transform = to_render * object.transform,
                .material = material,
                .solid = materials.has(material, layout::material_solid),
                .lamp = materials.glows[material].mean_luminance > 0};
  if (const auto* sphere = std::get_if<Sphere>(&object.shape)) {
    if (!is_invertible(recipe.transform)) return std::nullopt;
    const Transform& t = recipe.transform =
        recipe.transform * Transform::scale(Double3{1, 1, 1} * sphere->radius);
    const bool upright = t.x.x > 0 && t.x.x == t.y.y && t.y.y == t.z.z && t.x.x == length(t.x);
    const bool painted = materials.has(material, layout::material_textured | layout::material_oriented);
    recipe.plain = keeps_spheres_round(t) && (!painted || (upright && !recipe.lamp));
    if (!materials.has(material, layout::material_cutout) && (recipe.plain || !recipe.lamp)) return recipe;
    recipe.mesh = &stand_in_sphere();
  } else {
    recipe.id = std::get<Id<Mesh>>(object.shape);
    recipe.mesh = &scene.get(recipe.id);
  }
  if (recipe.mesh->triangles.empty()) return std::nullopt;
  recipe.bits = triangle_bits(*recipe.mesh, materials.materials[material].base.bits);
  return recipe;
}

}  // namespace voxlume::render
