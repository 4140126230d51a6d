/// Scenes to voxels, and to files.
///
///     const Scene voxels = voxelize(load_scene("helmet.glb"), {.resolution = 200});
///     save_scene(voxels, "helmet.vox");
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <voxlume/scene.hpp>

namespace voxlume {

struct VoxelizeOptions {
  static constexpr int usual_resolution = 128, most_resolution = 4096;

  /// Cells along the longest side. Without it, voxels keep their size, and meshes get the usual number.
  std::optional<int> resolution{};
  bool solid = false;  ///< Fills all that is enclosed.
};

/// The scene with one grid in place of its objects, of the same size and in the same place. Throws `Error`
/// if the scene is not valid, or would take too many voxels.
Scene voxelize(const Scene& scene, const VoxelizeOptions& options = {});

/// Throws `Error` unless `save_scene` writes files with this extension.
void check_scene_format(const std::filesystem::path& path);

/// Writes a .json scene file that holds the whole scene, or a .vox file of its voxels. The file appears whole
/// or not at all. Returns what the format could not hold, a sentence each.
std::vector<std::string> save_scene(const Scene& scene, const std::filesystem::path& path);

}  // namespace voxlume
