#include "render/develop.hpp"

#include <algorithm>

#include <voxlume/parameters.hpp>

#include "base/fail.hpp"
#include "render/passes/pass_runner.hpp"

namespace voxlume::render {

Bitmap develop(device::Device& device, const Image& image, std::span<const float> alpha, Film film,
               std::span<const Pass> passes, int frame) {
  if (film.cube) validate(*film.cube);
  if (image.pixels.size() != static_cast<std::size_t>(image.width) * image.height)
    fail("the image's pixels do not match its size");
  if (!alpha.empty() && alpha.size() != image.pixels.size())
    fail("the frame's alpha is not of its image's size");
  film.transparent = !alpha.empty();

  PassRunner runner(device);
  runner.begin(passes, {}, {}, frame);
  Bitmap bitmap(image.width, image.height);
  // In strips, a huge picture takes little memory. But a pass of the user's may read any pixel.
  const bool whole = std::ranges::contains(passes, PassPoint::tone_map, &Pass::after);
  const int rows = whole ? image.height : 1 + strip_pixels / (image.width + layout::picture_margin);
  for (int top = 0; top < image.height && image.width > 0; top += rows) {
    const Buffer strip =
        runner.upload(image.width, std::min(rows, image.height - top), &image.at(0, top),
                      alpha.empty() ? nullptr : &alpha[static_cast<std::size_t>(top) * image.width]);
    runner.show_rows(strip, film, top, &bitmap.at(0, top));
  }
  return bitmap;
}

}  // namespace voxlume::render
