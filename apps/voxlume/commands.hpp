/// Each command returns its exit status or throws `Error`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <voxlume/convert.hpp>
#include <voxlume/files.hpp>
#include <voxlume/renderer.hpp>

#include "aliases.hpp"
#include "motion.hpp"
#include "samples/samples.hpp"

namespace voxlume::app {

struct RenderOptions {
  std::vector<std::string> scenes;
  std::optional<std::string> output;
  std::optional<std::string> stats;
  std::optional<std::string> camera;  ///< One of the scene's named cameras.
  std::vector<Assignment> assignments;
  std::optional<FrameRange> frames;
  Motion motion;
  LoadOptions load;
  DeviceOptions device;
  bool quiet = false;
};

struct ConvertOptions {
  std::string scene, output;
  std::vector<Assignment> assignments;
  VoxelizeOptions voxels;
  LoadOptions load;
  int threads = 0;
  bool quiet = false;
};

int run_convert(const ConvertOptions& options);
int run_render(const RenderOptions& options);
int run_info(const std::string& name, const samples::Options& options, bool as_json);
int run_devices();
int run_parameters();

}  // namespace voxlume::app
