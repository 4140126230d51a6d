/// The oracle of traversal: every ray against every primitive, in double precision.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <voxlume/scene.hpp>

#include "device/device.hpp"

namespace voxlume::testing {

/// In the scene's own space.
struct Ray {
  Double3 origin, direction;
  double t_max = Bounds::far;
};

/// The edits that made a grid, so that the oracle need not trust its storage. A later edit of a cell wins.
using Edits = std::vector<PlacedVoxel>;

struct Verdict {
  std::string faults;  ///< The first few wrong answers; empty if there are none.
  int hits = 0;        ///< By brute force.
  int leaks = 0;       ///< Answers of "nothing", over all four kinds of query.
};

/// Asks for the closest hit and for any hit, as coherent rays and as scattered ones. Floats cannot tell a ray
/// from its near neighbours, so an answer is right if it lies between theirs. `grids` goes with the scene's.
Verdict judge(device::Device& on, const Scene& scene, std::span<const Edits> grids,
              std::span<const Ray> rays);

/// Hills of stone under soil under grass, with ore scattered in the stone.
VoxelGrid layered_terrain(Int3 size);

}  // namespace voxlume::testing
