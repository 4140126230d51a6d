#include "render/layers.hpp"

#include "render/path_mode.hpp"

namespace voxlume::render {
namespace {

/// Calls `take` with each pixel's place and the sums of its samples' four columns, on many threads.
template <class Take>
void trace_pass(device::Device& device, FrameSetup& setup, layout::Pass pass, const Film& film, int samples,
                const Take& take) {
  setup.frame.pass = pass;
  const std::vector<layout::Tile> tiles = tiles_of(film, samples);
  device.render(setup.scene, setup.frame,
                {tiles, [](std::size_t /*tile*/) { return true; },
                 [&](std::size_t i, const layout::TileSums& sums, std::uint64_t /*rays*/) {
                   for (int y = 0; y < tiles[i].height; ++y) {
                     for (int x = 0; x < tiles[i].width; ++x)
                       take(tiles[i].x + x, tiles[i].y + y, sums.rows[y * layout::tile_side + x]);
                   }
                 }});
}

std::uint32_t id_of(const DeviceScene& built, std::int32_t source, std::int32_t primitive) {
  if (source >= 0) return built.geometry().object_at(source, primitive) + 1;
  return source > layout::hit_first_grid ? 0
                                         : built.voxels().sources[layout::hit_first_grid - source].object + 1;
}

}  // namespace

Layers trace_layers(const DeviceScene& built, FrameSetup setup, const Film& film, int samples, bool centers) {
  setup.frame.has_media = setup.frame.fog_light = false;
  Layers layers{.normal = {film.width, film.height}, .albedo = {film.width, film.height}};
  const auto mean = [&](const float* sum) {
    return Float3{sum[0], sum[1], sum[2]} / static_cast<float>(samples);
  };
  const Transform to_scene = built.to_render().inverse();
  trace_pass(built.device(), setup, layout::Pass::albedo, film, samples,
             [&](int x, int y, const float* sum) { layers.albedo.at(x, y) = mean(sum); });
  trace_pass(built.device(), setup, layout::Pass::normal, film, samples, [&](int x, int y, const float* sum) {
    layers.normal.at(x, y) = Float3(to_scene.vector(Double3(mean(sum))));
  });
  if (!centers) return layers;

  layers.depth = {film.width, film.height};
  layers.id = {film.width, film.height};
  trace_pass(built.device(), setup, layout::Pass::center, film, 1, [&](int x, int y, const float* columns) {
    const auto source = static_cast<std::int32_t>(columns[1]);
    layers.depth.at(x, y) =
        source == layout::hit_nothing ? std::numeric_limits<float>::infinity() : columns[0];
    layers.id.at(x, y) = id_of(
        built, source, static_cast<std::int32_t>(columns[2]) << 16 | static_cast<std::int32_t>(columns[3]));
  });
  return layers;
}

}  // namespace voxlume::render
