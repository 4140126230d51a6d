#include "render/upload/scene_tables.hpp"

#include <algorithm>

namespace voxlume::render {

SceneTables::SceneTables(const Scene& scene, Extents boxes, const Options& options,
                         const std::set<std::uint32_t>& moving, VoxelTables* former)
    : to_render(options.to_render),
      seen(scene),
      extents(std::move(boxes)),
      materials(scene, options.compress_textures),
      geometry({scene, to_render, extents.each, materials, seen.by_mesh}, moving, options.format),
      voxels({scene, to_render, materials, seen.by_grid}, former),
      lamps({scene, to_render, geometry, voxels, materials}) {
  const GlassTables::Input input{scene, to_render, extents.each, voxels, materials};
  for (std::uint32_t i = 0; i < scene.all<Object>().size(); ++i) {
    note_emitter(scene, i);
    glass.put_object(input, i);
  }
  for (std::uint32_t i = 0; i < scene.all<PointLight>().size(); ++i) glass.put_light(input, i);
  glass.finish(input);
}

SceneTables::Written SceneTables::update(const Scene& scene, const SceneChanges& changes) {
  const std::vector<std::uint32_t>& objects = changes.of<Object>();
  std::vector<std::uint32_t> reshaped = members_of(seen.by_grid, changes.of<VoxelGrid>());
  merge(reshaped, objects);
  extents.update(scene, changes.of<Mesh>(), reshaped);

  const MaterialTables::Rewritten rewritten = materials.update(scene, changes);
  std::vector<std::uint32_t> restyled = members_of(seen.by_material, rewritten.restyled);
  geometry.update({scene, to_render, extents.each, materials, seen.by_mesh}, changes.of<Mesh>(), objects,
                  restyled);
  const VoxelTables::Edited edited =
      voxels.update({scene, to_render, materials, seen.by_grid}, changes.of<VoxelGrid>(), objects,
                    rewritten.restyles_voxels);

  merge(reshaped, restyled);
  const GlassTables::Input glass_input{scene, to_render, extents.each, voxels, materials};
  for (const std::uint32_t i : reshaped) glass.put_object(glass_input, i);
  for (const std::uint32_t i : changes.of<PointLight>()) glass.put_light(glass_input, i);
  for (const std::int32_t material : rewritten.glass) glass.put_material(glass_input, material);
  glass.finish(glass_input);

  // Some things emit and are not among the lamps.
  merge(restyled, objects);
  bool emission = rewritten.unlit_voxels;
  for (const std::uint32_t i : restyled) emission = note_emitter(scene, i) || emission;
  for (const std::int32_t material : rewritten.emitting)
    emission = emission || !emitters_.of(material).empty();

  const LampTables::Input input{scene, to_render, geometry, voxels, materials};
  merge(restyled, edited.wholly);
  for (const std::uint32_t i : restyled) lamps.find_in_object(input, i);
  for (const auto& [object, chunks] : edited.in_chunks) lamps.find_near_chunks(input, object, chunks);
  for (const std::uint32_t i : changes.of<PointLight>()) lamps.find_in_light(input, i);
  lamps.weigh_again(rewritten.emitting);
  return {.emission = lamps.finish(input) || emission, .places = edited.places};
}

/// Returns whether it emits, or did.
bool SceneTables::note_emitter(const Scene& scene, std::uint32_t object) {
  const Object& now = scene.all<Object>()[object];
  const std::int32_t material = materials.index_of(now.material);
  const bool did = emitters_.group_of(object) != Groups::none,
             does = now.visible && materials.has(material, layout::material_emits);
  emitters_.put(object, does ? material : Groups::none);
  return did || does;
}

}  // namespace voxlume::render
