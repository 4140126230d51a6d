#include <algorithm>
#include <cstdint>
#include <numeric>

#include "base/byte_reader.hpp"
#include "base/fail.hpp"
#include "base/file.hpp"
#include "io/formats.hpp"
#include "io/polygon.hpp"
#include "io/recenter.hpp"
#include "io/word_reader.hpp"
#include "scene/limits.hpp"

namespace voxlume::io {
namespace {

constexpr std::size_t title_bytes = 80, header_bytes = 84, triangle_bytes = 50;

/// Facets share no corners. Their normals are left out: programs write zeros and worse, and facets are flat.
struct Facets {
  std::vector<Double3> corners;
  std::vector<std::uint32_t> sizes;
};

/// CAD programs also write the keywords in capitals.
bool is(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, [](char a, char b) { return (a | 0x20) == b; });
}

/// Binary titles often start with "solid" too, but the count after them holds bytes that text does not.
bool is_text(std::string_view bytes) {
  return std::ranges::none_of(bytes.substr(0, header_bytes), [](unsigned char c) { return c < '\t'; });
}

void check_corners(std::uint64_t count) {
  if (count > limits::vertices) fail("it has more than {} vertices", limits::vertices);
}

Facets read_binary(std::string_view bytes) {
  ByteReader reader(bytes);
  reader.skip(title_bytes);
  std::uint64_t count = reader.read<std::uint32_t>();
  // Programs that stream their output leave the count at zero.
  if (count == 0 && reader.rest().size() % triangle_bytes == 0) count = reader.rest().size() / triangle_bytes;
  reader.require(count, triangle_bytes);
  check_corners(3 * count);

  Facets facets{.sizes = std::vector<std::uint32_t>(count, 3)};
  facets.corners.reserve(3 * count);
  for (std::uint64_t i = 0; i < count; ++i) {
    ByteReader facet = reader.part(triangle_bytes);
    facet.skip(sizeof(Float3));
    for (int corner = 0; corner < 3; ++corner) {
      facets.corners.push_back({facet.read<float>(), facet.read<float>(), facet.read<float>()});
    }
  }
  return facets;
}

/// Reads what follows the word "facet".
void read_facet(WordReader& words, Facets& facets) {
  std::string_view word = words.word();
  for (; !is(word, "vertex"); word = words.word()) {
    if (word.empty() || is(word, "endfacet")) words.unexpected(word, "'vertex'");
  }
  std::uint32_t size = 0;
  for (; is(word, "vertex"); word = words.word(), ++size) {
    check_corners(facets.corners.size() + 1);
    facets.corners.push_back({words.number(), words.number(), words.number()});
  }
  if (size < 3) words.unexpected(word, "'vertex'");
  if (is(word, "endloop")) word = words.word();
  if (!is(word, "endfacet")) words.unexpected(word, "'endfacet'");
  facets.sizes.push_back(size);
}

Facets read_text(std::string_view bytes) {
  WordReader words(bytes);
  const auto opens_solid = [&] { return is(words.word().substr(0, 5), "solid"); };
  if (!opens_solid()) fail("it is not an STL file, which is binary or starts with 'solid'");
  Facets facets;
  // A file may hold several solids. Names run to the end of their line.
  do {
    words.line();
    for (std::string_view word = words.word(); !is(word.substr(0, 8), "endsolid"); word = words.word()) {
      if (is(word, "color")) {
        words.line();
      } else if (is(word, "facet")) {
        read_facet(words, facets);
      } else {
        words.unexpected(word, "'facet' or 'endsolid'");
      }
    }
    words.line();
  } while (opens_solid());
  return facets;
}

}  // namespace

Scene read_stl(const std::filesystem::path& path) {
  const Facets facets = [bytes = read_file(path)] {
    return is_text(bytes) ? read_text(bytes) : read_binary(bytes);
  }();
  auto [positions, transform] = recenter(facets.corners);
  Mesh mesh{.positions = std::move(positions)};
  std::vector<std::uint32_t> corners;
  std::uint32_t first = 0;
  for (const std::uint32_t size : facets.sizes) {
    corners.resize(size);
    std::iota(corners.begin(), corners.end(), first);
    triangulate(mesh.positions, corners, mesh.triangles);
    first += size;
  }

  Scene scene;
  scene.usual_up = UpAxis::z;  // As on a printer's bed.
  if (!mesh.triangles.empty()) scene.add(Object{.shape = scene.add(std::move(mesh)), .transform = transform});
  return scene;
}

}  // namespace voxlume::io
