#include "render/upload/scene_tables.hpp"

#include <algorithm>

namespace voxlume::render {

SceneTables::SceneTables(const Scene& scene, Extents boxes, const Options& options,
                         const std::set<std::uint32_t>& moving)
    : to_render(options.to_render),
      seen(scene),
      extents(std::move(boxes)),
      materials(scene, options.compress_textures),
      geometry({scene, to_render, extents.each, materials, seen.by_mesh}, moving, options.format),
      voxels({scene, to_render, materials, seen.by_grid}),
      lamps({scene, to_render, geometry, voxels, materials}) {
  Kinds touched;
  for (std::uint32_t i = 0; i < scene.all<Object>().size(); ++i) classify(scene, i, touched);
  survey_glass(scene);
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

  merge(restyled, objects);
  Kinds touched;
  for (const std::uint32_t i : restyled) classify(scene, i, touched);

  const LampTables::Input input{scene, to_render, geometry, voxels, materials};
  merge(restyled, edited.wholly);
  for (const std::uint32_t i : restyled) lamps.find_in_object(input, i);
  for (const auto& [object, chunks] : edited.in_chunks) lamps.find_near_chunks(input, object, chunks);
  for (const std::uint32_t i : changes.of<PointLight>()) lamps.find_in_light(input, i);
  lamps.weigh_again(rewritten.emitting);
  const bool relit = lamps.finish(input);

  if (touched.glass || touched.emitter || rewritten.glass || !changes.of<PointLight>().empty() ||
      edited.instances || !changes.of<VoxelGrid>().empty())
    survey_glass(scene);
  // Some objects emit and are not among the lamps.
  const auto emits_otherwise = [&](std::uint32_t i) {
    return rewritten.emitting.contains(materials.index_of(scene.all<Object>()[i].material));
  };
  return {relit, edited.instances,
          relit || touched.emitter ||
              (!rewritten.emitting.empty() && std::ranges::any_of(emitters_.of(0), emits_otherwise)),
          edited.places};
}

void SceneTables::classify(const Scene& scene, std::uint32_t object, Kinds& touched) {
  const Object& now = scene.all<Object>()[object];
  const auto sort_into = [&](Groups& groups, std::int32_t bits) {
    const bool was = groups.group_of(object) == 0,
               is = now.visible && materials.has(materials.index_of(now.material), bits);
    groups.put(object, is ? 0 : Groups::none);
    return was || is;
  };
  touched.glass |= sort_into(glass_, layout::material_transmits);
  touched.emitter |= sort_into(emitters_, layout::material_emits);
}

void SceneTables::survey_glass(const Scene& scene) {
  glass = glass_use(scene, glass_objects(), voxels, materials);
  materials.mark_around_lamps(
      glass_around_lamps(scene, glass_objects(), emitters_.of(0), extents.each, materials));
}

}  // namespace voxlume::render
