#include "scene/validate.hpp"

#include <algorithm>
#include <string_view>

#include <voxlume/parameters.hpp>

#include "base/fail.hpp"
#include "scene/limits.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume {
namespace {

/// False for NaN too.
bool in_range(Double3 p) {
  return std::abs(p.x) <= limits::coordinate && std::abs(p.y) <= limits::coordinate &&
         std::abs(p.z) <= limits::coordinate;
}

template <class T>
void check_held(const Scene& scene, Id<T> id, std::string_view noun) {
  if (id.index < scene.all<T>().size() && !scene.contains(id))
    fail("it uses {} {}, which was removed", noun, id.index);
  std::ignore = scene.get(id);
}

template <class T>
void check_optional(const Scene& scene, Id<T> id, std::string_view noun) {
  if (id) check_held(scene, id, noun);
}

void check(const Scene& /*scene*/, const Bitmap& bitmap) {
  if (std::min(bitmap.width, bitmap.height) < 1 ||
      std::max(bitmap.width, bitmap.height) > limits::texture_side) {
    fail("its sides must be 1 to {} pixels", limits::texture_side);
  }
  if (bitmap.pixels.size() != static_cast<std::size_t>(bitmap.width) * bitmap.height) {
    fail("its pixels do not match its size");
  }
}

void check_links(const Scene& scene, const Material& material) {
  Material::each_texture(material,
                         [&](const Texture& texture) { check_optional(scene, texture.bitmap, "bitmap"); });
  for (const Layer& layer : material.layers) {
    check_optional(scene, layer.material, "material");
    if (layer.material && !scene.get(layer.material).layers.empty()) fail("a layer may not have layers");
  }
}

void check_links(const Scene& scene, const VoxelGrid& grid) {
  for (const BlockType& type : grid.block_types) check_optional(scene, type.material, "material");
}

void check(const Scene& scene, const Material& material) {
  validate(material);
  Material::each_texture(material, [&](const Texture& texture) {
    for (const float factor : {texture.low, texture.high}) {
      if (!(factor >= 0 && factor <= 1e6f)) fail("a texture's low and high must be 0 to 1e6, not {}", factor);
    }
  });
  for (const auto& [name, texture] : material.textures) {
    if (!std::ranges::contains(textured_parameters(), name))
      fail("{}", unknown_name("textured parameter", name, textured_parameters()));
  }
  if (material.layers.size() > Material::most_layers)
    fail("it has {} layers, and may have at most {}", material.layers.size(), Material::most_layers);
  for (const Layer& layer : material.layers) {
    if (!(layer.weight >= 0 && layer.weight <= 1e6f))
      fail("a layer's weight must be 0 to 1e6, not {}", layer.weight);
  }
  check_links(scene, material);
}

void check(const Scene& /*scene*/, const Mesh& mesh) {
  const std::size_t count = mesh.positions.size();
  for (const std::size_t size : {mesh.normals.size(), mesh.uvs.size(), mesh.colors.size(), mesh.alphas.size(),
                                 mesh.second_uvs.size(), mesh.tangents.size()}) {
    if (size != 0 && size != count) fail("an attribute has {} entries for {} positions", size, count);
  }
  for (const auto& triangle : mesh.triangles) {
    const std::uint32_t highest = std::ranges::max(triangle);
    if (highest >= count) fail("a triangle uses vertex {} of {}", highest, count);
  }
  if (!std::ranges::all_of(mesh.positions, [](Float3 p) { return in_range(Double3(p)); })) {
    fail("a position is not a number within {:g} of the origin", limits::coordinate);
  }
}

void check_types(const VoxelChunk& chunk, std::size_t types) {
  for (const std::uint32_t bits : chunk.kinds()) {
    if (bits != Voxel::color_flag && bits > types) fail("it has no block type {}", bits - 1);
  }
}

void check(const Scene& scene, const VoxelGrid& grid, std::uint64_t valid) {
  check_links(scene, grid);
  if (const auto edited = grid.journal().since(valid)) {
    for (const auto& key : *edited) {
      if (grid.chunks().contains(key)) check_types(*grid.chunks().at(key), grid.block_types.size());
    }
  } else {
    for (const auto& [key, chunk] : grid.chunks()) check_types(*chunk, grid.block_types.size());
  }
  const Double3 span = grid.bounds().size() / VoxelChunk::side;
  if (!grid.chunks().empty() &&
      std::ceil(span.x) * std::ceil(span.y) * std::ceil(span.z) > limits::grid_chunks) {
    fail("the box around its voxels covers more than {} chunks of 32x32x32", limits::grid_chunks);
  }
}

void check(const Scene& scene, const Object& object) {
  check_optional(scene, object.material, "material");
  if (const auto* mesh = std::get_if<Id<Mesh>>(&object.shape)) check_held(scene, *mesh, "mesh");
  if (const auto* grid = std::get_if<Id<VoxelGrid>>(&object.shape)) check_held(scene, *grid, "voxel grid");
  if (const auto* sphere = std::get_if<Sphere>(&object.shape)) {
    if (!(sphere->radius > 0 && sphere->radius <= limits::coordinate))
      fail("its radius is {}", sphere->radius);
  }
  const Transform& t = object.transform;
  if (!in_range(t.x) || !in_range(t.y) || !in_range(t.z) || !in_range(t.origin)) {
    fail("its transform holds something other than numbers up to {:g}", limits::coordinate);
  }
}

void check_direction(Double3 direction) {
  if (!(length(direction) > 0)) fail("its direction is zero");
}

void check(const Scene& /*scene*/, const PointLight& light) {
  validate(light);
  if (light.direction) check_direction(*light.direction);
}

void check(const Scene& /*scene*/, const DirectionalLight& light) {
  validate(light);
  check_direction(light.direction);
}

/// In the order of a scene's lists.
constexpr std::array nouns{"bitmap", "material",         "mesh", "voxel grid", "object",
                           "light",  "directional light"};

template <class T, class Check>
void check_named(const Scene& scene, std::uint32_t index, const Check& check_item) {
  try {
    if (scene.id_at<T>(index)) check_item(scene.all<T>()[index]);
  } catch (const Error& error) {
    fail("{} {}: {}", nouns[SceneChanges::list_of<T>], index, error.what());
  }
}

template <class T>
void check_all(const Scene& scene) {
  for (std::uint32_t i = 0; i < scene.all<T>().size(); ++i) validate_item<T>(scene, i);
}

template <class T>
void check_all_links(const Scene& scene) {
  for (std::uint32_t i = 0; i < scene.all<T>().size(); ++i)
    check_named<T>(scene, i, [&](const T& item) { check_links(scene, item); });
}

}  // namespace

void validate_counts(const Scene& scene) {
  if (scene.all<Object>().size() > limits::objects)
    fail("a scene may hold at most {} objects", limits::objects);
}

template <class T>
void validate_item(const Scene& scene, std::uint32_t index) {
  check_named<T>(scene, index, [&](const T& item) { check(scene, item); });
}

template void validate_item<Bitmap>(const Scene&, std::uint32_t);
template void validate_item<Material>(const Scene&, std::uint32_t);
template void validate_item<Mesh>(const Scene&, std::uint32_t);
template void validate_item<Object>(const Scene&, std::uint32_t);
template void validate_item<PointLight>(const Scene&, std::uint32_t);
template void validate_item<DirectionalLight>(const Scene&, std::uint32_t);

void validate_grid(const Scene& scene, std::uint32_t index, std::uint64_t valid) {
  check_named<VoxelGrid>(scene, index, [&](const VoxelGrid& grid) { check(scene, grid, valid); });
}

void validate_links(const Scene& scene) {
  check_all_links<Material>(scene);
  check_all_links<VoxelGrid>(scene);
}

void Scene::validate() const {
  validate_counts(*this);
  check_all<Bitmap>(*this);
  check_all<Material>(*this);
  check_all<Mesh>(*this);
  for (std::uint32_t i = 0; i < all<VoxelGrid>().size(); ++i) validate_grid(*this, i, 0);
  check_all<Object>(*this);
  check_all<PointLight>(*this);
  check_all<DirectionalLight>(*this);
}

}  // namespace voxlume
