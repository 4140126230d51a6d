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

DeviceScene::DeviceScene(const Scene& scene, UpAxis up, device::Device& device)
    : DeviceScene(scene, up, device, Extents(scene)) {}

DeviceScene::DeviceScene(const Scene& scene, UpAxis up, device::Device& device, const Extents& extents)
    : device_(device),
      revision_(scene.revision()),
      up_(up),
      to_render_(render_space(extents.all, up)),
      bounds_(to_render_.bounds(extents.all)),
      materials_(scene),
      geometry_(scene, to_render_, extents.each, materials_, device.bvh_format()),
      voxels_(scene, to_render_, materials_),
      lamps_(scene, to_render_, geometry_, voxels_, materials_),
      view_(upload()) {}

layout::Scene DeviceScene::upload() const {
  std::size_t slot = 0;
  const auto mirror = [&]<class Array>(const Array& array) {
    // An empty table still has a first item, for idle lanes to read; an empty vector is never read.
    const std::span items(array.data(), std::max<std::size_t>(
                                            array.size(), requires { array.bytes(); } ? 1 : 0));
    return static_cast<decltype(items)::const_pointer>(device_.mirror(slot++, std::as_bytes(items)));
  };
  const accel::BvhPart& world = geometry_.world;
  const bool tiny = world.instances.end == 1 && world.triangles.end + world.spheres.end <= tiny_scene;
  // Weighing candidates pays unless there is little to choose from and rays are cheap.
  const bool resamples = lamps_.lamps.size() > 2 || !tiny || !voxels_.instances.empty();
  return {.bvh = mirror(geometry_.bvh.memory),
          .root = geometry_.instances[0].root,
          .tiny = tiny,
          .instances = mirror(geometry_.instances),
          .vertices = mirror(geometry_.vertices),
          .paint = mirror(geometry_.paint),
          .triangles = mirror(geometry_.triangles),
          .spheres = mirror(geometry_.spheres),
          .voxels = {mirror(voxels_.nodes), mirror(voxels_.instances), mirror(voxels_.pages),
                     mirror(voxels_.bricks), mirror(voxels_.chunk_starts), mirror(voxels_.words),
                     static_cast<std::int32_t>(voxels_.nodes.size())},
          .materials = mirror(materials_.materials),
          .textures = mirror(materials_.textures),
          .texels = mirror(materials_.texels),
          .lamps = mirror(lamps_.lamps),
          .lamp_slots = mirror(lamps_.slots),
          .lamp_count = static_cast<std::int32_t>(lamps_.lamps.size()),
          .lamp_candidate_bits = resamples ? 2 : 0};
}

}  // namespace voxlume::render
