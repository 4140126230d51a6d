#include "render/upload/device_scene.hpp"

#include <algorithm>

#include "scene/voxel_chunk.hpp"

namespace voxlume::render {
namespace {

/// Up to this many primitives, one stack for a packet of any rays beats a stack for each ray.
constexpr std::uint32_t tiny_scene = 64;

Transform render_space(const Bounds& bounds, UpAxis up) {
  const Transform upright = up == UpAxis::z ? Transform{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}} : Transform{};
  // A scene around the origin stays there: its subject is, however far its backdrop reaches.
  const bool stays = bounds.empty() || length(bounds.center()) <= length(bounds.size());
  return stays ? upright : upright * Transform::translate(-bounds.center());
}

const Scene& validated(const Scene& scene) {
  scene.validate();
  return scene;
}

/// Of materials in use: a palette often has glass that no voxel is made of.
bool uses_glass(const Scene& scene) {
  const auto is_glass = [&](Id<Material> id) { return id && scene.get(id).transmission > 0; };
  const auto holds_glass = [&](const VoxelGrid& grid) {
    if (std::ranges::none_of(grid.block_types, is_glass, &BlockType::material)) return false;
    for (const auto& [key, chunk] : grid.chunks()) {
      for (int brick = 0; brick < VoxelChunk::brick_count; ++brick) {
        for (const std::uint32_t bits : chunk->palette(brick)) {
          if (bits - 1 < grid.block_types.size() && is_glass(grid.block_types[bits - 1].material))
            return true;
        }
      }
    }
    return false;
  };
  return std::ranges::any_of(scene.all<Object>(), is_glass, &Object::material) ||
         std::ranges::any_of(scene.all<VoxelGrid>(), holds_glass);
}

}  // namespace

DeviceScene::DeviceScene(const Scene& scene, UpAxis up, device::Device& device)
    : device_(device),
      revision_(scene.revision()),
      up_(up),
      extents_(validated(scene)),
      to_render_(render_space(extents_.all, up)),
      bounds_(to_render_.bounds(extents_.all)),
      materials_(scene),
      geometry_(scene, to_render_, extents_.each, materials_, device.bvh_format()),
      voxels_(scene, to_render_, materials_),
      lamps_(scene, to_render_, geometry_, voxels_, materials_),
      has_glass_(uses_glass(scene)),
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
