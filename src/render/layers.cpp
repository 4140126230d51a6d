#include "render/layers.hpp"

#include <algorithm>

namespace voxlume::render {
namespace {

/// Calls `take` with each pixel's place and the sums of its samples' four columns, on many threads.
template <class Take>
void trace_pass(device::Device& device, FrameSetup& setup, layout::Pass pass,
                std::span<const layout::Tile> tiles, const Take& take) {
  if (tiles.empty()) return;
  setup.frame.pass = pass;
  setup.frame.has_media = setup.frame.fog_light = false;
  device.render(setup.scene, setup.frame,
                {tiles, [](std::size_t /*tile*/) { return true; },
                 [&](std::size_t i, const layout::TileSums& sums, std::uint64_t /*rays*/) {
                   for (int y = 0; y < tiles[i].height; ++y) {
                     for (int x = 0; x < tiles[i].width; ++x)
                       take(tiles[i].x + x, tiles[i].y + y, sums.rows[y * layout::tile_side + x]);
                   }
                 }});
}

/// Whether a tile, which starts at the image's row `top`, has no step of more than a few per cent in it or
/// along its sides.
bool is_smooth(const Image& image, const layout::Tile& tile, int top) {
  const auto near = [](Color a, Color b) { return dot(a - b, a - b) <= 1e-3f * dot(a, a); };
  for (int y = std::max(top - 1, 0); y < top + tile.height; ++y) {
    for (int x = std::max(tile.x - 1, 0); x < tile.x + tile.width; ++x) {
      if (!near(image.at(x, y), image.at(std::min(x + 1, image.width - 1), y)) ||
          !near(image.at(x, y), image.at(x, std::min(y + 1, image.height - 1))))
        return false;
    }
  }
  return true;
}

std::uint32_t id_of(const DeviceScene& built, std::int32_t source, std::int32_t primitive) {
  if (source >= 0) return built.geometry().object_at(source, primitive) + 1;
  return source > layout::hit_first_grid ? 0
                                         : built.voxels().sources[layout::hit_first_grid - source].object + 1;
}

}  // namespace

Layers trace_layers(const DeviceScene& built, FrameSetup setup, const Film& film, int samples, bool centers) {
  const std::vector<layout::Tile> tiles = tiles_of(film.width, {0, film.height}, samples);
  Layers layers{.normal = {film.width, film.height}, .albedo = {film.width, film.height}};
  const auto mean = [&](const float* sum) {
    return Float3{sum[0], sum[1], sum[2]} / static_cast<float>(samples);
  };
  const Transform to_scene = built.to_render().inverse();
  trace_pass(built.device(), setup, layout::Pass::albedo, tiles,
             [&](int x, int y, const float* sum) { layers.albedo.at(x, y) = mean(sum); });
  trace_pass(built.device(), setup, layout::Pass::normal, tiles, [&](int x, int y, const float* sum) {
    layers.normal.at(x, y) = Float3(to_scene.vector(Double3(mean(sum))));
  });
  if (!centers) return layers;

  layers.depth = {film.width, film.height};
  layers.id = {film.width, film.height};
  trace_pass(built.device(), setup, layout::Pass::center, tiles_of(film.width, {0, film.height}, 1),
             [&](int x, int y, const float* columns) {
               const auto source = static_cast<std::int32_t>(columns[1]);
               layers.depth.at(x, y) =
                   source == layout::hit_nothing ? std::numeric_limits<float>::infinity() : columns[0];
               layers.id.at(x, y) =
                   id_of(built, source,
                         static_cast<std::int32_t>(columns[2]) << 16 | static_cast<std::int32_t>(columns[3]));
             });
  return layers;
}

Guide trace_guide(device::Device& device, FrameSetup setup, layout::Pass pass, int width, Rows rows,
                  int samples) {
  Guide guide{{width, rows.count}, {width, rows.count}, {width, rows.count}};
  std::vector<layout::Tile> tiles = tiles_of(width, rows, 0);
  const auto add = [&](int before, int total) {
    if (total == before) return;
    for (layout::Tile& tile : tiles)
      std::tie(tile.first_sample, tile.sample_count) = std::pair{before, total - before};
    const auto kept = static_cast<float>(before), count = static_cast<float>(total);
    trace_pass(device, setup, pass, tiles, [&](int x, int y, const float* sum) {
      Color& color = guide.color.at(x, y - rows.top);
      float& clear = guide.clear.at(x, y - rows.top);
      const Color mean = (color * kept + Color{sum[0], sum[1], sum[2]}) / count, change = mean - color;
      guide.variance.at(x, y - rows.top) = luminance(change * change) * kept / (count - kept);
      color = mean;
      clear = (clear * kept + sum[3]) / count;
    });
  };
  add(0, 1);
  if (samples == 1) return guide;
  std::erase_if(tiles,
                [&](const layout::Tile& tile) { return is_smooth(guide.color, tile, tile.y - rows.top); });
  add(1, samples / 2);
  add(samples / 2, samples);
  return guide;
}

}  // namespace voxlume::render
