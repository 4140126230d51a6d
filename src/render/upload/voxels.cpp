#include "render/upload/voxels.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "render/convert.hpp"
#include "scene/seen_scene.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::render {
namespace {

/// A grid that is wider than this, in cells, and whose box changes, is taken for a world and not a model.
constexpr double widest_model = 256;

bool have_same_materials(const layout::GridInstance& a, const layout::GridInstance& b) {
  return a.color_material == b.color_material && a.block_materials == b.block_materials;
}

/// As a mesh of glass does, a grid that holds some grows a little, to overlap whatever its box touches.
Transform swollen(const Transform& to_world, const Bounds& cells) {
  const Bounds box = to_world.bounds(cells);
  const double step = 0x1p-17 * max_component(max(box.upper, -box.lower));
  const Double3 size = cells.size(), cell{length(to_world.x), length(to_world.y), length(to_world.z)};
  Double3 scale;
  for (int axis = 0; axis < 3; ++axis) scale[axis] = 1 + 2 * std::min(step / cell[axis], 0.02) / size[axis];
  return to_world * Transform::translate(cells.center()) * Transform::scale(scale) *
         Transform::translate(-cells.center());
}

bool shows_voxels(const Scene& scene, const Object& object) {
  const auto* id = std::get_if<Id<VoxelGrid>>(&object.shape);
  return id != nullptr && object.visible && !scene.get(*id).chunks().empty() &&
         is_invertible(object.transform);
}

layout::Box box_of(const layout::GridInstance& grid) {
  return to_layout(from_layout(grid.to_world).bounds({from_layout(grid.lower), from_layout(grid.upper)}));
}

}  // namespace

VoxelTables::VoxelTables(const Input& input, VoxelTables* former) {
  if (former != nullptr) {
    pools = std::move(former->pools);
    for (Grid& grid : former->grids_) grids_.push_back({std::move(grid.stored), grid.cells, grid.is_paged});
  }
  std::vector<std::uint32_t> grids(input.scene.all<VoxelGrid>().size());
  std::iota(grids.begin(), grids.end(), 0);
  update(input, grids, {}, false);
}

VoxelTables::Edited VoxelTables::update(const Input& input, std::span<const std::uint32_t> grids,
                                        std::span<const std::uint32_t> objects, bool restyled) {
  grids_.resize(input.scene.all<VoxelGrid>().size());
  Edited edited;
  if (restyled) edited.wholly = restyle(input);
  for (const std::uint32_t grid : grids) update_grid(input, grid, edited);
  std::vector<std::uint32_t> placed = members_of(input.by_grid, grids);
  merge(placed, objects);
  merge(placed, edited.wholly);

  for (const std::uint32_t object : placed) place(input, object, edited);
  tree.finish();

  merge(edited.wholly, {});
  std::erase_if(edited.in_chunks,
                [&](const auto& entry) { return std::ranges::binary_search(edited.wholly, entry.first); });
  return edited;
}

void VoxelTables::update_grid(const Input& input, std::uint32_t index, Edited& edited) {
  const VoxelGrid& grid = input.scene.all<VoxelGrid>()[index];
  Grid& slot = grids_[index];
  VoxelPools::Changed changed = pools.store(grid, slot.stored);
  const Bounds cells = grid.bounds(), before = std::exchange(slot.cells, cells);
  if (!before.empty() && max_component(cells.size()) > widest_model &&
      (before.lower != cells.lower || before.upper != cells.upper))
    slot.is_paged = true;

  if (slot.block_materials >= 0 && slot.types == grid.block_types) {
    for (const ChunkKey& key : changed.chunks) {
      if (const auto found = grid.chunks().find(key); found != grid.chunks().end())
        note_materials(*found->second, input.materials, slot);
    }
  } else {
    slot.types = grid.block_types;
    std::vector<Id<Material>> ids(slot.types.size());
    std::ranges::transform(slot.types, ids.begin(), &BlockType::material);
    slot.block_materials = input.materials.add_for_voxels(ids, false);
    slot.materials.clear();
    slot.has_glass = false;
    for (const auto& [key, chunk] : grid.chunks()) note_materials(*chunk, input.materials, slot);
    changed.cells = {cells, before};
  }

  for (const std::uint32_t object : input.by_grid.of(index)) {
    const Object& placed = input.scene.all<Object>()[object];
    if (!placed.visible) continue;
    edited.in_chunks.emplace_back(object, changed.chunks);
    const Transform to_world = input.to_render * placed.transform;
    for (const Bounds& box : changed.cells) edited.places.push_back(to_world.bounds(box));
  }
}

void VoxelTables::note_materials(const VoxelChunk& chunk, const MaterialTables& materials, Grid& slot) {
  for (const std::uint32_t bits : chunk.kinds()) {
    const std::int32_t material = slot.block_materials + static_cast<std::int32_t>(bits) - 1;
    if (bits > slot.types.size() || !slot.materials.insert(material).second) continue;
    note_style(material, materials);
    slot.has_glass = slot.has_glass || !materials.is_opaque(material);
  }
}

/// Returns whether it had another.
bool VoxelTables::note_style(std::int32_t material, const MaterialTables& materials) {
  const Style style{materials.is_opaque(material), materials.glows[material].mean_luminance > 0};
  if (!style.opaque) glass.insert(material);
  return std::exchange(styles_.try_emplace(material, style).first->second, style) != style;
}

/// Returns the objects whose voxels may be of a material that has changed its style.
std::vector<std::uint32_t> VoxelTables::restyle(const Input& input) {
  std::set<std::int32_t> changed;
  for (const auto& [material, style] : styles_) {
    if (note_style(material, input.materials)) changed.insert(material);
  }
  std::vector<std::uint32_t> grids;
  for (std::uint32_t i = 0; i < grids_.size(); ++i) {
    Grid& slot = grids_[i];
    if (std::ranges::none_of(slot.materials, [&](std::int32_t m) { return changed.contains(m); })) continue;
    slot.has_glass = !std::ranges::all_of(slot.materials, [&](std::int32_t m) { return styles_[m].opaque; });
    grids.push_back(i);
  }
  std::vector<std::uint32_t> objects = members_of(input.by_grid, grids);
  for (const layout::GridInstance& instance : instances) {
    if (changed.contains(instance.color_material)) objects.push_back(instance.object);
  }
  return objects;
}

std::pair<layout::GridInstance, VoxelTables::Source> VoxelTables::instance_for(const Input& input,
                                                                               std::uint32_t object) {
  const Object& placed = input.scene.all<Object>()[object];
  const auto id = std::get<Id<VoxelGrid>>(placed.shape);
  const Grid& slot = grids_[id.index];
  const std::int32_t color_material = input.materials.add_for_voxels({placed.material}, true);
  note_style(color_material, input.materials);
  Transform placement = input.to_render * placed.transform;
  // Swelling goes by the box, and so would move all of a world's faces whenever that slid.
  if (!slot.is_paged && (slot.has_glass || !input.materials.is_opaque(color_material)))
    placement = swollen(placement, slot.cells);
  const Int3 first = slot.stored.first_chunk * VoxelChunk::side, size = slot.stored.size;
  const Transform to_world = placement * Transform::translate(Double3(first));
  return {
      {to_layout(to_world.inverse()), to_layout(to_world), static_cast<std::int32_t>(slot.stored.pages.first),
       size.x, size.x * size.z, to_layout(slot.cells.lower - Double3(first)),
       to_layout(slot.cells.upper - Double3(first)), color_material, slot.block_materials, first.x, first.y,
       first.z, static_cast<std::int32_t>(object)},
      {id, first, object, placement}};
}

void VoxelTables::place(const Input& input, std::uint32_t object, Edited& edited) {
  const std::optional<std::size_t> was = instance_of(object);
  if (!shows_voxels(input.scene, input.scene.all<Object>()[object])) {
    if (!was) return;
    edited.wholly.push_back(object);
    return take_out(object, *was);
  }
  const auto [instance, source] = instance_for(input, object);
  if (!was || source.placement != sources[*was].placement || !have_same_materials(instance, instances[*was]))
    edited.wholly.push_back(object);

  const std::size_t index = instances_of_.try_emplace(object, instances.size()).first->second;
  sources.resize(instances_of_.size());
  sources[index] = source;
  instance_pool.grow_to(sources.size());
  instances = instance_pool.span().first(sources.size());
  if (was &&
      std::ranges::equal(std::as_bytes(std::span(&instance, 1)), std::as_bytes(instances.subspan(index, 1))))
    return;
  instance_pool.edit(index) = instance;
  tree.put(index, box_of(instance));
}

/// The last takes its place.
void VoxelTables::take_out(std::uint32_t object, std::size_t instance) {
  instances_of_[sources.back().object] = instance;
  instances_of_.erase(object);
  tree.remove(instance);
  instance_pool.edit(instance) = instances.back();
  sources[instance] = sources.back();
  sources.pop_back();
  instances = instances.first(sources.size());
}

std::optional<std::size_t> VoxelTables::instance_of(std::uint32_t object) const {
  const auto found = instances_of_.find(object);
  return found != instances_of_.end() ? std::optional(found->second) : std::nullopt;
}

Voxel VoxelTables::voxel_at(const Scene& scene, std::size_t instance, Double3 point) const {
  const layout::GridInstance& grid = instances[instance];
  const Double3 p = from_layout(grid.to_local).point(point);
  if (max_component(from_layout(grid.lower) - p) >= 0 || max_component(p - from_layout(grid.upper)) >= 0)
    return {};
  return scene.get(sources[instance].grid).get(Int3(p) + sources[instance].first_cell);
}

}  // namespace voxlume::render
