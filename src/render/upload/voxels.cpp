#include "render/upload/voxels.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "accel/binary_tree.hpp"
#include "accel/empty_space.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "render/convert.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::render {
namespace {

/// A grid's place in the tables.
struct GridSlot {
  Bounds bounds;
  Int3 first_chunk, size;  ///< In chunks.
  std::size_t first_page = 0, first_place = 0;
  std::int32_t block_materials = 0;

  [[nodiscard]] std::size_t page_count() const { return static_cast<std::size_t>(size.x) * size.y * size.z; }
};

GridSlot slot_for(const VoxelGrid& grid) {
  GridSlot slot{grid.bounds()};
  for (int axis = 0; axis < 3 && !slot.bounds.empty(); ++axis) {
    slot.first_chunk[axis] = static_cast<int>(std::floor(slot.bounds.lower[axis] / VoxelChunk::side));
    slot.size[axis] =
        static_cast<int>(std::ceil(slot.bounds.upper[axis] / VoxelChunk::side)) - slot.first_chunk[axis];
  }
  return slot;
}

void write_grid(const VoxelGrid& grid, const GridSlot& slot, const VoxelTables& tables) {
  const accel::PageGrid pages{slot.size, tables.pages.span().subspan(slot.first_page, slot.page_count())};
  for (layout::Page& page : pages.pages) std::ranges::fill(page.entries, -1);
  std::vector<const VoxelChunk*> chunks;
  for (const auto& [key, chunk] : grid.chunks()) {
    std::ranges::fill(pages[chunk_at(key) - slot.first_chunk].entries, chunks.size());
    chunks.push_back(chunk.get());
  }
  const auto bricks = tables.bricks.span().subspan(slot.first_place * layout::bricks_per_chunk,
                                                   chunks.size() * layout::bricks_per_chunk);
  parallel_for(chunks.size(), 4, [&](std::size_t i) {
    const auto words = chunks[i]->words();
    std::memcpy(&tables.words[tables.chunk_starts[slot.first_place + i]], words.data(), words.size_bytes());
    for (int brick = 0; brick < layout::bricks_per_chunk; ++brick) {
      const std::uint64_t occupied = chunks[i]->occupancy(brick);
      bricks[i * layout::bricks_per_chunk + brick] = {
          {static_cast<std::uint32_t>(occupied), static_cast<std::uint32_t>(occupied >> 32)}, {}};
    }
  });
  accel::measure_empty_space(pages, bricks);
  for (layout::Page& page : pages.pages) {
    if (page.entries[0] >= 0) std::ranges::fill(page.entries, page.entries[0] + slot.first_place);
  }
}

void flatten(const accel::BinaryNode& node, std::vector<layout::GridNode>& nodes) {
  const std::size_t index = nodes.size();
  const accel::Box& b = node.box;
  nodes.push_back({{{b.lower[0], b.lower[1], b.lower[2]}, {b.upper[0], b.upper[1], b.upper[2]}},
                   node.low ? -1 : node.primitives[0].id(),
                   0});
  if (!node.low) return;
  flatten(*node.low, nodes);
  nodes[index].second_child = static_cast<std::int32_t>(nodes.size());
  flatten(*node.high, nodes);
}

}  // namespace

VoxelTables::VoxelTables(const Scene& scene, const Transform& to_render, MaterialTables& materials) {
  const auto grids = scene.all<VoxelGrid>();
  std::vector<GridSlot> slots;
  std::vector<std::int32_t> starts;
  std::size_t page_count = 0, word_count = 0;
  for (const VoxelGrid& grid : grids) {
    GridSlot& slot = slots.emplace_back(slot_for(grid));
    slot.first_page = std::exchange(page_count, page_count + slot.page_count());
    slot.first_place = starts.size();
    slot.block_materials = static_cast<std::int32_t>(materials.materials.size());
    for (const BlockType& type : grid.block_types) materials.add_for_voxels(type.material);
    for (const auto& [key, chunk] : grid.chunks()) {
      starts.push_back(
          static_cast<std::int32_t>(std::exchange(word_count, word_count + chunk->words().size())));
    }
    if (std::max(word_count, 8 * page_count) > INT32_MAX) fail("the scene has too many voxels");
  }
  pages = Table<layout::Page>(page_count);
  bricks = Table<layout::Brick>(starts.size() * layout::bricks_per_chunk);
  chunk_starts = Table<std::int32_t>(starts);
  words = Table<std::int32_t>(word_count);
  parallel_for(grids.size(), 1, [&](std::size_t i) { write_grid(grids[i], slots[i], *this); });

  std::vector<accel::Primitive> boxes;
  std::map<std::uint32_t, std::int32_t> color_materials;
  for (const Object& object : scene.all<Object>()) {
    const auto* id = std::get_if<Id<VoxelGrid>>(&object.shape);
    if (id == nullptr || slots[id->index].bounds.empty() || !is_invertible(object.transform)) continue;
    const auto [color_material, is_new] = color_materials.try_emplace(object.material.index);
    if (is_new) {
      color_material->second = materials.add_for_voxels(object.material);
      materials.materials.back().base.color = {1, 1, 1};
    }
    const GridSlot& slot = slots[id->index];
    const Int3 first_cell = slot.first_chunk * VoxelChunk::side;
    const Transform to_world = to_render * object.transform * Transform::translate(Double3(first_cell));
    const Bounds cells = Transform::translate(-Double3(first_cell)).bounds(slot.bounds);
    const layout::Box box = to_layout(to_world.bounds(cells));
    boxes.emplace_back(accel::Box{accel::to_float4(box.lower), accel::to_float4(box.upper)},
                       instances.size());
    instances.push_back({to_layout(to_world.inverse()), to_layout(to_world),
                         static_cast<std::int32_t>(slot.first_page), slot.size.x, slot.size.x * slot.size.z,
                         to_layout(cells.lower), to_layout(cells.upper), color_material->second,
                         slot.block_materials});
    sources.push_back({*id, first_cell});
  }
  if (!boxes.empty()) flatten(*accel::build_binary_tree(boxes, 1), nodes);
}

layout::Voxels VoxelTables::view() const {
  return {nodes.empty() ? nullptr : nodes.data(),
          instances.data(),
          pages.data(),
          bricks.data(),
          chunk_starts.data(),
          words.data()};
}

}  // namespace voxlume::render
