#include "render/bvh/heat_map.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/stopwatch.hpp"
#include "heat_passes.hpp"
#include "render/frame_setup.hpp"
#include "render/layers.hpp"
#include "render/passes/transfer.hpp"

namespace voxlume::render {
namespace {

std::uint32_t total_of(const layout::RayCost& cost) {
  return static_cast<std::uint32_t>(cost.nodes + cost.primitives + cost.voxel_steps);
}

/// The cost that gets the hottest colour. A few grazing rays may exceed it, and it is a power of two or one
/// and a half times one, so that it holds still while a camera moves.
std::uint32_t top_of_scale(std::span<const layout::RayCost> costs) {
  std::vector<std::uint32_t> totals(costs.size());
  std::ranges::transform(costs, totals.begin(), total_of);
  const auto high = totals.begin() + (std::ssize(totals) - 1) * 99 / 100;
  std::ranges::nth_element(totals, high);
  const std::uint32_t power = std::bit_ceil(std::max(*high, 8u));
  return power / 4 * 3 >= *high ? power / 4 * 3 : power;
}

/// From black through blue, magenta and orange to pale yellow, ever lighter. No channel passes the knee of
/// the default tone map, which therefore leaves them as they are.
Color heat_color(float share) {
  constexpr std::array<Float3, 6> stops{
      {{0, 0, 6}, {30, 24, 118}, {124, 34, 146}, {206, 66, 84}, {225, 146, 30}, {225, 225, 150}}};
  const float place = share * (stops.size() - 1);
  const std::size_t low = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  const Float3 srgb = (stops[low] + (stops[low + 1] - stops[low]) * (place - low)) / 255;
  return {srgb_to_linear(srgb.x), srgb_to_linear(srgb.y), srgb_to_linear(srgb.z)};
}

std::vector<Count> counts_of(std::span<const layout::RayCost> costs, std::uint32_t top) {
  std::uint64_t nodes = 0, primitives = 0, steps = 0, greatest = 0;
  for (const layout::RayCost& cost : costs) {
    nodes += static_cast<std::uint64_t>(cost.nodes);
    primitives += static_cast<std::uint64_t>(cost.primitives);
    steps += static_cast<std::uint64_t>(cost.voxel_steps);
    greatest = std::max<std::uint64_t>(greatest, total_of(cost));
  }
  return {{"mean_cost", (nodes + primitives + steps + costs.size() / 2) / costs.size()},
          {"greatest_cost", greatest},
          {"top_of_scale", top},
          {"nodes_visited", nodes},
          {"primitives_tested", primitives},
          {"voxel_steps", steps}};
}

}  // namespace

Raster<layout::RayCost> measure_costs(const DeviceScene& built, const Settings& settings,
                                      const Camera& camera) {
  device::Device& device = built.device();
  const FrameSetup setup(built, settings, camera);
  layout::HeatView view{setup.scene, setup.frame.camera};
  view.camera.has_lens = false;
  const device::Memory memory = device.allocate(sizeof view);
  device.upload(memory.get(), &view, sizeof view);

  Raster<layout::RayCost> costs(settings.film.width, settings.film.height);
  const Buffer buffer(device, costs.width, costs.height, sizeof(layout::RayCost) / sizeof(float));
  run_pass(device, passes::measure_costs,
           layout::HeatParameters{static_cast<const layout::HeatView*>(memory.get())}, {buffer});
  Transfer(device).download(buffer, costs.pixels.data());
  return costs;
}

void draw_heat_map(const Still& still, Frame& frame) {
  const Stopwatch clock;
  const Film& film = still.settings.film;
  const Raster<layout::RayCost> costs = measure_costs(still.built, still.settings, still.camera);
  const std::uint32_t top = top_of_scale(costs.pixels);
  // A scene's exposure is for its light, so it is undone.
  std::vector<Color> palette(top + 1);
  for (std::uint32_t i = 0; i <= top; ++i)
    palette[i] = heat_color(static_cast<float>(i) / top) * std::exp2(-film.exposure_ev);

  frame.image = {film.width, film.height};
  if (film.transparent) frame.alpha = {film.width, film.height};
  for (std::size_t i = 0; i < costs.pixels.size(); ++i) {
    const float alpha = film.transparent ? frame.alpha.pixels[i] = costs.pixels[i].hit : 1;
    frame.image.pixels[i] = palette[std::min(total_of(costs.pixels[i]), top)] * alpha;
  }
  frame.rays = costs.pixels.size();
  frame.samples_per_pixel = 1;
  frame.counts = counts_of(costs.pixels, top);
  frame.passes.push_back({"heat", clock.milliseconds()});
  if (film.passes)
    frame.layers = trace_layers(still.built, {still.built, still.settings, still.camera}, film, 1, true);
}

}  // namespace voxlume::render
