#include "scene/extents.hpp"

#include <bit>

#include "base/parallel.hpp"

namespace voxlume {
namespace {

using Cluster = Extents::Cluster;

/// The vertices that triangles use, sorted into `side`^3 cells.
std::vector<Cluster> cluster(const Mesh& mesh, int side) {
  std::vector<bool> used(mesh.positions.size());
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) used[corner] = true;
  }
  Bounds whole;
  for (const Float3 p : mesh.positions) whole.extend(Double3(p));
  std::vector<Cluster> clusters(static_cast<std::size_t>(side) * side * side);
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    const Double3 p(mesh.positions[i]);
    int index = 0;
    for (int axis = 0; axis < 3 && side > 1; ++axis) {
      index = index * side +
              static_cast<int>((p - whole.lower)[axis] / (whole.size()[axis] * 1.001 + 1e-300) * side);
    }
    clusters[index].box.extend(p);
    clusters[index].points.push_back(mesh.positions[i]);
  }
  std::erase_if(clusters, [](const Cluster& c) { return c.points.empty(); });
  return clusters;
}

Bounds exact_bounds(const Cluster& cluster, const Transform& transform) {
  Bounds box;
  for (const Float3 p : cluster.points) box.extend(transform.point(Double3(p)));
  return box;
}

Bounds sphere_bounds(const Sphere& sphere, const Transform& t) {
  Double3 reach;
  for (int axis = 0; axis < 3; ++axis)
    reach[axis] = sphere.radius * length(Double3{t.x[axis], t.y[axis], t.z[axis]});
  return {t.origin - reach, t.origin + reach};
}

bool holds(const Bounds& outer, const Bounds& inner) {
  return min(outer.lower, inner.lower) == outer.lower && max(outer.upper, inner.upper) == outer.upper;
}

/// Only a cluster that might widen the box needs a look at its vertices.
void extend_exactly(Bounds& box, std::span<const Cluster> clusters, const Transform& transform) {
  for (const Cluster& c : clusters) box.extend(transform.point(Double3(c.points[0])));
  for (const Cluster& c : clusters) {
    if (!holds(box, transform.bounds(c.box))) box.extend(exact_bounds(c, transform));
  }
}

/// `clusters` are those of its mesh, if it has one.
Bounds bounds_of(const Scene& scene, const Object& object, std::span<const Cluster> clusters, bool loosely) {
  const auto& [shape, material, transform, visible] = object;
  if (!visible) return {};
  if (const auto* grid = std::get_if<Id<VoxelGrid>>(&shape))
    return transform.bounds(scene.get(*grid).bounds());
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return sphere_bounds(*sphere, transform);
  Bounds box;
  for (const Cluster& c : clusters)
    box.extend(loosely ? transform.bounds(c.box) : exact_bounds(c, transform));
  return box;
}

const Id<Mesh>* visible_mesh(const Object& object) {
  return object.visible ? std::get_if<Id<Mesh>>(&object.shape) : nullptr;
}

}  // namespace

Extents::Extents(const Scene& scene) : each(scene.all<Object>().size()), loose_(each.size()) {
  const auto objects = scene.all<Object>();
  const auto meshes = scene.all<Mesh>();
  std::vector<std::size_t> uses(meshes.size());
  for (const Object& object : objects) {
    if (const auto* mesh = visible_mesh(object)) ++uses[mesh->index];
  }
  const auto is_clustered = [&](std::size_t mesh) {
    return uses[mesh] > 8 && meshes[mesh].positions.size() > 128;
  };
  std::vector<std::vector<Cluster>> clusters(meshes.size());
  parallel_for(meshes.size(), 1,
               [&](std::size_t i) { clusters[i] = cluster(meshes[i], is_clustered(i) ? 3 : 1); });
  const auto clusters_for = [&](const Object& object) {
    const auto* mesh = visible_mesh(object);
    return mesh != nullptr ? clusters[mesh->index] : std::span<const Cluster>();
  };
  parallel_for(objects.size(), 1, [&](std::size_t i) {
    const auto* mesh = visible_mesh(objects[i]);
    loose_[i] = mesh != nullptr && is_clustered(mesh->index) ? 1 : 0;
    each[i] = bounds_of(scene, objects[i], clusters_for(objects[i]), loose_[i] != 0);
  });
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (loose_[i] == 0) all.extend(each[i]);
    if (!holds(all, each[i])) extend_exactly(all, clusters_for(objects[i]), objects[i].transform);
  }
}

const std::vector<Cluster>& Extents::clusters_of(const Scene& scene, Id<Mesh> id) {
  const auto [found, is_new] = clusters_.try_emplace(id.index);
  const Mesh& mesh = scene.get(id);
  // A surface's clusters are then about as many as the points of each.
  if (is_new) found->second = cluster(mesh, 1 + static_cast<int>(std::pow(mesh.positions.size() / 64, 0.25)));
  return found->second;
}

Bounds Extents::node(std::size_t index) const {
  if (index < tree_.size()) return tree_[index];
  return index - tree_.size() < each.size() ? each[index - tree_.size()] : Bounds{};
}

void Extents::join(std::size_t index) {
  tree_[index] = node(2 * index);
  tree_[index].extend(node(2 * index + 1));
}

void Extents::set(std::size_t object, const Bounds& box) {
  each[object] = box;
  for (std::size_t i = (tree_.size() + object) / 2; i > 0; i /= 2) join(i);
}

std::size_t Extents::farthest(Double3 Bounds::* side, int axis) const {
  std::size_t i = 1;
  while (i < tree_.size()) i = 2 * i + ((node(2 * i).*side)[axis] == (node(i).*side)[axis] ? 0 : 1);
  return i - tree_.size();
}

void Extents::update(const Scene& scene, std::span<const std::uint32_t> meshes,
                     std::span<const std::uint32_t> objects) {
  for (const std::uint32_t mesh : meshes) clusters_.erase(mesh);
  if (objects.empty()) return;
  each.resize(scene.all<Object>().size());
  loose_.resize(each.size());
  if (tree_.size() < each.size()) {
    tree_.resize(std::bit_ceil(each.size()));
    for (std::size_t i = tree_.size() - 1; i > 0; --i) join(i);
  }
  for (const std::uint32_t i : objects) {
    const Object& object = scene.all<Object>()[i];
    const auto* mesh = visible_mesh(object);
    loose_[i] = mesh != nullptr ? 1 : 0;
    set(i, bounds_of(scene, object, mesh != nullptr ? clusters_of(scene, *mesh) : std::span<const Cluster>(),
                     true));
  }
  // The whole is exact once the box that reaches each of its sides is.
  for (const auto side : {&Bounds::lower, &Bounds::upper}) {
    for (int axis = 0; axis < 3; ++axis) {
      for (std::size_t i = farthest(side, axis); loose_[i] != 0; i = farthest(side, axis)) {
        const Object& object = scene.all<Object>()[i];
        Bounds box;
        extend_exactly(box, clusters_of(scene, *visible_mesh(object)), object.transform);
        loose_[i] = 0;
        set(i, box);
      }
    }
  }
  all = node(1);
}

}  // namespace voxlume
