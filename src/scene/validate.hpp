/// The parts of `Scene::validate`. Each throws `Error`, and passes over what was removed.
#pragma once

#include <voxlume/scene.hpp>

namespace voxlume {

void validate_counts(const Scene& scene);

/// Of any list but the grids.
template <class T>
void validate_item(const Scene& scene, std::uint32_t index);

/// Chunks that are as they were at revision `valid` of the grid's journal are not looked at.
void validate_grid(const Scene& scene, std::uint32_t index, std::uint64_t valid);

/// Only the ids that materials and grids hold.
void validate_links(const Scene& scene);

}  // namespace voxlume
