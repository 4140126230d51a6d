#include "render/upload/glass.hpp"

#include <algorithm>

#include "render/convert.hpp"

namespace voxlume::render {

GlassUse glass_use(const Scene& scene, std::span<const std::uint32_t> objects, const VoxelTables& voxels,
                   const MaterialTables& materials) {
  GlassUse use;
  const auto note = [&](std::int32_t material) {
    if (!materials.has(material, layout::material_transmits)) return;
    use.any = true;
    for (const layout::Material& m : materials.layers_of(material)) {
      if (m.optics.medium == 0) continue;
      use.solid = true;
      use.faceless = use.faceless || m.optics.ior <= 1 || m.optics.medium > layout::medium_material;
      use.murky = use.murky || m.interior.scattering + max_component(from_layout(m.interior.absorption)) > 0;
    }
  };
  for (const std::uint32_t i : objects) note(materials.index_of(scene.all<Object>()[i].material));
  for (const std::int32_t material : voxels.glass) note(material);
  return use;
}

std::set<std::int32_t> glass_around_lamps(const Scene& scene, std::span<const std::uint32_t> glass,
                                          std::span<const std::uint32_t> emitters,
                                          std::span<const Bounds> bounds, const MaterialTables& materials) {
  if (glass.empty()) return {};
  const auto material_at = [&](std::uint32_t i) {
    return materials.index_of(scene.all<Object>()[i].material);
  };
  std::vector<Double3> lamps;
  for (const PointLight& light : scene.all<PointLight>()) {
    if (light.visible) lamps.push_back(light.position);
  }
  for (const std::uint32_t i : emitters) {
    if (materials.glows[material_at(i)].mean_luminance > 0 && !bounds[i].empty())
      lamps.push_back(bounds[i].center());
  }
  std::ranges::sort(lamps, {}, &Double3::x);
  std::set<std::int32_t> found;
  for (const std::uint32_t i : glass) {
    const Bounds& box = bounds[i];
    if (!materials.has(material_at(i), layout::material_solid) || found.contains(material_at(i)) ||
        box.empty())
      continue;
    if (std::any_of(std::ranges::lower_bound(lamps, box.lower.x, {}, &Double3::x),
                    std::ranges::upper_bound(lamps, box.upper.x, {}, &Double3::x),
                    [&](Double3 p) { return max_component(max(box.lower - p, p - box.upper)) <= 0; }))
      found.insert(material_at(i));
  }
  return found;
}

}  // namespace voxlume::render
