#include "render/upload/voxel_lamps.hpp"

#include <algorithm>

#include "layout/face_lamp.hpp"
#include "render/convert.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::render {
namespace {

Int3 outward_of(int face) {
  Int3 outward;
  outward[face / 2] = face % 2 == 0 ? -1 : 1;
  return outward;
}

/// Adds the bricks around these cells, which count from a chunk's corner, as far as they are in that chunk.
void add_bricks(const Bounds& cells, Int3 place, std::map<ChunkKey, Bricks>& bricks) {
  constexpr int side = VoxelChunk::side;
  const Int3 lower = max(Int3(cells.lower), Int3{}), upper = min(Int3(cells.upper), Int3{side, side, side});
  if (max_component(lower - upper) >= 0) return;
  Bricks& some = bricks[{place.x, place.y, place.z}];
  for (int y = lower.y & ~3; y < upper.y; y += 4) {
    for (int z = lower.z & ~3; z < upper.z; z += 4) {
      for (int x = lower.x & ~3; x < upper.x; x += 4) some[VoxelChunk::brick_index({x, y, z})] = true;
    }
  }
}

}  // namespace

VoxelLamps::VoxelLamps(const Scene& scene, const VoxelTables& voxels, std::size_t instance,
                       const MaterialTables& materials)
    : grid_(scene.get(voxels.sources[instance].grid)),
      instance_(voxels.instances[instance]),
      materials_(materials),
      to_world_(voxels.sources[instance].placement) {}

bool VoxelLamps::may_shine() const {
  bool any = has(Voxel::color(0, 0, 0), layout::material_emits);
  for (std::size_t type = 0; type < grid_.block_types.size() && !any; ++type)
    any = has(Voxel::block(type), layout::material_emits);
  return any;
}

std::shared_ptr<const VoxelChunk> VoxelLamps::chunk(Int3 place) const {
  const auto found = chunks().find({place.x, place.y, place.z});
  return found != chunks().end() ? found->second : nullptr;
}

bool VoxelLamps::has(Voxel voxel, std::int32_t bits) const {
  return voxel && materials_.has(material_of(instance_, voxel), bits);
}

bool VoxelLamps::glows(Voxel voxel) const {
  return voxel && materials_.glows[material_of(instance_, voxel)].mean_luminance > 0;
}

bool VoxelLamps::hides(Voxel voxel) const {
  return voxel && materials_.is_opaque(material_of(instance_, voxel));
}

// A voxel may cover or bare the six faces that it touches.
void VoxelLamps::add_bricks_near_changes(const ChunkKey& key, const VoxelChunk* before,
                                         std::map<ChunkKey, Bricks>& bricks) const {
  const Int3 place = chunk_at(key);
  const auto now = chunk(place);
  const Bounds changed =
      before != nullptr && now ? before->difference(*now) : Bounds{{}, Double3{1, 1, 1} * VoxelChunk::side};
  // Even with no change, the new chunk is to take the old one's place.
  bricks.try_emplace(key);
  for (int face = 0; face < 6 && !changed.empty(); ++face) {
    const Double3 step(outward_of(face)), back = step * VoxelChunk::side;
    const Bounds grown{changed.lower + min(step, Double3{}), changed.upper + max(step, Double3{})};
    add_bricks(grown, place, bricks);
    add_bricks({grown.lower - back, grown.upper - back}, place + outward_of(face), bricks);
  }
}

FoundLamps VoxelLamps::in_bricks(const ChunkKey& key, const Bricks& bricks) const {
  FoundLamps found{.chunk = chunk(chunk_at(key)), .skipped = ~bricks};
  const auto emits = [&](std::uint32_t bits) { return has({bits}, layout::material_emits); };
  if (!found.chunk || std::ranges::none_of(found.chunk->kinds(), emits)) return found;
  Neighbourhood around{found.chunk.get()};
  for (int face = 0; face < 6; ++face) around[1 + face] = chunk(chunk_at(key) + outward_of(face)).get();
  for (int brick = 0; brick < VoxelChunk::brick_count; ++brick) {
    if (!bricks[brick]) continue;
    bool glowing = false;
    for (const std::uint32_t bits : found.chunk->palette(brick)) {
      if (!emits(bits)) continue;
      glowing = glowing || glows({bits});
      if (has({bits}, layout::material_unlit)) found.unlit[brick] = true;
    }
    if (glowing) find_in_brick(around, chunk_at(key) * VoxelChunk::side, brick, found.lamps);
  }
  return found;
}

void VoxelLamps::find_in_brick(const Neighbourhood& chunks, Int3 corner, int brick,
                               std::vector<layout::Lamp>& lamps) const {
  for (int cell = 0; cell < VoxelChunk::brick_cells; ++cell) {
    const Voxel voxel = chunks[0]->get(brick, cell);
    if (!glows(voxel)) continue;
    const Int3 at = VoxelChunk::cell_at(brick, cell);
    for (int face = 0; face < 6; ++face) {
      const Int3 next = at + outward_of(face);
      const VoxelChunk* holder =
          chunks[next[face / 2] >= 0 && next[face / 2] < VoxelChunk::side ? 0 : 1 + face];
      const Voxel neighbour = holder != nullptr ? holder->get(next) : Voxel{};
      if (neighbour != voxel && !hides(neighbour))
        lamps.push_back(lamp(corner + at, brick * VoxelChunk::brick_cells + cell, face, voxel));
    }
  }
}

// Its edges are those of the kernels' `map_face`, in the order whose cross product points outward.
layout::Lamp VoxelLamps::lamp(Int3 cell, int number, int face, Voxel voxel) const {
  const Double3 outward(outward_of(face));
  const double level = std::abs(outward.y);
  const Double3 right{outward.z + level, 0, -outward.x}, down{0, level - 1, outward.y};
  const bool mirrored = to_world_.determinant() < 0;
  return {to_layout(to_world_.point(Double3(cell) + (Double3{1, 1, 1} + outward - right - down) / 2)),
          layout::lamp_face | material_of(instance_, voxel) << layout::lamp_material_shift,
          to_layout(to_world_.vector(mirrored ? right : down)),
          0,
          to_layout(to_world_.vector(mirrored ? down : right)),
          number << layout::face_lamp_cell_shift | flag(mirrored, layout::face_lamp_mirrored) | face};
}

}  // namespace voxlume::render
