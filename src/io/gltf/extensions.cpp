#include "io/gltf/extensions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/fail.hpp"

namespace voxlume::io::gltf {

bool is_supported(std::string_view extension) {
  constexpr auto supported = std::to_array<std::string_view>(
      {"EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp", "KHR_draco_mesh_compression",
       "KHR_lights_punctual", "KHR_materials_anisotropy", "KHR_materials_clearcoat",
       "KHR_materials_diffuse_transmission", "KHR_materials_dispersion", "KHR_materials_emissive_strength",
       "KHR_materials_ior", "KHR_materials_iridescence", "KHR_materials_pbrSpecularGlossiness",
       "KHR_materials_sheen", "KHR_materials_specular", "KHR_materials_transmission", "KHR_materials_unlit",
       "KHR_materials_variants", "KHR_materials_volume", "KHR_mesh_quantization", "KHR_node_visibility",
       "KHR_texture_transform",
       // These change nothing in a still picture.
       "KHR_animation_pointer", "KHR_xmp", "KHR_xmp_json_ld"});
  return std::ranges::contains(supported, extension);
}

void check_extensions(const Document& document, std::vector<std::string>& warnings) {
  for (const Value& name : document["extensionsRequired"].items()) {
    if (!is_supported(name.text())) fail("it requires the extension {}, which is not supported", name.text());
  }
  std::set<std::string> lacking;
  for (const Value& name : document["extensionsUsed"].items()) lacking.emplace(name.text());
  // Files that were edited by hand may not declare theirs.
  for (const Value& material : document["materials"].items()) {
    for (const std::string& name : material["extensions"].keys()) lacking.insert(name);
  }
  std::erase_if(lacking, is_supported);
  if (!lacking.empty())
    warnings.push_back(
        fmt::format("drawn without extensions that are not supported: {}", fmt::join(lacking, ", ")));
}

}  // namespace voxlume::io::gltf
