#include "accel/map_sampler.hpp"

#include <bit>
#include <numeric>

#include "base/parallel.hpp"

namespace voxlume::accel {
namespace {

/// A sun that overflowed a file of half floats is as bright as those get.
float usable(float radiance) {
  return radiance > 0 ? std::isinf(radiance) ? 65504 : std::min(radiance, 1e20f) : 0;
}

/// The sum of `row_sum(y)`, whatever the threads.
template <class RowSum>
auto sum_rows(int height, const RowSum& row_sum) {
  using Sum = decltype(row_sum(0));
  std::vector<Sum> sums(height);
  parallel_for(sums.size(), 16, [&](std::size_t y) { sums[y] = row_sum(static_cast<int>(y)); });
  return std::accumulate(sums.begin(), sums.end(), Sum{});
}

/// Writes how each square of four weights is split, and returns the squares' weights.
template <class Weight>
Raster<float> split_level(int width, int height, const Weight& weight, layout::MapSplit* splits) {
  Raster<float> sums((width + 1) / 2, (height + 1) / 2);
  const auto at = [&](int x, int y) { return x < width && y < height ? weight(x, y) : 0.0f; };
  const auto share = [](float part, float whole) { return whole > 0 ? part / whole : 1; };
  parallel_for(sums.height, 16, [&](std::size_t row) {
    for (int x = 0, y = static_cast<int>(row); x < sums.width; ++x) {
      const float top_left = at(2 * x, 2 * y), left = top_left + at(2 * x, 2 * y + 1);
      const float top_right = at(2 * x + 1, 2 * y), right = top_right + at(2 * x + 1, 2 * y + 1);
      sums.at(x, y) = left + right;
      splits[row * sums.width + x] = {share(left, left + right), share(top_left, left),
                                      share(top_right, right)};
    }
  });
  return sums;
}

}  // namespace

MapTables::MapTables(const Image& image, bool to_be_sampled)
    : width(image.width), height(image.height), texels(image.pixels.size()) {
  const auto row = [&](int y) { return texels.span().subspan(static_cast<std::size_t>(y) * width, width); };
  const auto sin_theta = [&](int y) {
    return static_cast<float>(std::sin((y + 0.5) * std::numbers::pi / height));
  };
  const double solid_angle = 2 * std::numbers::pi * std::numbers::pi / static_cast<double>(texels.size());
  const double light =
      solid_angle * sum_rows(height, [&](int y) {
        double sum = 0;
        for (int x = 0; x < width; ++x) {
          const Color c{usable(image.at(x, y).x), usable(image.at(x, y).y), usable(image.at(x, y).z)};
          row(y)[x] = {{c.x, c.y, c.z}, luminance(c)};
          sum += luminance(c);
        }
        return sum * sin_theta(y);
      });
  if (!to_be_sampled) return;

  white_floor = sum_rows((height + 1) / 2, [&](int y) {
    Double3 sum;
    for (const layout::MapTexel& texel : row(y))
      sum = sum + Double3{texel.radiance.x, texel.radiance.y, texel.radiance.z};
    const auto above = [&](double edge) {
      return std::pow(std::sin(std::min(edge / height, 0.5) * std::numbers::pi), 2);
    };
    return sum * ((above(y + 1) - above(y)) / width);
  });
  if (height < 2) return;

  // The BSDF's samples find what is no brighter than the mean (Karlik et al. 2019).
  const auto mean = static_cast<float>(light / (4 * std::numbers::pi));
  const double total = sum_rows(height, [&](int y) {
    double sum = 0;
    const float sine = sin_theta(y);
    for (layout::MapTexel& texel : row(y)) sum += texel.density = std::max(texel.density - mean, 0.0f) * sine;
    return y == 0 || y == height - 1 ? sum / 2 : sum;
  });
  if (!(total * solid_angle > 0.05 * light)) return;
  sampled_light = total * solid_angle;
  const double scale = static_cast<double>(texels.size()) / total;
  parallel_for(texels.size(), 65536,
               [&](std::size_t i) { texels[i].density = static_cast<float>(texels[i].density * scale); });

  levels = std::bit_width(static_cast<unsigned>(std::max({width - 1, height - 2, 1})));
  const auto size_of = [&](int level) {
    return static_cast<std::size_t>(((width - 1) >> level) + 1) * (((height - 2) >> level) + 1);
  };
  std::size_t end = 0;
  for (int level = 1; level <= levels; ++level) end += size_of(level);
  splits = Table<layout::MapSplit>(end);
  const auto cell = [&](int x, int y) {
    const int next = x + 1 == width ? 0 : x + 1;
    return row(y)[x].density + row(y)[next].density + row(y + 1)[x].density + row(y + 1)[next].density;
  };
  Raster<float> sums = split_level(width, height - 1, cell, &splits[end -= size_of(1)]);
  for (int level = 2; level <= levels; ++level)
    sums = split_level(
        sums.width, sums.height, [&](int x, int y) { return sums.at(x, y); }, &splits[end -= size_of(level)]);
}

}  // namespace voxlume::accel
