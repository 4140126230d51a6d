#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <voxlume/material.hpp>

namespace voxlume::io::obj {

struct TextureMap {
  std::string name;              ///< As written.
  std::filesystem::path folder;  ///< Of the MTL file.
  Texture mapping;               ///< Without its bitmap.
};

/// One `newmtl` block as written. What it leaves out says as much as what it gives.
struct MtlMaterial {
  std::optional<Color> diffuse, specular, emission, filter;                         ///< Kd, Ks, Ke, Tf
  std::optional<float> exponent, ior, dissolve, transparency, roughness, metallic;  ///< Ns, Ni, d, Tr, Pr, Pm
  std::optional<float> illum;
  std::optional<TextureMap> diffuse_map, emission_map, dissolve_map;
};

using MtlLibrary = std::map<std::string, MtlMaterial>;

/// Adds the materials of an MTL file in `folder`. Throws `Error` with the line.
void read_mtl(std::string_view text, const std::filesystem::path& folder, MtlLibrary& library);

}  // namespace voxlume::io::obj
