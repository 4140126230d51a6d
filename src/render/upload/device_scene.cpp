#include "render/upload/device_scene.hpp"

#include "base/parallel.hpp"
#include "render/convert.hpp"

namespace voxlume::render {
namespace {

/// Up to this many primitives, one stack for a packet of any rays beats a stack for each ray.
constexpr std::uint32_t tiny_scene = 64;

Transform render_space(const Bounds& bounds, UpAxis up) {
  const Transform upright = up == UpAxis::z ? Transform{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}} : Transform{};
  return bounds.empty() ? upright : upright * Transform::translate(-bounds.center());
}

}  // namespace

/// The boxes of a valid scene's objects.
struct DeviceScene::Extents {
  std::vector<Bounds> each;
  Bounds all;

  explicit Extents(const Scene& scene) : each(scene.all<Object>().size()) {
    scene.validate();
    parallel_for(each.size(), 1, [&](std::size_t i) { each[i] = scene.bounds(scene.all<Object>()[i]); });
    for (const Bounds& box : each) all.extend(box);
  }
};

DeviceScene::DeviceScene(const Scene& scene, UpAxis up, int bvh_arity)
    : DeviceScene(scene, up, bvh_arity, Extents(scene)) {}

DeviceScene::DeviceScene(const Scene& scene, UpAxis up, int bvh_arity, const Extents& extents)
    : revision_(scene.revision()),
      up_(up),
      to_render_(render_space(extents.all, up)),
      bounds_(to_render_.bounds(extents.all)),
      materials_(scene),
      geometry_(scene, to_render_, extents.each, materials_, bvh_arity),
      voxels_(scene, to_render_, materials_),
      lamps_(scene, to_render_, geometry_, voxels_, materials_) {}

layout::Scene DeviceScene::view() const {
  const accel::BvhPart& world = geometry_.world;
  const bool tiny = world.instances.end == 1 && world.triangles.end + world.spheres.end <= tiny_scene;
  // Weighing candidates pays unless there is little to choose from and rays are cheap.
  const bool resamples = lamps_.lamps.size() > 2 || !tiny || !voxels_.instances.empty();
  return {.bvh = geometry_.bvh.memory.data(),
          .root = geometry_.instances[0].root,
          .tiny = tiny,
          .instances = geometry_.instances.data(),
          .vertices = geometry_.vertices.data(),
          .paint = geometry_.paint.data(),
          .triangles = geometry_.triangles.data(),
          .spheres = geometry_.spheres.data(),
          .voxels = voxels_.view(),
          .materials = materials_.materials.data(),
          .textures = materials_.textures.data(),
          .texels = materials_.texels.data(),
          .lamps = lamps_.lamps.data(),
          .lamp_slots = lamps_.slots.data(),
          .lamp_count = static_cast<std::int32_t>(lamps_.lamps.size()),
          .lamp_candidate_bits = resamples ? 2 : 0};
}

}  // namespace voxlume::render
