#include <array>
#include <cmath>
#include <span>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "io/formats.hpp"
#include "io/vox/cameras.hpp"
#include "io/vox/document.hpp"
#include "io/vox/graph.hpp"
#include "io/vox/materials.hpp"
#include "scene/limits.hpp"
#include "scene/voxel_chunk.hpp"

namespace voxlume::io {
namespace {

using vox::Document;
using vox::Instance;

/// Edits that are held at once: 16 MB, yet enough that few chunks are rebuilt twice.
constexpr std::size_t batch_size = 1 << 20;

void check_reach(std::span<const Instance> instances) {
  constexpr int farthest = 1 << 30;
  Bounds box;
  for (const Instance& instance : instances) {
    if (!(length(instance.transform.origin) <= farthest))
      fail("a model lies more than {} cells from the origin", farthest);
    box.extend(instance.transform.bounds(instance.model->bounds));
  }
  const Double3 span = (box.size() + Double3{1, 1, 1}) / VoxelChunk::side;
  if (std::ceil(span.x) * std::ceil(span.y) * std::ceil(span.z) > limits::grid_chunks) {
    fail("the box around its voxels covers more than {} chunks of 32x32x32", limits::grid_chunks);
  }
}

/// Puts every instance into one grid, so that a ray walks one structure and overlaps count once. Only the
/// colours in use get a block type and a material.
class Baker {
 public:
  Baker(const Document& document, Scene& scene) : document_(document), scene_(scene) {}

  void add(const Instance& instance) {
    const Transform& transform = instance.transform;
    const Double3 center = transform.point({0.5, 0.5, 0.5});
    const Int3 first(Double3{std::floor(center.x), std::floor(center.y), std::floor(center.z)});
    const Int3 step_x(transform.x), step_y(transform.y), step_z(transform.z);
    const vox::Model& model = *instance.model;
    for (std::size_t i = 0; i < model.count(); ++i) {
      if (model.color(i) == 0) continue;
      const Int3 cell = model.cell(i);
      batch_.push_back(
          {first + step_x * cell.x + step_y * cell.y + step_z * cell.z, voxel_of(model.color(i))});
      if (batch_.size() == batch_size) flush();
    }
  }

  void finish() && {
    flush();
    if (!grid_.chunks().empty()) scene_.add(Object{.shape = scene_.add(std::move(grid_))});
  }

 private:
  Voxel voxel_of(int color) {
    if (!voxels_[color]) {
      voxels_[color] = Voxel::block(grid_.block_types.size());
      grid_.block_types.push_back({scene_.add(vox::material_of(document_, color))});
    }
    return voxels_[color];
  }

  void flush() {
    grid_.set(batch_);
    batch_.clear();
  }

  const Document& document_;
  Scene& scene_;
  VoxelGrid grid_;
  std::array<Voxel, 256> voxels_{};
  std::vector<PlacedVoxel> batch_;
};

}  // namespace

Scene read_vox(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  const Document document = vox::parse(bytes);
  const std::vector<Instance> instances = vox::instances_of(document);
  Scene scene;
  if (instances.empty()) return scene;

  check_reach(instances);
  Baker baker(document, scene);
  for (const Instance& instance : instances) baker.add(instance);
  std::move(baker).finish();
  scene.cameras = vox::cameras_of(document);
  return scene;
}

}  // namespace voxlume::io
