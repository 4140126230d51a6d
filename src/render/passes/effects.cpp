#include "render/passes/effects.hpp"

#include "film_passes.hpp"
#include "layout/effects.hpp"
#include "render/convert.hpp"

namespace voxlume::render {

std::vector<Pass> lens_effects(const Effects& /*effects*/, const layout::Camera& /*camera*/, int /*frame*/) {
  return {};
}

std::vector<Pass> film_effects(const Film& film, int frame, int top) {
  std::vector<Pass> list;
  if (film.cube) {
    list.push_back(
        {.code = &passes::grade,
         .after = PassPoint::tone_map,
         .reads = {cube_buffer},
         .writes = {"color"},
         .parameters = layout::Grading{to_layout(film.cube->lowest), to_layout(film.cube->highest)}});
  }
  if (film.effects.grain > 0) {
    list.push_back({.code = &passes::add_grain,
                    .after = PassPoint::tone_map,
                    .writes = {"color"},
                    .parameters = layout::Grain{film.effects.grain, frame, top}});
  }
  return list;
}

}  // namespace voxlume::render
