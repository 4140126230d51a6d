/// The files through which our programs and the peers' share their work: each is a bare array of one type.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <vector>

#include <voxlume/math.hpp>

namespace voxlume::bench {

using Path = std::filesystem::path;

template <class T>
void write_array(const Path& path, const std::vector<T>& items) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

template <class T>
std::vector<T> read_array(const Path& path) {
  std::vector<T> items(std::filesystem::file_size(path) / sizeof(T));
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return items;
}

struct Ball {
  Float3 center;
  float radius;
};

/// Triangles, quads or spheres, but only one of them.
struct Faces {
  std::vector<Float3> positions;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::vector<std::array<std::uint32_t, 4>> quads;
  std::vector<Ball> spheres;

  void write(const Path& folder) const {
    write_array(folder / "positions", positions);
    write_array(folder / "triangles", triangles);
    write_array(folder / "quads", quads);
    write_array(folder / "spheres", spheres);
  }
  static Faces read(const Path& folder) {
    return {read_array<Float3>(folder / "positions"),
            read_array<std::array<std::uint32_t, 3>>(folder / "triangles"),
            read_array<std::array<std::uint32_t, 4>>(folder / "quads"), read_array<Ball>(folder / "spheres")};
  }
};

/// A ray and our answer to it.
struct TracedRay {
  Float3 origin, direction;
  float t_max;
  bool hit;
  float t;  ///< Of the closest hit.
};

/// Rays of these kinds ask only whether anything is in the way.
inline bool is_occlusion(std::string_view kind) { return kind == "shadow" || kind == "sun"; }

}  // namespace voxlume::bench
