#include "render/upload/device_scene.hpp"

#include <algorithm>
#include <utility>

#include "device/albedo/tables.hpp"
#include "render/convert.hpp"
#include "render/upload/mirror.hpp"

namespace voxlume::render {
namespace {

/// The tables are made anew, without garbage, once they have grown by their first size and this much more.
constexpr std::size_t spare_bytes = 1 << 16;

constexpr std::size_t motion_slot = DeviceSky::slots, first_table_slot = motion_slot + 2;

template <class... T>
bool has_any(const SceneChanges& changes) {
  return (!changes.of<T>().empty() || ...);
}

}  // namespace

DeviceScene::DeviceScene(const Scene& scene, UpAxis up, device::Device& device, bool compress_textures)
    : device_(device), sky_(device) {
  update(scene, up, compress_textures);
}

DeviceScene::Changes DeviceScene::update(const Scene& scene, UpAxis up, bool compress_textures) {
  catch_up(scene, up, compress_textures);
  tell_motions(scene);
  return std::exchange(untold_, {});
}

void DeviceScene::catch_up(const Scene& scene, UpAxis up, bool compress_textures) {
  const bool alike = tables_ && up == up_ && compress_textures == compress_textures_;
  if (alike && scene.revision() == revision_) return;
  const std::optional<SceneChanges> changes = alike ? scene.changes_since(revision_) : std::nullopt;
  if (changes) {
    tables_->seen.validate(scene, *changes);
  } else {
    scene.validate();
  }
  revision_ = scene.revision();
  up_ = up;
  compress_textures_ = compress_textures;
  try {
    if (changes) {
      follow(scene, *changes);
    } else {
      tables_.reset();
      Extents boxes(scene);
      space_ = RenderSpace(scene, boxes.all, up);
      start_over(scene, std::move(boxes));
    }
  } catch (...) {
    tables_.reset();
    throw;
  }
}

void DeviceScene::follow(const Scene& scene, const SceneChanges& changes) {
  const SeenScene::Edits edits = tables_->seen.accept(scene, changes);
  if (edits.empty()) return;
  for (const SeenScene::Move& move : edits.moves) {
    SeenScene::Move& first = untold_moves_[move.id.index];
    if (first.id != move.id) first = move;
    moving_.insert(move.id.index);
  }
  tell_places_of(edits.changes.of<Object>());
  const SceneTables::Written written = tables_->update(scene, edits.changes);
  tell_places_of(edits.changes.of<Object>());
  for (const Bounds& place : written.places) tell_place(place);
  untold_.everywhere =
      untold_.everywhere || has_any<Bitmap, Material, PointLight, DirectionalLight>(edits.changes);
  const bool new_beams = !edits.changes.of<DirectionalLight>().empty() && sky_.use_beams(scene, to_render());
  untold_.any = true;
  untold_.lights = untold_.lights || written.emission || new_beams;

  std::vector<std::uint32_t> reshaped = members_of(tables_->seen.by_grid, edits.changes.of<VoxelGrid>());
  merge(reshaped, edits.changes.of<Object>());
  const Double3 before = to_render().origin - untold_.shift.value_or(Double3{});
  if (space_.follow(scene, extents().all, reshaped)) {
    const bool same_scene = !untold_.rebuilt || untold_.shift;
    start_over(scene, std::move(tables_->extents));
    if (same_scene) untold_.shift = to_render().origin - before;
  } else if (tables_->bytes() > 2 * built_bytes_ + spare_bytes) {
    build(scene, std::move(tables_->extents));
  } else {
    upload();
  }
}

void DeviceScene::start_over(const Scene& scene, Extents boxes) {
  untold_ = {.any = true, .lights = true, .rebuilt = true, .everywhere = true};
  untold_moves_.clear();
  moving_.clear();
  sky_.use_beams(scene, to_render());
  build(scene, std::move(boxes));
}

void DeviceScene::build(const Scene& scene, Extents boxes) {
  std::optional<VoxelTables> former;
  if (tables_) former.emplace(std::move(tables_->voxels));
  tables_.reset();
  tables_ = std::make_unique<SceneTables>(
      scene, std::move(boxes), SceneTables::Options{to_render(), device_.bvh_format(), compress_textures_},
      moving_, former ? &*former : nullptr);
  built_bytes_ = tables_->bytes();
  std::erase_if(moving_, [&](std::uint32_t object) { return !untold_moves_.contains(object); });
  upload();
}

void DeviceScene::upload() {
  GeometryTables& shapes = tables_->geometry;
  VoxelTables& grids = tables_->voxels;
  TextureTables& textures = tables_->materials.textures;
  std::size_t slot = first_table_slot;
  const auto mirror = [&](auto& array, auto... changed) {
    return mirrored(device_, slot++, array, changed...);
  };
  const std::span albedo(&device::albedo_tables, 1);
  bounds_ = to_render().bounds(extents().all);
  view_ = {.bvh = mirror(shapes.bvh.memory),
           .root = shapes.instances[0].root,
           .tiny = shapes.is_tiny(),
           .instances = mirror(shapes.instances),
           .vertices = mirror(shapes.vertices),
           .paint = mirror(shapes.paint),
           .details = mirror(shapes.details),
           .triangles = mirror(shapes.triangles),
           .spheres = mirror(shapes.spheres),
           .loose_spheres = static_cast<std::int32_t>(shapes.world.spheres.begin),
           .voxels = {mirror(grids.tree.nodes), mirror(grids.instance_pool), mirror(grids.pools.pages),
                      mirror(grids.pools.bricks), mirror(grids.pools.chunk_starts), mirror(grids.pools.words),
                      grids.tree.node_count(), textures.textures.size() > 1},
           .materials = mirror(tables_->materials.materials),
           .textures = mirror(textures.textures),
           .texture_levels = mirror(textures.levels),
           .texels = mirror(textures.texels),
           .albedo = mirror(albedo, view_.albedo == nullptr),
           .lamps = tables_->lamps.upload(device_, std::exchange(slot, slot + LampTables::slots)),
           .has_solids = glass().solid};
}

/// A full list joins each pair of neighbours, which mostly lie together.
void DeviceScene::tell_place(const Bounds& place) {
  std::vector<Bounds>& places = untold_.places;
  if (place.empty()) return;
  if (places.size() == Changes::most_places) {
    for (std::size_t i = 0; i < places.size() / 2; ++i) {
      places[i] = places[2 * i];
      places[i].extend(places[2 * i + 1]);
    }
    places.resize(places.size() / 2);
  }
  places.push_back(place);
}

void DeviceScene::tell_places_of(std::span<const std::uint32_t> objects) {
  for (const std::uint32_t i : objects) {
    if (i < extents().each.size()) tell_place(to_render().bounds(extents().each[i]));
  }
}

void DeviceScene::tell_motions(const Scene& scene) {
  instance_motions_.reset(geometry().instances.size());
  grid_motions_.reset(voxels().instances.size());
  for (const auto& [index, move] : std::exchange(untold_moves_, {})) {
    if (!scene.contains(move.id)) continue;
    const Transform& now = scene.get(move.id).transform;
    if (now == move.before || !is_invertible(now)) continue;
    const Transform to_previous = to_render() * move.before * (to_render() * now).inverse();
    if (const std::uint32_t instance = geometry().slot_of(index).instance; instance != 0)
      instance_motions_.set(instance, to_previous);
    if (const auto instance = voxels().instance_of(index)) grid_motions_.set(*instance, to_previous);
  }
  view_.has_motion = instance_motions_.any() || grid_motions_.any();
  view_.instance_motions = mirrored(device_, motion_slot, instance_motions_.table);
  view_.grid_motions = mirrored(device_, motion_slot + 1, grid_motions_.table);
}

}  // namespace voxlume::render
