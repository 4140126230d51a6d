#include "render/upload/voxel_lamps.hpp"

#include <algorithm>

#include "layout/face_lamp.hpp"
#include "render/convert.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::render {

VoxelLamps::VoxelLamps(const Scene& scene, const VoxelTables& voxels, std::size_t instance,
                       const MaterialTables& materials)
    : grid_(scene.get(voxels.sources[instance].grid)),
      instance_(voxels.instances[instance]),
      materials_(materials),
      to_world_(from_layout(instance_.to_world)),
      first_cell_(voxels.sources[instance].first_cell) {}

bool VoxelLamps::may_emit() const {
  bool any = emits(Voxel::color(0, 0, 0));
  for (std::size_t type = 0; type < grid_.block_types.size(); ++type) any = any || emits(Voxel::block(type));
  return any;
}

bool VoxelLamps::emits(Voxel voxel) const {
  return voxel && materials_.glows[material_of(instance_, voxel)].mean_luminance > 0;
}

bool VoxelLamps::hides(Voxel voxel) const {
  return voxel && materials_.is_opaque(material_of(instance_, voxel));
}

std::vector<layout::Lamp> VoxelLamps::in_chunk(const ChunkKey& key) const {
  const auto found = grid_.chunks().find(key);
  if (found == grid_.chunks().end()) return {};
  const VoxelChunk& chunk = *found->second;
  const Int3 corner = chunk_at(key) * VoxelChunk::side;
  std::vector<layout::Lamp> lamps;
  for (int brick = 0; brick < VoxelChunk::brick_count; ++brick) {
    if (std::ranges::none_of(chunk.palette(brick), [&](std::uint32_t bits) { return emits({bits}); }))
      continue;
    for (int cell = 0; cell < VoxelChunk::brick_cells; ++cell) {
      const Voxel voxel = chunk.get(brick, cell);
      const Int3 at = VoxelChunk::cell_at(brick, cell);
      for (int face = 0; face < 6 && emits(voxel); ++face) {
        Int3 next = at;
        const int coordinate = next[face / 2] += face % 2 == 0 ? -1 : 1;
        const Voxel neighbour =
            coordinate >= 0 && coordinate < VoxelChunk::side ? chunk.get(next) : grid_.get(corner + next);
        if (neighbour != voxel && !hides(neighbour))
          lamps.push_back(
              lamp(corner + at - first_cell_, brick * VoxelChunk::brick_cells + cell, face, voxel));
      }
    }
  }
  return lamps;
}

// Its edges are those of the kernels' `map_face`, in the order whose cross product points outward.
layout::Lamp VoxelLamps::lamp(Int3 cell, int number, int face, Voxel voxel) const {
  Double3 outward;
  outward[face / 2] = face % 2 == 0 ? -1 : 1;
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
