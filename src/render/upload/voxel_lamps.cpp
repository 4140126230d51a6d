#include "render/upload/voxel_lamps.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "render/convert.hpp"
#include "scene/limits.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::render {
namespace {

class VoxelLamps {
 public:
  VoxelLamps(const VoxelGrid& grid, const layout::GridInstance& instance, Int3 first_cell,
             const MaterialTables& materials)
      : grid_(grid),
        instance_(instance),
        materials_(materials),
        to_world_(from_layout(instance.to_world)),
        first_cell_(first_cell) {}

  void append_to(std::vector<layout::Lamp>& lamps) const {
    bool any_emits = emits(Voxel::color(0, 0, 0));
    for (std::size_t type = 0; type < grid_.block_types.size(); ++type)
      any_emits = any_emits || emits(Voxel::block(type));
    if (!any_emits) return;
    const std::vector<VoxelGrid::Chunks::value_type> chunks(grid_.chunks().begin(), grid_.chunks().end());
    std::vector<std::vector<layout::Lamp>> found(chunks.size());
    parallel_for(chunks.size(), 1, [&](std::size_t i) {
      found[i] = in_chunk(chunk_at(chunks[i].first) * VoxelChunk::side, *chunks[i].second);
    });
    for (const auto& more : found) lamps.insert(lamps.end(), more.begin(), more.end());
  }

 private:
  [[nodiscard]] bool emits(Voxel voxel) const {
    return voxel && materials_.glows[material_of(instance_, voxel)].mean_luminance > 0;
  }
  [[nodiscard]] bool hides(Voxel voxel) const {
    return voxel && materials_.is_opaque(material_of(instance_, voxel));
  }

  [[nodiscard]] std::vector<layout::Lamp> in_chunk(Int3 corner, const VoxelChunk& chunk) const {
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
            lamps.push_back(lamp(corner + at - first_cell_, face, voxel));
        }
      }
    }
    return lamps;
  }

  [[nodiscard]] layout::Lamp lamp(Int3 cell, int face, Voxel voxel) const {
    const int axis = face / 2;
    Double3 a, b;
    a[(axis + 1) % 3] = b[(axis + 2) % 3] = 1;
    cell[axis] += face % 2;
    if ((face % 2 == 0) != (to_world_.determinant() < 0)) std::swap(a, b);
    return {to_layout(to_world_.point(Double3(cell))),
            layout::lamp_face | material_of(instance_, voxel) << layout::lamp_material_shift,
            to_layout(to_world_.vector(a)),
            0,
            to_layout(to_world_.vector(b)),
            0};
  }

  const VoxelGrid& grid_;
  const layout::GridInstance& instance_;
  const MaterialTables& materials_;
  Transform to_world_;
  Int3 first_cell_;
};

}  // namespace

void find_voxel_lamps(const Scene& scene, const VoxelTables& voxels, const MaterialTables& materials,
                      std::vector<layout::Lamp>& lamps) {
  for (std::size_t i = 0; i < voxels.instances.size(); ++i) {
    VoxelLamps(scene.get(voxels.sources[i].grid), voxels.instances[i], voxels.sources[i].first_cell,
               materials)
        .append_to(lamps);
    if (lamps.size() > limits::lamps) fail("a scene may hold at most {} emitting faces", limits::lamps);
  }
}

}  // namespace voxlume::render
