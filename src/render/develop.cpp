#include "render/develop.hpp"

#include "render/convert.hpp"

namespace voxlume::render {

Bitmap develop(device::Device& device, const Image& image, const Film& film) {
  layout::Development how{std::exp2(film.exposure_ev), static_cast<layout::ToneMap>(film.tonemap)};
  std::vector<layout::MapTexel> entries;
  if (film.cube) {
    for (const Color entry : film.cube->entries) entries.push_back({to_layout(entry)});
    how = {how.gain,
           how.tone_map,
           entries.data(),
           film.cube->side,
           to_layout(film.cube->lowest),
           to_layout(film.cube->highest)};
  }
  Bitmap bitmap(image.width, image.height);
  device.develop({reinterpret_cast<const layout::Triple*>(image.pixels.data()), image.pixels.size()}, how,
                 reinterpret_cast<std::int32_t*>(bitmap.pixels.data()));
  return bitmap;
}

}  // namespace voxlume::render
