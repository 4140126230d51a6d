#include "ours/merged_faces.hpp"

#include <voxlume/image.hpp>

namespace voxlume::bench {
namespace {

/// Clears a rectangle of the voxel at (x, y) that starts there, as wide and then as tall as can be, and
/// returns its size.
std::pair<int, int> take_rectangle(Raster<Voxel>& slice, int x, int y) {
  const Voxel voxel = slice.at(x, y);
  const auto run = [&](int row, int most) {
    int length = 0;
    while (length < most && slice.at(x + length, row) == voxel) ++length;
    return length;
  };
  const int width = run(y, slice.width - x);
  int height = 0;
  for (; y + height < slice.height && run(y + height, width) == width; ++height)
    std::fill_n(&slice.at(x, y + height), width, Voxel{});
  return {width, height};
}

void add_rectangle(Mesh& mesh, Int3 corner, Int3 a, Int3 b) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  for (const Int3 point : {corner, corner + a, corner + a + b, corner + b})
    mesh.positions.emplace_back(point);
  mesh.triangles.push_back({first, first + 1, first + 2});
  mesh.triangles.push_back({first, first + 2, first + 3});
}

/// The faces toward `cross(u, v)` of the layer of cells that runs along those axes from `origin`.
void add_layer(std::vector<Mesh>& meshes, const VoxelGrid& grid, Int3 origin, Int3 size, Int3 u, Int3 v) {
  const Int3 out = cross(u, v);
  Raster<Voxel> slice(dot(size, u), dot(size, v));
  for (int y = 0; y < slice.height; ++y) {
    for (int x = 0; x < slice.width; ++x) {
      const Int3 cell = origin + u * x + v * y;
      if (const Voxel voxel = grid.get(cell); voxel && !grid.get(cell + out)) slice.at(x, y) = voxel;
    }
  }
  for (int y = 0; y < slice.height; ++y) {
    for (int x = 0; x < slice.width; ++x) {
      if (!slice.at(x, y)) continue;
      Mesh& mesh = meshes.at(slice.at(x, y).bits - Voxel::block(0).bits);
      const auto [width, height] = take_rectangle(slice, x, y);
      add_rectangle(mesh, origin + max(out, {}) + u * x + v * y, u * width, v * height);
    }
  }
}

}  // namespace

std::vector<Mesh> merged_faces(const VoxelGrid& grid) {
  std::vector<Mesh> meshes(grid.block_types.size());
  const Int3 lower(grid.bounds().lower), size(grid.bounds().size());
  constexpr std::array<Int3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int axis = 0; axis < 3; ++axis) {
    const Int3 u = axes[(axis + 1) % 3], v = axes[(axis + 2) % 3];
    for (int layer = 0; layer < size[axis]; ++layer) {
      add_layer(meshes, grid, lower + axes[axis] * layer, size, u, v);
      add_layer(meshes, grid, lower + axes[axis] * layer, size, v, u);
    }
  }
  return meshes;
}

}  // namespace voxlume::bench
