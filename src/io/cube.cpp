/// Colour look-up tables, as Adobe's tools and DaVinci Resolve save them.
#include <algorithm>

#include <voxlume/files.hpp>
#include <voxlume/parameters.hpp>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "io/naming_file.hpp"
#include "io/word_reader.hpp"

namespace voxlume {
namespace {

constexpr int longest_curve = 65'536;
/// Of the cube that stands in for three curves.
constexpr int curve_cube_side = 65;
/// The largest cube with 64 characters to an entry.
constexpr std::uint64_t most_bytes =
    64ull * ColorCube::most_side * ColorCube::most_side * ColorCube::most_side;

Color read_color(io::WordReader& words, double red) {
  const Color color(Double3{red, words.number(), words.number()});
  if (!is_finite(color)) words.fail_here("a number is not finite");
  return color;
}

int read_size(io::WordReader& words, int most) {
  const double size = words.number();
  if (!(size >= 2 && size <= most) || size != std::trunc(size))
    words.fail_here(fmt::format("the size is {}; it must be a whole number from 2 to {}", size, most));
  return static_cast<int>(size);
}

/// The cube that takes each channel through its own curve.
std::vector<Color> cube_of_curves(const std::vector<Color>& curves, int side) {
  std::vector<Color> steps;
  for (int i = 0; i < side; ++i) {
    const double place = i * static_cast<double>(curves.size() - 1) / (side - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), curves.size() - 2);
    const auto share = static_cast<float>(place - static_cast<double>(below));
    steps.push_back(curves[below] * (1 - share) + curves[below + 1] * share);
  }
  std::vector<Color> entries;
  for (const Color blue : steps) {
    for (const Color green : steps) {
      for (const Color red : steps) entries.push_back({red.x, green.y, blue.z});
    }
  }
  return entries;
}

ColorCube parse_cube(std::string_view text) {
  io::WordReader words(text);
  ColorCube cube;
  int curve_length = 0;
  for (std::string_view word = words.word(); !word.empty(); word = words.word()) {
    if (const std::optional<double> red = io::to_number(word)) {
      cube.entries.push_back(read_color(words, *red));
    } else if (word == "LUT_3D_SIZE") {
      cube.side = read_size(words, ColorCube::most_side);
    } else if (word == "LUT_1D_SIZE") {
      curve_length = read_size(words, longest_curve);
    } else if (word == "DOMAIN_MIN" || word == "DOMAIN_MAX") {
      (word == "DOMAIN_MIN" ? cube.lowest : cube.highest) = read_color(words, words.number());
    } else if (word == "LUT_3D_INPUT_RANGE" || word == "LUT_1D_INPUT_RANGE") {
      for (Color* end : {&cube.lowest, &cube.highest})
        *end = Color{1, 1, 1} * static_cast<float>(words.number());
    } else if (word.starts_with('#') || cube.entries.empty()) {
      words.line();  // A comment, the title, or a keyword of one program's own.
    } else {
      words.unexpected(word, "a number");
    }
  }

  if (cube.side == 0 && curve_length == 0)
    fail("it is not a .cube table: there is no LUT_3D_SIZE or LUT_1D_SIZE");
  if (cube.side > 0 && curve_length > 0) fail("a 1D shaper before a 3D table is not supported");
  const int expected = curve_length > 0 ? curve_length : cube.side * cube.side * cube.side;
  if (std::ssize(cube.entries) != expected)
    fail("the table has {} entries, but its size calls for {}", cube.entries.size(), expected);
  if (curve_length > 0) {
    cube.side = std::min(curve_length, curve_cube_side);
    cube.entries = cube_of_curves(cube.entries, cube.side);
  }
  validate(cube);
  return cube;
}

}  // namespace

ColorCube load_cube(const std::filesystem::path& path) {
  return io::naming_file(path, [&] {
    if (regular_file_size(path) > most_bytes) fail("the file is larger than {} MiB", most_bytes >> 20);
    return parse_cube(read_file(path));
  });
}

}  // namespace voxlume
