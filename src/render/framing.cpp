#include "render/framing.hpp"

#include <algorithm>
#include <array>

#include "render/best_side.hpp"
#include "render/camera.hpp"
#include "render/convert.hpp"
#include "render/ray_query.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::render {
namespace {

/// The share of the picture's width or height that a framed scene fills.
constexpr double fill = 0.86;

Double3 center_of(const DeviceScene& built) {
  return built.bounds().empty() ? Double3{} : built.bounds().center();
}

/// Calls `visit(center, radius)` for balls in render space that together outline the scene closely.
template <class Visit>
void visit_outline(const Scene& scene, const DeviceScene& built, const Visit& visit) {
  const auto visit_box = [&](const Transform& transform, const Bounds& box) {
    for (int i = 0; i < 8 && !box.empty(); ++i) visit(transform.point(box.corner(i)), 0.0);
  };
  const auto objects = scene.all<Object>();
  if (objects.size() > 256) {
    // Among many parts, each is too small for its exact shape to matter.
    for (const Bounds& box : built.extents().each) visit_box(built.to_render(), box);
    return;
  }
  for (const Object& object : objects) {
    const Transform transform = built.to_render() * object.transform;
    if (const auto* sphere = std::get_if<Sphere>(&object.shape)) {
      visit(transform.origin,
            sphere->radius * std::max({length(transform.x), length(transform.y), length(transform.z)}));
    } else if (const auto* id = std::get_if<Id<Mesh>>(&object.shape)) {
      const Mesh& mesh = scene.get(*id);
      const std::size_t stride = mesh.triangles.size() / (2048 + 16384 / objects.size()) + 1;
      for (std::size_t i = 0; i < mesh.triangles.size(); i += stride) {
        for (const std::uint32_t corner : mesh.triangles[i])
          visit(transform.point(Double3(mesh.positions[corner])), 0.0);
      }
    } else {
      const auto& chunks = scene.get(std::get<Id<VoxelGrid>>(object.shape)).chunks();
      for (const auto& [key, chunk] : chunks) {
        const Transform placed = transform * Transform::translate(Double3(chunk_at(key)) * VoxelChunk::side);
        if (chunks.size() * objects.size() > 64) {
          visit_box(placed, chunk->bounds());
          continue;
        }
        for (int brick = 0; brick < VoxelChunk::brick_count; ++brick) {
          if (std::ranges::max(chunk->palette(brick)) == 0) continue;
          const Double3 corner(VoxelChunk::cell_at(brick, 0));
          visit_box(placed, {max(corner, chunk->bounds().lower),
                             min(corner + Double3{4, 4, 4}, chunk->bounds().upper)});
        }
      }
    }
  }
}

/// Pushes the four sides of the view in until each touches the scene.
Camera fit(const Scene& scene, const DeviceScene& built, Camera camera, const Film& film) {
  const CameraAxes axes(
      -direction_at(camera.azimuth_degrees.value_or(0), camera.elevation_degrees.value_or(0)), camera.up);
  const double tangent = std::tan(radians(camera.fov_degrees) / 2) * fill;
  const std::array tangents{tangent * film.width / film.height, tangent};
  const std::array across{axes.right, axes.up};
  const bool converges = camera.projection == Projection::perspective;

  // Right, left, top and bottom: each side's outward normal, and how far the scene reaches along it.
  std::array<Double3, 4> normals;
  std::array<double, 4> reach{-Bounds::far, -Bounds::far, -Bounds::far, -Bounds::far};
  for (int i = 0; i < 4; ++i)
    normals[i] = across[i / 2] * (i % 2 == 0 ? 1 : -1) - axes.forward * (converges ? tangents[i / 2] : 0);
  Double3 target = camera.target.value_or(center_of(built));
  visit_outline(scene, built, [&](Double3 center, double radius) {
    for (int i = 0; i < 4; ++i) {
      reach[i] = std::max(reach[i],
                          dot(center - target, normals[i]) + (radius > 0 ? radius * length(normals[i]) : 0));
    }
  });

  const double size = length(built.bounds().size());
  double distance = 0.01 * size;
  for (std::size_t i = 0; i < 2; ++i) {
    const double shift = camera.target ? 0 : (reach[2 * i] - reach[2 * i + 1]) / 2;
    target = target + across[i] * shift;
    distance = std::max(distance, std::max(reach[2 * i] - shift, reach[2 * i + 1] + shift) / tangents[i]);
  }
  if (!converges && distance < 2 * size) {
    // The same view from farther off, where nothing is behind the film.
    camera.fov_degrees =
        static_cast<float>(2 * std::atan(tangent / fill * distance / (2 * size)) / radians(1));
    distance = 2 * size;
  }
  camera.target = target;
  camera.eye = target - axes.forward * distance;
  return camera;
}

Camera frame_scene(const Scene& scene, const DeviceScene& built, Camera camera, const Film& film) {
  const Double3 size = built.bounds().size();
  if (!(max_component(size) > 0)) {
    camera.target = camera.target.value_or(center_of(built));
    camera.eye = *camera.target + Double3{0, 0, 1};
    return camera;
  }
  const double breadth = std::min(size.x, size.z), flatness = breadth > size.y ? 1 - size.y / breadth : 0;
  camera.elevation_degrees = camera.elevation_degrees.value_or(static_cast<float>(20 + 18 * flatness));
  if (camera.azimuth_degrees) return fit(scene, built, camera, film);
  std::array<Camera, 4> sides;
  for (int i = 0; i < 4; ++i) {
    camera.azimuth_degrees = front_azimuth + 90 * static_cast<float>(i);
    sides[i] = fit(scene, built, camera, film);
  }
  return sides[best_side(sides, film, built)];
}

bool sees_scene(const Camera& camera, const Film& film, const DeviceScene& built) {
  constexpr int side = 32;
  const layout::Camera view = to_layout(camera, film, built.bounds());
  RayQuery rays;
  for (int i = 0; i < side * side; ++i) {
    const int column = i % side, row = i / side;
    const auto at = [&](const layout::Camera::Linear& map) {
      return Float3(from_layout(map.at_corner) +
                    from_layout(map.per_x) * ((column + 0.5) * film.width / side) +
                    from_layout(map.per_y) * ((row + 0.5) * film.height / side));
    };
    rays.add(at(view.origin), at(view.direction));
  }
  rays.run(built, layout::Query::any, true);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (rays.hit(i)) return true;
  }
  return false;
}

}  // namespace

Camera choose_camera(const Scene& scene, const Settings& settings, const DeviceScene& built) {
  const Camera& asked = settings.camera;
  const Camera usual;
  Camera camera = moved(asked, built.to_render());
  if (asked.up == usual.up) camera.up = usual.up;  // The model's own vertical.
  if (asked.eye) {
    camera.target = camera.target.value_or(center_of(built));
    return camera;
  }
  const bool aimed = asked.azimuth_degrees || asked.elevation_degrees;
  if (!aimed && !scene.cameras.empty()) {
    Camera stored = moved(scene.cameras.front().camera, built.to_render());
    if (asked.target) stored.target = camera.target;
    if (asked.fov_degrees != usual.fov_degrees) stored.fov_degrees = asked.fov_degrees;
    if (asked.projection != usual.projection) stored.projection = asked.projection;
    if (asked.up != usual.up) stored.up = camera.up;
    if (!stored.eye) return frame_scene(scene, built, stored, settings.film);
    stored.target = stored.target.value_or(center_of(built));
    if (stored.eye != stored.target && !is_buried(scene, built, *stored.eye) &&
        sees_scene(stored, settings.film, built))
      return stored;
  }

  return frame_scene(scene, built, camera, settings.film);
}

bool is_buried(const Scene& scene, const DeviceScene& built, Double3 point) {
  const VoxelTables& voxels = built.voxels();
  for (std::size_t i = 0; i < voxels.instances.size(); ++i) {
    const layout::GridInstance& instance = voxels.instances[i];
    const Double3 p = from_layout(instance.to_local).point(point);
    if (max_component(from_layout(instance.lower) - p) >= 0 ||
        max_component(p - from_layout(instance.upper)) >= 0)
      continue;
    const Voxel voxel = scene.get(voxels.sources[i].grid).get(Int3(p) + voxels.sources[i].first_cell);
    if (voxel && built.materials().is_opaque(material_of(instance, voxel))) return true;
  }
  return false;
}

}  // namespace voxlume::render
