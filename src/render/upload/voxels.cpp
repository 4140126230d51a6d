#include "render/upload/voxels.hpp"

#include <algorithm>
#include <cstring>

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
  std::size_t first_page = 0;
  std::int32_t block_materials = 0;
  bool has_glass = false;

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

/// Adds the block types in use that are glass to `glass`, and returns whether there are any.
bool find_glass(const VoxelGrid& grid, std::int32_t first_material, const MaterialTables& materials,
                std::set<std::int32_t>& glass) {
  std::vector<char> used(grid.block_types.size());
  const auto is_glass = [&](std::size_t type) {
    return !materials.is_opaque(first_material + static_cast<std::int32_t>(type));
  };
  if (std::ranges::none_of(used, [&](const char& type) { return is_glass(&type - used.data()); }))
    return false;
  for (const auto& [key, chunk] : grid.chunks()) {
    for (int brick = 0; brick < VoxelChunk::brick_count; ++brick) {
      for (const std::uint32_t bits : chunk->palette(brick)) {
        if (bits - 1 < used.size()) used[bits - 1] = 1;
      }
    }
  }
  bool found = false;
  for (std::size_t type = 0; type < used.size(); ++type) {
    if (used[type] == 0 || !is_glass(type)) continue;
    glass.insert(first_material + static_cast<std::int32_t>(type));
    found = true;
  }
  return found;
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

bool is_full(const VoxelChunk& chunk) {
  return chunk.count() == VoxelChunk::brick_count * VoxelChunk::brick_cells;
}

/// In words, with some to spare: a small edit then moves no other chunk, and a GPU is sent little.
std::size_t room_for(const VoxelChunk& chunk) { return (chunk.words().size() / 128 + 1) * 128; }

/// A chunk, and where it goes.
struct ChunkSlot {
  const VoxelChunk* chunk;
  std::size_t page, first_word, first_brick;
};

void write_chunk(const ChunkSlot& slot, const VoxelTables& tables) {
  const auto words = slot.chunk->words();
  std::memcpy(&tables.words[slot.first_word], words.data(), words.size_bytes());
  tables.chunk_starts[slot.page] = static_cast<std::int32_t>(slot.first_word);
  tables.pages[slot.page] = static_cast<layout::Page>(slot.first_brick);
  for (int brick = 0; brick < layout::bricks_per_chunk && !is_full(*slot.chunk); ++brick) {
    const std::uint64_t occupied = slot.chunk->occupancy(brick);
    tables.bricks[slot.first_brick + brick] = {
        {static_cast<std::uint32_t>(occupied), static_cast<std::uint32_t>(occupied >> 32)}, {}};
  }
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

VoxelTables::VoxelTables(const Scene& scene, const Transform& to_render, MaterialTables& materials) {
  const auto grids = scene.all<VoxelGrid>();
  std::vector<GridSlot> slots;
  std::vector<ChunkSlot> chunks;
  // The pools start with the words of an empty chunk and the bricks of a full one.
  const VoxelChunk nothing;
  std::size_t page_count = 0, word_count = nothing.words().size(), brick_count = layout::bricks_per_chunk;
  for (const VoxelGrid& grid : grids) {
    GridSlot& slot = slots.emplace_back(slot_for(grid));
    slot.first_page = std::exchange(page_count, page_count + slot.page_count());
    std::vector<Id<Material>> types(grid.block_types.size());
    std::ranges::transform(grid.block_types, types.begin(), &BlockType::material);
    slot.block_materials = materials.add_for_voxels(types, false);
    slot.has_glass = find_glass(grid, slot.block_materials, materials, glass);
    for (const auto& [key, chunk] : grid.chunks()) {
      chunks.push_back(
          {chunk.get(),
           slot.first_page + accel::PageGrid{slot.size, {}}.index(chunk_at(key) - slot.first_chunk),
           std::exchange(word_count, word_count + room_for(*chunk)),
           is_full(*chunk) ? 0 : std::exchange(brick_count, brick_count + layout::bricks_per_chunk)});
    }
    if (word_count + page_count > INT32_MAX) fail("the scene has too many voxels");
  }
  pages = Table<layout::Page>(page_count);
  chunk_starts = Table<std::int32_t>(page_count);
  bricks = Table<layout::Brick>(brick_count + page_count);
  words = Table<std::int32_t>(word_count);
  std::ranges::copy(nothing.words(), words.data());
  std::fill_n(bricks.data(), layout::bricks_per_chunk, layout::Brick{{~0u, ~0u}, {}});
  for (std::size_t i = 0; i < page_count; ++i) pages[i] = ~static_cast<layout::Page>(brick_count + i);
  parallel_for(chunks.size(), 4, [&](std::size_t i) { write_chunk(chunks[i], *this); });
  parallel_for(slots.size(), 1, [&](std::size_t i) {
    accel::measure_empty_space(
        {slots[i].size, pages.span().subspan(slots[i].first_page, slots[i].page_count())}, bricks.span());
  });

  std::vector<accel::Primitive> boxes;

  for (const Object& object : scene.all<Object>()) {
    const auto* id = std::get_if<Id<VoxelGrid>>(&object.shape);
    if (id == nullptr || !object.visible || slots[id->index].bounds.empty() ||
        !is_invertible(object.transform))
      continue;
    const GridSlot& slot = slots[id->index];
    const Int3 first_cell = slot.first_chunk * VoxelChunk::side;

    const Bounds cells = Transform::translate(-Double3(first_cell)).bounds(slot.bounds);
    const std::int32_t color_material = materials.add_for_voxels({object.material}, true);
    if (!materials.is_opaque(color_material)) glass.insert(color_material);
    Transform to_world = to_render * object.transform * Transform::translate(Double3(first_cell));
    if (slot.has_glass || glass.contains(color_material)) to_world = swollen(to_world, cells);
    const layout::Box box = to_layout(to_world.bounds(cells));
    boxes.emplace_back(accel::Box{accel::to_float4(box.lower), accel::to_float4(box.upper)},
                       instances.size());
    instances.push_back({to_layout(to_world.inverse()), to_layout(to_world),
                         static_cast<std::int32_t>(slot.first_page), slot.size.x, slot.size.x * slot.size.z,
                         to_layout(cells.lower), to_layout(cells.upper), color_material,
                         slot.block_materials});
    sources.push_back({*id, first_cell, static_cast<std::uint32_t>(&object - scene.all<Object>().data())});
  }
  if (!boxes.empty()) flatten(*accel::build_binary_tree(boxes, 1), nodes);
}

Voxel VoxelTables::voxel_at(const Scene& scene, std::size_t instance, Double3 point) const {
  const layout::GridInstance& grid = instances[instance];
  const Double3 p = from_layout(grid.to_local).point(point);
  if (max_component(from_layout(grid.lower) - p) >= 0 || max_component(p - from_layout(grid.upper)) >= 0)
    return {};
  return scene.get(sources[instance].grid).get(Int3(p) + sources[instance].first_cell);
}

}  // namespace voxlume::render
