#include "render/upload/voxels.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "accel/binary_tree.hpp"
#include "render/convert.hpp"
#include "scene/seen_scene.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::render {
namespace {

std::vector<std::uint32_t> indices_below(std::size_t count) {
  std::vector<std::uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// Whether the faces of their voxels are in the same places, and of the same materials.
bool have_same_faces(const layout::GridInstance& a, const layout::GridInstance& b) {
  return from_layout(a.to_world) == from_layout(b.to_world) && a.color_material == b.color_material &&
         a.block_materials == b.block_materials;
}

bool have_same_box(const layout::GridInstance& a, const layout::GridInstance& b) {
  return std::tuple{a.first_page, a.stride_z, a.stride_y, from_layout(a.lower), from_layout(a.upper)} ==
         std::tuple{b.first_page, b.stride_z, b.stride_y, from_layout(b.lower), from_layout(b.upper)};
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

void flatten(const accel::BinaryNode& node, std::vector<layout::GridNode>& nodes) {
  const std::size_t index = nodes.size();
  nodes.push_back({{accel::to_triple(node.box.lower), accel::to_triple(node.box.upper)},
                   node.low ? -1 : node.primitives[0].id(),
                   0});
  if (node.low) {
    flatten(*node.low, nodes);
    flatten(*node.high, nodes);
  }
  nodes[index].after = static_cast<std::int32_t>(nodes.size());
}

}  // namespace

VoxelTables::VoxelTables(const Input& input) {
  const std::vector<std::uint32_t> grids = indices_below(input.scene.all<VoxelGrid>().size());
  update(input, grids, {}, false);
}

VoxelTables::Edited VoxelTables::update(const Input& input, std::span<const std::uint32_t> grids,
                                        std::span<const std::uint32_t> objects, bool restyled) {
  grids_.resize(input.scene.all<VoxelGrid>().size());
  const std::vector<std::uint32_t> stale =
      restyled ? indices_below(grids_.size()) : std::vector(grids.begin(), grids.end());
  Edited edited;
  for (const std::uint32_t grid : stale) {
    const VoxelPools::Changed changed = update_grid(input, grid, restyled);
    for (const std::uint32_t object : input.by_grid.of(grid)) {
      edited.in_chunks.emplace_back(object, changed.chunks);
      const Object& placed = input.scene.all<Object>()[object];
      if (!placed.visible) continue;
      const Transform to_world = input.to_render * placed.transform;
      for (const Bounds& cells : changed.cells) edited.places.push_back(to_world.bounds(cells));
    }
  }
  std::vector<std::uint32_t> placed = members_of(input.by_grid, stale);
  if (restyled) edited.wholly = placed;
  merge(placed, objects);
  for (const std::uint32_t object : placed) place(input, object, edited);
  merge(edited.wholly, {});
  std::erase_if(edited.in_chunks,
                [&](const auto& entry) { return std::ranges::binary_search(edited.wholly, entry.first); });
  edited.instances = edited.instances || restyled;
  if (edited.instances) build_nodes();
  return edited;
}

VoxelPools::Changed VoxelTables::update_grid(const Input& input, std::uint32_t index, bool restyled) {
  const VoxelGrid& grid = input.scene.all<VoxelGrid>()[index];
  Grid& slot = grids_[index];
  VoxelPools::Changed changed = pools.store(grid, slot.stored);
  if (!restyled && slot.types == grid.block_types) {
    find_glass(grid, changed.chunks, input.materials, slot);
    return changed;
  }
  if (slot.types != grid.block_types) changed.cells.push_back(grid.bounds());
  slot.types = grid.block_types;
  std::vector<Id<Material>> ids(slot.types.size());
  std::ranges::transform(slot.types, ids.begin(), &BlockType::material);
  slot.block_materials = input.materials.add_for_voxels(ids, false);
  slot.has_glass = false;
  std::vector<ChunkKey> all;
  for (const auto& [key, chunk] : grid.chunks()) all.push_back(key);
  find_glass(grid, all, input.materials, slot);
  return changed;
}

/// Notes the block types in these chunks that are glass.
void VoxelTables::find_glass(const VoxelGrid& grid, std::span<const ChunkKey> chunks,
                             const MaterialTables& materials, Grid& slot) {
  std::vector<char> unseen(grid.block_types.size());
  for (std::int32_t type = 0; type < std::ssize(unseen); ++type)
    unseen[type] = materials.is_opaque(slot.block_materials + type) ? 0 : 1;
  if (std::ranges::count(unseen, 1) == 0) return;
  for (const ChunkKey& key : chunks) {
    const auto found = grid.chunks().find(key);
    for (int brick = 0; brick < VoxelChunk::brick_count && found != grid.chunks().end(); ++brick) {
      for (const std::uint32_t bits : found->second->palette(brick)) {
        if (bits - 1 >= unseen.size() || std::exchange(unseen[bits - 1], 0) == 0) continue;
        glass.insert(slot.block_materials + static_cast<std::int32_t>(bits) - 1);
        slot.has_glass = true;
      }
    }
  }
}

std::optional<layout::GridInstance> VoxelTables::instance_for(const Input& input, const Object& object) {
  const auto* id = std::get_if<Id<VoxelGrid>>(&object.shape);
  if (id == nullptr || !object.visible || input.scene.get(*id).chunks().empty() ||
      !is_invertible(object.transform))
    return std::nullopt;
  const Grid& slot = grids_[id->index];
  const Double3 first_cell(slot.stored.first_chunk * VoxelChunk::side);
  const Bounds cells = Transform::translate(-first_cell).bounds(input.scene.get(*id).bounds());
  const std::int32_t color_material = input.materials.add_for_voxels({object.material}, true);
  const bool clear_colors = !input.materials.is_opaque(color_material);
  if (clear_colors) glass.insert(color_material);
  Transform to_world = input.to_render * object.transform * Transform::translate(first_cell);
  if (slot.has_glass || clear_colors) to_world = swollen(to_world, cells);
  const Int3 size = slot.stored.size;
  return layout::GridInstance{to_layout(to_world.inverse()),
                              to_layout(to_world),
                              static_cast<std::int32_t>(slot.stored.pages.first),
                              size.x,
                              size.x * size.z,
                              to_layout(cells.lower),
                              to_layout(cells.upper),
                              color_material,
                              slot.block_materials};
}

void VoxelTables::place(const Input& input, std::uint32_t object, Edited& edited) {
  const Object& placed = input.scene.all<Object>()[object];
  const std::optional<layout::GridInstance> now = instance_for(input, placed);
  const std::optional<std::size_t> was = instance_of(object);
  if (!now && !was) return;
  const bool same_faces = now && was && have_same_faces(*now, instances[*was]);
  if (!same_faces) edited.wholly.push_back(object);
  if (!same_faces || !have_same_box(*now, instances[*was])) edited.instances = true;
  if (!now) return take_out(object, *was);

  const std::size_t index = instances_of_.try_emplace(object, instances.size()).first->second;
  instances.resize(instances_of_.size());
  sources.resize(instances_of_.size());
  const auto grid = std::get<Id<VoxelGrid>>(placed.shape);
  const Int3 first_cell = grids_[grid.index].stored.first_chunk * VoxelChunk::side;
  layout::GridInstance& instance = instances[index] = *now;
  std::tie(instance.first_x, instance.first_y, instance.first_z) =
      std::tie(first_cell.x, first_cell.y, first_cell.z);
  instance.object = static_cast<std::int32_t>(object);
  sources[index] = {grid, first_cell, object};
}

/// The last takes its place.
void VoxelTables::take_out(std::uint32_t object, std::size_t instance) {
  instances_of_[sources.back().object] = instance;
  instances_of_.erase(object);
  instances[instance] = instances.back();
  sources[instance] = sources.back();
  instances.pop_back();
  sources.pop_back();
}

void VoxelTables::build_nodes() {
  std::vector<accel::Primitive> boxes;
  for (const layout::GridInstance& grid : instances) {
    const Bounds box = from_layout(grid.to_world).bounds({from_layout(grid.lower), from_layout(grid.upper)});
    boxes.emplace_back(accel::to_box(to_layout(box)), boxes.size());
  }
  nodes.clear();
  if (!boxes.empty()) flatten(*accel::build_binary_tree(boxes, 1), nodes);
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
