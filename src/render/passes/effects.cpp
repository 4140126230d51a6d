#include "render/passes/effects.hpp"

#include <fmt/format.h>

#include "depth_of_field_passes.hpp"
#include "film_passes.hpp"
#include "layout/effects.hpp"
#include "lens_passes.hpp"
#include "motion_blur_passes.hpp"
#include "render/convert.hpp"

namespace voxlume::render {
namespace {

/// The name of an effect's buffer.
std::string own(std::string_view name, int level = 0) { return fmt::format("voxlume/{}{}", name, level); }

std::vector<Pass> depth_of_field(const layout::Camera& camera) {
  const std::string circles = own("circles"), bounds = own("bounds"), spread = own("spread");
  const std::vector threes{own("sums", 3), own("circles", 3), own("left_out", 3)},
      nines{own("sums", 9), own("circles", 9), own("left_out", 9)};
  return {
      {.code = &passes::find_circles, .reads = {"depth"}, .writes = {circles}, .parameters = camera},
      {.code = &passes::bound_circles, .reads = {circles}, .writes = {bounds}, .shrink = layout::blur_tile},
      {.code = &passes::spread_bounds, .reads = {bounds}, .writes = {spread}, .shrink = layout::blur_tile},
      // Nothing is left out of single pixels, so the third is not read.
      {.code = &passes::merge_circles,
       .reads = {"color", circles, "color"},
       .writes = threes,
       .parameters = 1},
      {.code = &passes::merge_circles, .reads = threes, .writes = nines, .parameters = 3},
      {.code = &passes::gather_circles,
       .reads = {spread, "color", circles, threes[0], threes[1], threes[2], nines[0], nines[1], nines[2]},
       .writes = {"color"}}};
}

std::vector<Pass> motion_blur(float shutter) {
  return {{.code = &passes::find_streaks,
           .reads = {"motion"},
           .writes = {own("streaks")},
           .parameters = shutter,
           .shrink = layout::blur_tile},
          {.code = &passes::spread_streaks,
           .reads = {own("streaks")},
           .writes = {own("streaks", 1)},
           .shrink = layout::blur_tile},
          {.code = &passes::gather_streaks,
           .reads = {own("streaks", 1), "color", "depth", "motion"},
           .writes = {"color"},
           .parameters = shutter}};
}

/// Each octave of distance gets the same light, out to a quarter of the shorter side. The last may be only
/// part of one, so that the glow does not jump when the picture's size changes.
std::vector<Pass> bloom(float share, int side) {
  const float octaves = std::max(std::log2(static_cast<float>(side) / 8), 1.0f);
  const int levels = static_cast<int>(std::ceil(octaves));
  const auto buffer = [](int level) { return level == 0 ? "color" : own("glow", level); };
  std::vector<Pass> list;
  for (int level = 1; level <= levels; ++level)
    list.push_back({.code = &passes::halve,
                    .reads = {buffer(level - 1)},
                    .writes = {buffer(level)},
                    .shrink = 1 << level});
  for (int level = levels - 1; level >= 0; --level) {
    const float part = std::min(octaves - static_cast<float>(level), 1.0f);
    list.push_back(
        {.code = &passes::add_doubled,
         .reads = {buffer(level + 1)},
         .writes = {buffer(level)},
         .parameters = level > 0 ? layout::Shares{1, part} : layout::Shares{1 - share, share / octaves},
         .shrink = 1 << level});
  }
  return list;
}

}  // namespace

std::vector<Pass> lens_effects(const Effects& effects, const layout::Camera& camera, int width, int height) {
  std::vector<Pass> list;
  const auto add = [&](const char* name, std::vector<Pass> effect) {
    for (Pass& pass : effect) {
      pass.name = name;
      pass.sets_every_channel = true;
      list.push_back(std::move(pass));
    }
  };
  if (camera.has_lens) add("depth_of_field", depth_of_field(camera));
  if (effects.shutter > 0) add("motion_blur", motion_blur(effects.shutter));
  if (effects.bloom > 0) add("bloom", bloom(effects.bloom, std::min(width, height)));
  if (effects.aberration > 0)
    add("aberration", {{.code = &passes::part_colors,
                        .reads = {"color"},
                        .writes = {"color"},
                        .parameters = effects.aberration}});
  return list;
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
