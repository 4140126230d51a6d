#include "ours/faces.hpp"

#include <unordered_map>

namespace voxlume::bench {

void add_exposed_faces(Faces& faces, Int3 lower, Int3 upper, const Transform& transform,
                       const std::function<bool(Int3)>& is_solid) {
  std::unordered_map<std::int64_t, std::uint32_t> known;
  const auto vertex = [&](Int3 corner) {
    const Vector3<std::int64_t> key(corner - lower);
    const auto [entry, is_new] = known.try_emplace(key.x | key.z << 21 | key.y << 42, faces.positions.size());
    if (is_new) faces.positions.emplace_back(transform.point(Double3(corner)));
    return entry->second;
  };
  const auto add_cell = [&](Int3 cell) {
    constexpr std::array<Int3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int axis = 0; axis < 3; ++axis) {
      const Int3 out = axes[axis], u = axes[(axis + 1) % 3], v = axes[(axis + 2) % 3], far = cell + out;
      if (!is_solid(cell - out))
        faces.quads.push_back({vertex(cell), vertex(cell + v), vertex(cell + u + v), vertex(cell + u)});
      if (!is_solid(far))
        faces.quads.push_back({vertex(far), vertex(far + u), vertex(far + u + v), vertex(far + v)});
    }
  };
  for (int y = lower.y; y < upper.y; ++y) {
    for (int z = lower.z; z < upper.z; ++z) {
      for (int x = lower.x; x < upper.x; ++x) {
        if (is_solid({x, y, z})) add_cell({x, y, z});
      }
    }
  }
}

Faces faces_of(const Scene& scene) {
  Faces faces;
  for (const Object& object : scene.all<Object>()) {
    if (const auto* mesh = std::get_if<Id<Mesh>>(&object.shape)) {
      const auto first = static_cast<std::uint32_t>(faces.positions.size());
      for (const Float3 position : scene.get(*mesh).positions)
        faces.positions.emplace_back(object.transform.point(Double3(position)));
      for (const auto [a, b, c] : scene.get(*mesh).triangles)
        faces.triangles.push_back({first + a, first + b, first + c});
    } else if (const auto* id = std::get_if<Id<VoxelGrid>>(&object.shape)) {
      const VoxelGrid& grid = scene.get(*id);
      const Bounds box = grid.bounds();
      if (box.empty()) continue;
      add_exposed_faces(faces, Int3(box.lower), Int3(box.upper), object.transform,
                        [&](Int3 cell) { return static_cast<bool>(grid.get(cell)); });
    }
  }
  return faces;
}

}  // namespace voxlume::bench
