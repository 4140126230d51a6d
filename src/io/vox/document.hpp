/// What a MagicaVoxel file says, in its own terms: Z is up, and a colour is an index from 1 to 255.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <voxlume/image.hpp>
#include <voxlume/math.hpp>

namespace voxlume::io::vox {

/// From MagicaVoxel's space to ours: (x, y, z) becomes (x, z, -y).
inline constexpr Transform to_y_up{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};

/// The properties of a node, layer, material or camera. MagicaVoxel leaves out those that are zero.
struct Dictionary {
  std::map<std::string, std::string, std::less<>> entries;

  /// Empty if the key is missing.
  [[nodiscard]] std::string_view text(std::string_view key) const;
  /// Nothing unless the key holds a finite number.
  [[nodiscard]] std::optional<double> number(std::string_view key) const;
  /// Nothing unless the key holds three.
  [[nodiscard]] std::optional<Double3> vector(std::string_view key) const;
};

struct Model {
  Int3 size;
  std::string_view voxels;  ///< Four bytes each: x, y, z and the colour.
  Bounds bounds;            ///< Around the centres of its voxels, which some programs put outside `size`.

  [[nodiscard]] std::size_t count() const { return voxels.size() / 4; }
  [[nodiscard]] Int3 cell(std::size_t i) const { return {byte(4 * i), byte(4 * i + 1), byte(4 * i + 2)}; }
  [[nodiscard]] int color(std::size_t i) const { return byte(4 * i + 3); }

 private:
  [[nodiscard]] int byte(std::size_t i) const { return static_cast<unsigned char>(voxels[i]); }
};

/// A transform, a group or a shape, as it is at its first keyframe.
struct Node {
  bool hidden = false;
  std::optional<int> layer;
  Transform transform;
  std::vector<int> children;
  std::optional<int> model;
};

struct Document {
  std::vector<Model> models;
  std::map<int, Node> nodes;
  std::set<int> hidden_layers;
  std::array<Rgba8, 256> palette;
  std::array<Dictionary, 256> materials;
  std::map<int, Dictionary> cameras;
};

/// The result points into `bytes`.
Document parse(std::string_view bytes);

}  // namespace voxlume::io::vox
