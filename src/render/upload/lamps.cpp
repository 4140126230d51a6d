#include "render/upload/lamps.hpp"

#include <algorithm>
#include <numeric>

#include "accel/alias_table.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "render/convert.hpp"
#include "scene/limits.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::render {
namespace {

/// Finds the faces of a grid's emitting voxels that light can leave through.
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
    return voxel && materials_.has(material_of(instance_, voxel), layout::material_emits);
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
            layout::lamp_face,
            to_layout(to_world_.vector(a)),
            material_of(instance_, voxel),
            to_layout(to_world_.vector(b)),
            0};
  }

  const VoxelGrid& grid_;
  const layout::GridInstance& instance_;
  const MaterialTables& materials_;
  Transform to_world_;
  Int3 first_cell_;
};

/// Luminous flux, over pi.
double power_of(const layout::Lamp& lamp, const MaterialTables& materials) {
  const Double3 a = from_layout(lamp.edge_a), b = from_layout(lamp.edge_b);
  if (lamp.kind == layout::lamp_point) return 4 * luminance(Color(a));
  const double area = lamp.kind == layout::lamp_sphere
                          ? 4 * std::numbers::pi * a.x * a.x
                          : length(cross(a, b)) / (lamp.kind == layout::lamp_triangle ? 2 : 1);
  return area * materials.brightness[lamp.material];
}

}  // namespace

LampTables::LampTables(const Scene& scene, const Transform& to_render, const GeometryTables& geometry,
                       const VoxelTables& voxels, MaterialTables& materials) {
  for (std::uint32_t id = 0; id < geometry.world.triangles.end; ++id) {
    const layout::Triangle& t = geometry.triangles[id];
    const std::int32_t material = t.bits & layout::triangle_material;
    if (!materials.has(material, layout::material_emits)) continue;
    const auto corner = [&](std::int32_t vertex) { return from_layout(geometry.vertices[vertex].position); };
    lamps.push_back({to_layout(corner(t.a)), layout::lamp_triangle, to_layout(corner(t.b) - corner(t.a)),
                     material, to_layout(corner(t.c) - corner(t.a)), static_cast<std::int32_t>(id)});
  }
  for (const layout::Sphere& sphere : geometry.spheres) {
    lamps.push_back({sphere.center, layout::lamp_sphere, {sphere.radius, 0, 0}, sphere.material, {}, 0});
    if (!materials.has(sphere.material, layout::material_emits)) lamps.pop_back();
  }
  for (std::size_t i = 0; i < voxels.instances.size(); ++i) {
    VoxelLamps(scene.get(voxels.sources[i].grid), voxels.instances[i], voxels.sources[i].first_cell,
               materials)
        .append_to(lamps);
    if (lamps.size() > limits::lamps) fail("a scene may hold at most {} emitting faces", limits::lamps);
  }
  for (const PointLight& light : scene.all<PointLight>()) {
    lamps.push_back({to_layout(to_render.point(light.position)),
                     layout::lamp_point,
                     to_layout(light.intensity),
                     0,
                     {},
                     0});
  }
  std::erase_if(lamps, [&](const layout::Lamp& lamp) { return !(power_of(lamp, materials) > 0); });
  if (lamps.empty()) return;

  std::vector<double> powers(lamps.size());
  std::ranges::transform(lamps, powers.begin(),
                         [&](const layout::Lamp& lamp) { return power_of(lamp, materials); });
  const double total = std::reduce(powers.begin(), powers.end());
  slots = accel::build_alias_table(powers);
  for (std::size_t i = 0; i < lamps.size(); ++i) {
    if (lamps[i].kind == layout::lamp_point) lamps[i].edge_b.x = static_cast<float>(powers[i] / total);
  }
  for (std::size_t i = 0; i < materials.materials.size(); ++i) {
    materials.materials[i].emission.density = static_cast<float>(materials.brightness[i] / total);
  }
}

}  // namespace voxlume::render
