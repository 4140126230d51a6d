#include <voxlume/scene.hpp>

#include <algorithm>
#include <atomic>

#include "base/parallel.hpp"

namespace voxlume {
namespace {

/// Moves `from` to the end of `to`.
template <class T>
void append(std::vector<T>& to, std::vector<T>& from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

std::uint64_t Scene::next_revision() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

std::vector<Object> Scene::import(Scene other) {
  const auto renumber = [this]<class T>(Id<T>& id) {
    if (id) id.index += all<T>().size();
  };
  for (Material& material : other.list<Material>()) {
    renumber(material.color_texture.bitmap);
    renumber(material.emission_texture.bitmap);
    renumber(material.roughness_metallic_texture.bitmap);
  }
  for (VoxelGrid& grid : other.list<VoxelGrid>()) {
    for (BlockType& type : grid.block_types) renumber(type.material);
  }
  for (Object& object : other.list<Object>()) {
    renumber(object.material);
    if (auto* mesh = std::get_if<Id<Mesh>>(&object.shape)) renumber(*mesh);
    if (auto* grid = std::get_if<Id<VoxelGrid>>(&object.shape)) renumber(*grid);
  }
  append(list<Bitmap>(), other.list<Bitmap>());
  append(list<Material>(), other.list<Material>());
  append(list<Mesh>(), other.list<Mesh>());
  append(list<VoxelGrid>(), other.list<VoxelGrid>());
  append(warnings, other.warnings);
  append(sources, other.sources);
  return std::move(other.list<Object>());
}

Bounds Scene::bounds(const Object& object) const {
  const Transform& transform = object.transform;
  if (const auto* grid = std::get_if<Id<VoxelGrid>>(&object.shape))
    return transform.bounds(get(*grid).bounds());
  if (const auto* sphere = std::get_if<Sphere>(&object.shape)) {
    Double3 reach;
    for (int axis = 0; axis < 3; ++axis) {
      reach[axis] = sphere->radius * length(Double3{transform.x[axis], transform.y[axis], transform.z[axis]});
    }
    return {transform.origin - reach, transform.origin + reach};
  }
  const Mesh& mesh = get(std::get<Id<Mesh>>(object.shape));
  Bounds result;
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle)
      result.extend(transform.point(Double3(mesh.positions[corner])));
  }
  return result;
}

SceneSummary Scene::summary() const {
  SceneSummary result;
  const auto objects = all<Object>();
  std::vector<Bounds> boxes(objects.size());
  parallel_for(objects.size(), 1, [&](std::size_t i) { boxes[i] = bounds(objects[i]); });
  for (const Bounds& box : boxes) result.bounds.extend(box);
  for (const Object& object : objects) {
    if (const auto* mesh = std::get_if<Id<Mesh>>(&object.shape))
      result.triangles += get(*mesh).triangles.size();
    if (const auto* grid = std::get_if<Id<VoxelGrid>>(&object.shape)) result.voxels += get(*grid).count();
    result.spheres += std::holds_alternative<Sphere>(object.shape) ? 1 : 0;
  }
  return result;
}

}  // namespace voxlume
