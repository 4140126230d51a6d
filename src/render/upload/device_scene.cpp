#include "render/upload/device_scene.hpp"

#include <algorithm>
#include <utility>

#include "device/albedo/tables.hpp"
#include "render/convert.hpp"
#include "render/upload/mirror.hpp"

namespace voxlume::render {
namespace {

/// Up to this many primitives, one stack for a packet of any rays beats a stack for each ray.
constexpr std::uint32_t tiny_scene = 64;

Transform render_space(const Bounds& bounds, UpAxis up) {
  const Transform upright = up == UpAxis::z ? Transform{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}} : Transform{};
  // A scene around the origin stays there: its subject is, however far its backdrop reaches.
  const bool stays = bounds.empty() || length(bounds.center()) <= length(bounds.size());
  return stays ? upright : upright * Transform::translate(-bounds.center());
}

GlassUse glass_use(const Scene& scene, const VoxelTables& voxels, const MaterialTables& materials) {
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
  for (const Object& object : scene.all<Object>()) note(materials.index_of(object.material));
  for (const std::int32_t material : voxels.glass) note(material);
  return use;
}

}  // namespace

DeviceScene::Tables::Tables(const Scene& scene, Extents boxes, const Transform& to_render,
                            layout::BvhFormat format, bool compress_textures)
    : extents(std::move(boxes)),
      materials(scene, extents.each, compress_textures),
      geometry(scene, to_render, extents.each, materials, format),
      voxels(scene, to_render, materials),
      lamps(scene, to_render, geometry, voxels, materials) {}

DeviceScene::DeviceScene(const Scene& scene, UpAxis up, device::Device& device, bool compress_textures)
    : device_(device) {
  update(scene, up, compress_textures);
}

DeviceScene::Changes DeviceScene::update(const Scene& scene, UpAxis up, bool compress_textures) {
  catch_up(scene, up, compress_textures);
  return std::exchange(untold_, {});
}

void DeviceScene::catch_up(const Scene& scene, UpAxis up, bool compress_textures) {
  const bool continues =
      tables_ && up == up_ && compress_textures == compress_textures_ && scene.changes_since(revision_);
  if (continues && scene.revision() == revision_) return;
  scene.validate();
  Extents extents(scene);
  if (!continues) to_render_ = render_space(extents.all, up);
  bounds_ = to_render_.bounds(extents.all);
  tables_.reset();
  tables_ = std::make_unique<Tables>(scene, std::move(extents), to_render_, device_.bvh_format(),
                                     compress_textures);
  glass_ = glass_use(scene, voxels(), materials());
  sky_ = std::make_unique<DeviceSky>(lamps(), device_);
  view_ = upload();
  revision_ = scene.revision();
  up_ = up;
  compress_textures_ = compress_textures;
  untold_ = {true, true, untold_.rebuilt || !continues};
}

layout::Scene DeviceScene::upload() const {
  const auto& [extents_, materials_, geometry_, voxels_, lamps_] = *tables_;
  std::size_t slot = DeviceSky::slots;
  const auto mirror = [&](const auto& array) { return mirrored(device_, slot++, array); };
  const accel::BvhPart& world = geometry_.world;
  const bool tiny =
      world.instances.end == 1 && world.triangles.end + world.spheres.end - world.spheres.begin <= tiny_scene;
  // Weighing candidates pays unless there is little to choose from and rays are cheap.
  const bool resamples = lamps_.lamps.size() > 2 || !tiny || !voxels_.instances.empty();
  return {.bvh = mirror(geometry_.bvh.memory),
          .root = geometry_.instances[0].root,
          .tiny = tiny,
          .instances = mirror(geometry_.instances),
          .vertices = mirror(geometry_.vertices),
          .paint = mirror(geometry_.paint),
          .details = mirror(geometry_.details),
          .triangles = mirror(geometry_.triangles),
          .spheres = mirror(geometry_.spheres),
          .loose_spheres = static_cast<std::int32_t>(world.spheres.begin),
          .voxels = {mirror(voxels_.nodes), mirror(voxels_.instances), mirror(voxels_.pages),
                     mirror(voxels_.bricks), mirror(voxels_.chunk_starts), mirror(voxels_.words),
                     static_cast<std::int32_t>(voxels_.nodes.size())},
          .materials = mirror(materials_.materials),
          .textures = mirror(materials_.textures.textures),
          .texture_levels = mirror(materials_.textures.levels),
          .texels = mirror(materials_.textures.texels),
          .albedo = mirror(std::span(&device::albedo_tables, 1)),
          .lamps = {.lamps = mirror(lamps_.lamps),
                    .slots = mirror(lamps_.slots),
                    .nodes = mirror(lamps_.nodes),
                    .count = static_cast<std::int32_t>(lamps_.lamps.size()),
                    .painted = lamps_.painted,
                    .candidate_bits = resamples ? 2 : 0,
                    .density = static_cast<float>(lamps_.power > 0 ? 1 / lamps_.power : 0),
                    .reach = static_cast<float>(lamps_.reach)},
          .has_solids = glass_.solid};
}

}  // namespace voxlume::render
