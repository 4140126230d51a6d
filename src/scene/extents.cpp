#include "scene/extents.hpp"

#include "base/parallel.hpp"

namespace voxlume {
namespace {

/// Some neighbouring vertices of a mesh.
struct Cluster {
  Bounds box;
  std::vector<Float3> points;
};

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

}  // namespace

Extents::Extents(const Scene& scene) : each(scene.all<Object>().size()) {
  const auto objects = scene.all<Object>();
  const auto meshes = scene.all<Mesh>();
  std::vector<std::size_t> uses(meshes.size());
  for (const Object& object : objects) {
    if (const auto* mesh = std::get_if<Id<Mesh>>(&object.shape); mesh != nullptr && object.visible)
      ++uses[mesh->index];
  }
  const auto is_clustered = [&](std::size_t mesh) {
    return uses[mesh] > 8 && meshes[mesh].positions.size() > 128;
  };
  std::vector<std::vector<Cluster>> clusters(meshes.size());
  parallel_for(meshes.size(), 1,
               [&](std::size_t i) { clusters[i] = cluster(meshes[i], is_clustered(i) ? 3 : 1); });
  std::vector<Bounds> grids(scene.all<VoxelGrid>().size());
  std::ranges::transform(scene.all<VoxelGrid>(), grids.begin(), &VoxelGrid::bounds);

  parallel_for(objects.size(), 1, [&](std::size_t i) {
    const auto& [shape, material, transform, visible] = objects[i];
    if (!visible) return;
    if (const auto* grid = std::get_if<Id<VoxelGrid>>(&shape)) each[i] = transform.bounds(grids[grid->index]);
    if (const auto* sphere = std::get_if<Sphere>(&shape)) each[i] = sphere_bounds(*sphere, transform);
    if (const auto* mesh = std::get_if<Id<Mesh>>(&shape)) {
      for (const Cluster& c : clusters[mesh->index])
        each[i].extend(is_clustered(mesh->index) ? transform.bounds(c.box) : exact_bounds(c, transform));
    }
  });
  // Only a cluster that might widen the whole needs a look at its vertices.
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (!objects[i].visible) continue;
    const auto* mesh = std::get_if<Id<Mesh>>(&objects[i].shape);
    if (mesh == nullptr || !is_clustered(mesh->index)) all.extend(each[i]);
    if (mesh == nullptr || holds(all, each[i])) continue;
    for (const Cluster& c : clusters[mesh->index]) {
      if (!holds(all, objects[i].transform.bounds(c.box))) all.extend(exact_bounds(c, objects[i].transform));
    }
  }
}

}  // namespace voxlume
