#include "render/camera_media.hpp"

#include <algorithm>
#include <tuple>

namespace voxlume::render {
namespace {

/// Whether a line through the point leaves the mesh in both directions, more often than it enters. Under a
/// mere sheet of glass, it does not.
bool encloses(const Mesh& mesh, Double3 point) {
  constexpr Double3 along{0.1234, 0.9876, 0.0567};  // In line with nothing that is built on a grid.
  int ahead = 0, behind = 0;
  for (const auto& triangle : mesh.triangles) {
    const Double3 a = Double3(mesh.positions[triangle[0]]) - point,
                  b = Double3(mesh.positions[triangle[1]]) - point,
                  c = Double3(mesh.positions[triangle[2]]) - point;
    const Double3 weights{dot(cross(b, c), along), dot(cross(c, a), along), dot(cross(a, b), along)};
    if (max_component(weights) >= 0 && max_component(-weights) >= 0) continue;
    const bool leaves = dot(a, cross(b, c)) > 0;
    ((weights.x > 0) == leaves ? ahead : behind) += leaves ? 1 : -1;
  }
  return ahead > 0 && behind > 0;
}

}  // namespace

void find_camera_media(const Scene& scene, const DeviceScene& built, Double3 eye, layout::Frame& frame) {
  if (!built.glass().solid) return;
  struct Solid {
    std::int32_t medium;
    double size;
  };
  std::vector<Solid> around;
  const MaterialTables& materials = built.materials();
  const Double3 point = built.to_render().inverse().point(eye);
  for (const std::uint32_t i : built.tables().glass.solids_around(eye)) {
    const Object& object = scene.all<Object>()[i];
    const Bounds& box = built.extents().each[i];
    const layout::Material& material = materials.materials[materials.index_of(object.material)];
    if (material.optics.medium == 0 || material.cover.opacity < 1) continue;
    const Double3 local = object.transform.inverse().point(point);
    const auto* mesh = std::get_if<Id<Mesh>>(&object.shape);
    const auto* sphere = std::get_if<Sphere>(&object.shape);
    if ((mesh != nullptr && encloses(scene.get(*mesh), local)) ||
        (sphere != nullptr && length(local) < sphere->radius))
      around.push_back({material.optics.medium, length(box.size())});
  }
  for (std::size_t i = 0; i < built.voxels().instances.size(); ++i) {
    if (const Voxel voxel = built.voxels().voxel_at(scene, i, eye))
      around.push_back(
          {materials.materials[material_of(built.voxels().instances[i], voxel)].optics.medium, 0});
  }
  std::erase_if(around, [&](const Solid& solid) {
    return solid.medium == 0 || materials.materials[solid.medium & layout::medium_material].optics.ior == 0;
  });
  std::ranges::sort(around, {}, [](const Solid& solid) {
    return std::tuple{-(solid.medium >> layout::medium_priority_shift), solid.size, solid.medium};
  });
  for (int i = 0; i < layout::media_depth && i < std::ssize(around); ++i)
    frame.camera_media[i] = around[i].medium;
}

}  // namespace voxlume::render
