#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <voxlume/material.hpp>

#include "io/gltf/textures.hpp"

namespace voxlume::io::gltf {

struct Surface {
  Material material{};
  /// The n of each TEXCOORD_n that its textures use. The first is for `Mesh::uvs`, and the second for
  /// `Mesh::second_uvs`.
  std::vector<std::size_t> uv_sets{};
  /// What `clamp_to_ranges` said of it.
  std::string clamped{};
};

/// The texture infos that `read_surface` may ask `Textures` for.
std::vector<Value> texture_infos(const Value& material);

/// Converts one entry of `materials`, with its extensions.
Surface read_surface(const Value& material, Textures& textures);

}  // namespace voxlume::io::gltf
