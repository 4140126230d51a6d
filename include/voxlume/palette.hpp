/// Few colours to stand for many.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <voxlume/image.hpp>

namespace voxlume {

struct Swatch {
  Rgba8 color{};            ///< sRGB; its alpha is ignored.
  double weight = 1;        ///< How much its error counts; above 0.
  std::uint32_t group = 0;  ///< Swatches of different groups never share an entry.
};

struct Palette {
  std::vector<Swatch> entries;         ///< Each has the weight of all that it stands for.
  std::vector<std::uint32_t> indices;  ///< For each swatch, its entry.
};

/// At most `most` entries, or one for each group if that is more. Where they suffice, no colour changes.
Palette quantize(std::span<const Swatch> swatches, std::size_t most);

}  // namespace voxlume
