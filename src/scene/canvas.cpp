/// Each chunk takes the shapes that touch it in their order, on a thread of its own, and is packed once.
#include <voxlume/shapes.hpp>

#include <array>

#include "base/fail.hpp"
#include "scene/chunk_cells.hpp"
#include "scene/lattice.hpp"
#include "scene/limits.hpp"

namespace voxlume {
namespace {

constexpr int side = VoxelChunk::side;
constexpr Double3 half_cell{0.5, 0.5, 0.5};

struct Stroke {
  const VoxelShape* shape = nullptr;
  Brush brush = Brush::paint;
  Bounds cells;  ///< Whole ones.
};

/// The cells of `within` whose centres may lie in `box`.
Bounds cells_of(const Bounds& box, const Bounds& within) {
  if (box.empty()) return {};
  const Bounds cells =
      overlap({floored(box.lower + half_cell * 0.99), ceiled(box.upper - half_cell * 0.99)}, within);
  return max_component(-cells.size()) < 0 ? cells : Bounds{};
}

void check_size(const Bounds& cells) {
  if (chunk_count(cells) > limits::grid_chunks)
    fail("a box of voxels may cover at most {} chunks of 32x32x32", limits::grid_chunks);
}

void draw(const Stroke& stroke, const Transform& to_space, Double3 corner, ChunkCells& cells) {
  const Bounds part = overlap(stroke.cells, {corner, corner + Double3{side, side, side}});
  const Int3 lower(part.lower - corner), upper(part.upper - corner);
  std::array<Voxel, side> buffer;
  const std::span<Voxel> row(buffer.data(), upper.y - lower.y);
  each_cell(lower, {upper.x, lower.y + 1, upper.z}, [&](Int3 foot) {
    const std::span<Voxel> column = cells.column(foot, upper.y - lower.y);
    const bool adds = stroke.brush == Brush::paint;
    if (!adds && std::ranges::all_of(column, [](Voxel voxel) { return !voxel; })) return;
    stroke.shape->sample(to_space.point(corner + Double3(foot) + half_cell), to_space.y, row);
    for (std::size_t y = 0; y < row.size(); ++y) {
      if (row[y] && (adds || column[y])) column[y] = stroke.brush == Brush::carve ? Voxel{} : row[y];
    }
  });
}

void draw(std::span<const Stroke> strokes, const Transform& to_space, VoxelGrid& grid) {
  using Key = VoxelGrid::Chunks::key_type;
  std::map<Key, std::vector<const Stroke*>> by_chunk;
  for (const Stroke& stroke : strokes) {
    if (stroke.cells.empty()) continue;
    const Bounds chunks = chunks_of(stroke.cells);
    each_cell(Int3(chunks.lower), Int3(chunks.upper), [&](Int3 chunk) {
      const Key key = key_at(chunk);
      if (stroke.brush == Brush::paint || by_chunk.contains(key) || grid.chunks().contains(key))
        by_chunk[key].push_back(&stroke);
    });
  }
  VoxelGrid::Chunks results;
  for (const auto& entry : by_chunk) results.emplace_hint(results.end(), entry.first, nullptr);
  each_in_parallel(results, [&](const Key& key, std::shared_ptr<const VoxelChunk>& result) {
    ChunkCells cells(grid, key);
    for (const Stroke* stroke : by_chunk.at(key))
      draw(*stroke, to_space, Double3(chunk_at(key)) * side, cells);
    result = cells.packed();
  });
  // A renderer rebuilds each chunk that is put, so those that are as they were are left alone.
  std::erase_if(results, [&](const auto& entry) {
    const auto old = grid.chunks().find(entry.first);
    if (old == grid.chunks().end()) return !entry.second;
    return entry.second && std::ranges::equal(entry.second->words(), old->second->words());
  });
  grid.put(results);
}

Lattice lattice_of(const Bounds& box, int resolution) {
  if (resolution < 1 || resolution > Canvas::most_resolution)
    fail("a resolution must be from 1 to {}, not {}", Canvas::most_resolution, resolution);
  if (box.empty()) return {};
  if (!is_finite(box.size()) || max_component(max(-box.lower, box.upper)) > limits::coordinate)
    fail("a canvas needs bounds within {:g} of the origin, of its own or from its shapes",
         limits::coordinate);
  const Lattice lattice = Lattice::around(box, resolution);
  check_size({{}, Double3(lattice.size)});
  if (!std::isnormal(lattice.to_space.determinant())) fail("the canvas is too small for its cells");
  return lattice;
}

std::vector<Stroke> strokes_on(const Lattice& lattice, std::span<const std::pair<VoxelShape, Brush>> shapes) {
  const Transform to_cells = lattice.to_space.inverse();
  std::vector<Stroke> strokes;
  for (const auto& [shape, brush] : shapes)
    strokes.push_back(
        {&shape, brush, cells_of(to_cells.bounds(shape.bounds()), {{}, Double3(lattice.size)})});
  return strokes;
}

}  // namespace

void paint(VoxelGrid& grid, const VoxelShape& shape, Brush brush) {
  constexpr double reach = 1 << 30;
  const Bounds all{{-reach, -reach, -reach}, {reach, reach, reach}};
  const Stroke stroke{&shape, brush, cells_of(shape.bounds(), brush == Brush::paint ? all : grid.bounds())};
  check_size(stroke.cells);
  draw({&stroke, 1}, {}, grid);
}

Voxel Canvas::block(Id<Material> material) {
  const std::size_t type = std::ranges::find(block_types_, BlockType{material}) - block_types_.begin();
  if (type > UINT16_MAX) fail("a canvas may have at most {} materials", UINT16_MAX + 1);
  if (type == block_types_.size()) block_types_.push_back({material});
  return Voxel::block(type);
}

Bounds Canvas::bounds() const {
  Bounds box = bounds_;
  for (const auto& [shape, brush] : strokes_) {
    if (bounds_.empty() && brush == Brush::paint) box.extend(shape.bounds());
  }
  return box;
}

Transform Canvas::transform(int resolution) const { return lattice_of(bounds(), resolution).to_space; }

double Canvas::chunks_touched(int resolution) const {
  double total = 0;
  for (const Stroke& stroke : strokes_on(lattice_of(bounds(), resolution), strokes_))
    total += chunk_count(stroke.cells);
  return total;
}

VoxelGrid Canvas::grid(int resolution) const {
  const Lattice lattice = lattice_of(bounds(), resolution);
  VoxelGrid result;
  result.block_types = block_types_;
  draw(strokes_on(lattice, strokes_), lattice.to_space, result);
  return result;
}

Id<Object> Canvas::add_to(Scene& scene, int resolution, const Transform& place) const {
  return scene.add(Object{.shape = scene.add(grid(resolution)), .transform = place * transform(resolution)});
}

}  // namespace voxlume
