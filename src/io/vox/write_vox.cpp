#include <fmt/core.h>

#include <array>
#include <cstring>

#include <voxlume/convert.hpp>

#include "io/formats.hpp"
#include "io/vox/cameras.hpp"
#include "io/vox/palette.hpp"
#include "scene/chunk_cells.hpp"
#include "scene/lattice.hpp"

namespace voxlume::io {
namespace {

using vox::Dictionary;

constexpr int model_side = 256, camera_slots = 10;

/// At four bytes each, since MagicaVoxel's lengths are signed.
constexpr std::uint64_t most_voxels = 500'000'000;

void append(std::string& bytes, int number) { bytes.append(reinterpret_cast<const char*>(&number), 4); }

void append(std::string& bytes, const Dictionary& dictionary) {
  append(bytes, static_cast<int>(dictionary.entries.size()));
  for (const auto& [key, value] : dictionary.entries) {
    for (const std::string* text : {&key, &value}) {
      append(bytes, static_cast<int>(text->size()));
      bytes += *text;
    }
  }
}

void append(std::string& bytes, std::span<const std::byte> raw) {
  bytes.append(reinterpret_cast<const char*>(raw.data()), raw.size());
}

template <class... Fields>
void append_chunk(std::string& bytes, std::string_view kind, const Fields&... fields) {
  bytes += kind;
  bytes.append(8, '\0');
  const std::size_t start = bytes.size();
  (append(bytes, fields), ...);
  const auto length = static_cast<int>(bytes.size() - start);
  std::memcpy(&bytes[start - 8], &length, 4);
}

/// From the grid's cells to the file's. Voxels of unit size stay where they are, and others stand on the
/// origin.
Transform placement(const Scene& scene, const Object& object, const VoxelGrid& grid) {
  const Transform turn = scene.up_axis(scene.settings) == UpAxis::z ? Transform{} : vox::to_y_up.inverse();
  const Double3 shift = floored(object.transform.origin + Double3{0.5, 0.5, 0.5});
  const Bounds kept = Transform::translate(shift).bounds(grid.bounds());
  if (std::abs(object.transform.x.x - 1) < 1e-9 && max_component(max(-kept.lower, kept.upper)) < 1 << 29)
    return turn * Transform::translate(shift);
  const Bounds box = turn.bounds(grid.bounds());
  return Transform::translate(-floored({box.center().x, box.center().y, box.lower.z})) * turn;
}

struct Tile {
  Bounds box;  ///< In the file's space.
  std::vector<const VoxelGrid::Chunks::value_type*> chunks;
  std::vector<std::uint32_t> voxels;  ///< A byte each for x, y, z and the colour.
};

using Tiles = std::map<VoxelGrid::Chunks::key_type, Tile>;

Transform chunk_to_file(const Transform& to_file, const VoxelGrid::Chunks::key_type& key) {
  return to_file * Transform::translate(Double3(chunk_at(key)) * VoxelChunk::side);
}

void fill(Tile& tile, const Transform& to_file, const vox::GridPalette& palette) {
  const Vector3<unsigned> size(tile.box.size());
  std::size_t most = 0;
  for (const auto* chunk : tile.chunks) most += chunk->second->count();
  tile.voxels.reserve(most);
  for (const auto* chunk : tile.chunks) {
    const Transform t = chunk_to_file(to_file, chunk->first);
    const Int3 first(floored(t.point({0.5, 0.5, 0.5})) - tile.box.lower), x(t.x), y(t.y), z(t.z);
    each_voxel(*chunk->second, [&](Int3 cell, Voxel voxel) {
      const Vector3<unsigned> at(first + x * cell.x + y * cell.y + z * cell.z);
      if (at.x >= size.x || at.y >= size.y || at.z >= size.z) return;
      tile.voxels.push_back(at.x | at.y << 8 | at.z << 16 | std::uint32_t{palette.indices[voxel.bits]} << 24);
    });
  }
}

/// The models into which the grid is cut. None is empty.
Tiles tiles_of(const VoxelGrid& grid, const Transform& to_file, const vox::GridPalette& palette) {
  const Double3 origin = to_file.bounds(grid.bounds()).lower;
  Tiles tiles;
  for (const auto& chunk : grid.chunks()) {
    const Bounds box = chunk_to_file(to_file, chunk.first).bounds(chunk.second->bounds());
    each_cell(Int3((box.lower - origin) / model_side), Int3(ceiled((box.upper - origin) / model_side)),
              [&](Int3 place) {
                Tile& tile = tiles[key_at(place)];
                tile.box.extend(overlap(box, {origin + Double3(place) * model_side,
                                              origin + Double3(place + Int3{1, 1, 1}) * model_side}));
                tile.chunks.push_back(&chunk);
              });
  }
  each_in_parallel(tiles, [&](const auto& /*key*/, Tile& tile) { fill(tile, to_file, palette); });
  std::erase_if(tiles, [](const auto& entry) { return entry.second.voxels.empty(); });
  return tiles;
}

/// The models, and a scene graph that holds each under a transform of one group.
void append_models(std::string& bytes, Tiles&& tiles) {
  const Dictionary none;
  std::vector<int> children;
  std::string nodes;
  int model = 0;
  for (auto& [key, tile] : tiles) {
    const Int3 size(tile.box.size()), middle = Int3(tile.box.lower) + size / 2;
    const std::vector<std::uint32_t> voxels = std::move(tile.voxels);
    append_chunk(bytes, "SIZE", size.x, size.y, size.z);
    append_chunk(bytes, "XYZI", static_cast<int>(voxels.size()), std::as_bytes(std::span(voxels)));
    const int node = children.emplace_back(2 + 2 * model);
    const Dictionary frame{{{"_t", fmt::format("{} {} {}", middle.x, middle.y, middle.z)}}};
    append_chunk(nodes, "nTRN", node, none, node + 1, -1, 0, 1, frame);
    append_chunk(nodes, "nSHP", node + 1, none, 1, model++, none);
  }
  append_chunk(bytes, "nTRN", 0, none, 1, -1, -1, 1, none);
  append_chunk(bytes, "nGRP", 1, none, model, std::as_bytes(std::span(children)));
  bytes += nodes;
  append_chunk(bytes, "LAYR", 0, none, -1);
}

void append_palette(std::string& bytes, const vox::GridPalette& palette) {
  std::array<Rgba8, 256> colors{};
  std::ranges::rotate_copy(palette.colors, palette.colors.begin() + 1, colors.begin());
  append_chunk(bytes, "RGBA", std::as_bytes(std::span(colors)));
  for (int index = 1; index < 256; ++index) {
    if (palette.materials[index] != vox::Sliders{})
      append_chunk(bytes, "MATL", index, vox::properties_of(palette.materials[index]));
  }
}

void append_cameras(std::string& bytes, const Scene& scene, const Transform& to_file) {
  std::vector<Camera> cameras{scene.settings.camera};
  for (const NamedCamera& named : scene.cameras) cameras.push_back(named.camera);
  int slot = 0;
  for (const Camera& camera : cameras) {
    const std::optional<Dictionary> properties = vox::properties_of(camera, to_file);
    if (properties && slot < camera_slots) append_chunk(bytes, "rCAM", slot++, *properties);
  }
}

}  // namespace

std::string write_vox(const Scene& original, std::vector<std::string>& warnings) {
  const Scene scene = voxelize(original);
  if (scene.all<Object>().empty()) fail("there are no voxels to write");
  const Object& object = scene.all<Object>().front();
  const VoxelGrid& grid = scene.all<VoxelGrid>().front();
  if (grid.count() > most_voxels)
    fail("a .vox file holds at most {} voxels, not {}; a .json file holds more", most_voxels, grid.count());
  if (!scene.all<PointLight>().empty() || !scene.all<DirectionalLight>().empty())
    warnings.emplace_back("lights are left out, since a .vox file has none");
  if (!scene.all<Bitmap>().empty()) warnings.emplace_back("textured blocks take their mean colours");

  const vox::GridPalette palette(scene, object, warnings);
  const Transform to_file = placement(scene, object, grid);
  std::string bytes = "VOX ";
  bytes.reserve(4 * grid.count() + (1 << 20));
  append(bytes, 150);
  append_chunk(bytes, "MAIN");
  const std::size_t start = bytes.size();
  append_models(bytes, tiles_of(grid, to_file, palette));
  append_palette(bytes, palette);
  append_cameras(bytes, scene, to_file * object.transform.inverse());
  const auto length = static_cast<std::uint32_t>(bytes.size() - start);
  std::memcpy(&bytes[start - 4], &length, 4);
  return bytes;
}

}  // namespace voxlume::io
