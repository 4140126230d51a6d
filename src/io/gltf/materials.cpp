#include "io/gltf/materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "io/gltf/surface.hpp"

namespace voxlume::io::gltf {
namespace {

constexpr std::string_view variants_extension = "KHR_materials_variants";

Needs needs_of(const Surface& surface) {
  const Material& material = surface.material;
  Needs needs{.tangents = material.normal_texture.bitmap || material.coat_normal_texture.bitmap ||
                          material.anisotropy > 0,
              .alphas = !material.ignore_texture_alpha};
  if (!surface.uv_sets.empty()) needs.uv_set = surface.uv_sets[0];
  if (surface.uv_sets.size() > 1) needs.second_uv_set = surface.uv_sets[1];
  return needs;
}

}  // namespace

Materials::Materials(Document& document, std::span<const PlacedNode> placed, std::string_view variant,
                     Scene& scene)
    : sources_(document["materials"]) {
  for (const Value& entry : document["extensions"][variants_extension]["variants"].items()) {
    const std::string_view name = entry["name"].text();
    if (!variant_ && !variant.empty() && name == variant) variant_ = scene.variants.size();
    scene.variants.emplace_back(name);
  }
  list_used(document["meshes"], placed);

  std::vector<Value> infos;
  for (const auto& [index, entry] : entries_) {
    if (index) infos.append_range(texture_infos(sources_.at(*index)));
  }
  Textures textures(document, infos, scene);
  bool warned_of_range = false;
  for (auto& [index, entry] : entries_) {
    // glTF's own default, a rough white metal, takes the colour of the ground and all but vanishes.
    Surface surface = index ? read_surface(sources_.at(*index), textures)
                            : Surface{.material = {.ignore_texture_alpha = true}};
    if (surface.uv_sets.size() > 2) {
      scene.warnings.push_back(fmt::format("{} uses {} sets of texture coordinates, and two are read",
                                           sources_.at(*index).place(), surface.uv_sets.size()));
    }
    if (!surface.clamped.empty() && !std::exchange(warned_of_range, true)) {
      const std::string& name = surface.material.name;
      scene.warnings.push_back(fmt::format("values out of range are clamped, the first in {}{}: {}",
                                           sources_.at(*index).place(),
                                           name.empty() ? "" : " \"" + name + '"', surface.clamped));
    }
    entry.needs = needs_of(surface);
    entry.id = scene.add(std::move(surface.material));
  }
}

Materials::Index Materials::index_of(const Value& primitive) const {
  for (const Value& mapping : primitive.extension(variants_extension)["mappings"].items()) {
    for (const Value& variant : mapping["variants"].items()) {
      if (variant.whole() == variant_) return mapping["material"].index_in(sources_);
    }
  }
  return primitive["material"] ? Index(primitive["material"].index_in(sources_)) : std::nullopt;
}

void Materials::list_used(const Value& meshes, std::span<const PlacedNode> placed) {
  std::set<std::size_t> seen;
  for (const PlacedNode& entry : placed) {
    const Value mesh = entry.node["mesh"];
    if (!mesh || !seen.insert(mesh.whole()).second) continue;
    for (const Value& primitive : mesh.item_of(meshes)["primitives"].items()) {
      if (has_triangles(primitive)) entries_.try_emplace(index_of(primitive));
    }
  }
}

}  // namespace voxlume::io::gltf
