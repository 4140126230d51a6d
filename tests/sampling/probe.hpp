/// The kernels' samplers on arrays. Like the lane operations, they are compiled for each target.
#pragma once

#include "layout/frame.hpp"
#include "layout/scene.hpp"

namespace voxlume::testing {

/// Samplers take their random numbers from an item's `direction`. The others take what a sampler gave.
enum class Subject {
  sample_bsdf,  ///< Its `index` is 1 for a dive.
  eval_bsdf,
  sample_phase,
  eval_phase,
  sample_dive,
  sample_flight,  ///< Along `wo` from `position`. Its weight is a shadow ray's transmittance over one unit.
  sample_wavelength,
  sample_map,
  eval_map,
  sample_sky,
  eval_sky,  ///< What a path finds that was drawn with the item's pdf.
  choose_by_alias,
  choose_by_tree,
  eval_node,  ///< The importance of the four groups of node `index`, as its weight and pdf.
  sample_lamps,
};

struct Item {
  layout::Triple direction;
  layout::Triple weight;  ///< Always a value over the pdf.
  float pdf;
  float distance;  ///< Or what a choice leaves of its random number.
  std::int32_t index;
};

struct Setup {
  layout::Scene scene;
  layout::Frame frame;
  std::int32_t first_material = 0, material_count = 1;  ///< Items take these in turn.
  layout::Triple wo{0, 0, 1}, coat_normal{0, 0, 1};
  bool behind = false;
  float least_chance = 0;               ///< Of a reflection; a path has one at its first vertex.
  layout::Triple position{}, normal{};  ///< Of a receiver of light.
};

/// The count is a multiple of 16.
using Probe = void(Subject, const Setup&, Item* items, int count);

}  // namespace voxlume::testing
