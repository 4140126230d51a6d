#pragma once

#include <array>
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
  float bump_scale = 1;          ///< -bm
};

/// A statement of the physically based extension to MTL, such as `Pr`, whose map is `map_Pr`.
struct PbrKey {
  const char *keyword, *parameter;
  float Material::* member;
  float unit = 1;
};

inline constexpr std::array pbr_keys{
    PbrKey{"pr", "roughness", &Material::roughness},
    PbrKey{"pm", "metallic", &Material::metallic},
    PbrKey{"ps", "sheen", &Material::sheen},
    PbrKey{"pc", "coat", &Material::coat},
    PbrKey{"pcr", "coat_roughness", &Material::coat_roughness},
    PbrKey{"aniso", "anisotropy", &Material::anisotropy},
    PbrKey{"anisor", "anisotropy_rotation", &Material::anisotropy_degrees, 360},
};

/// One `newmtl` block as written. What it leaves out says as much as what it gives.
struct MtlMaterial {
  std::optional<Color> diffuse, specular, emission, filter;    ///< Kd, Ks, Ke, Tf
  std::optional<float> exponent, ior, dissolve, transparency;  ///< Ns, Ni, d, Tr
  std::optional<float> illum;
  std::map<std::string, float> pbr;  ///< By `PbrKey::keyword`.
  /// By the keyword of what they multiply, in lower case, or "norm" or "bump".
  std::map<std::string, TextureMap> maps;

  [[nodiscard]] bool gives(const std::string& pbr_keyword) const {
    return pbr.contains(pbr_keyword) || maps.contains(pbr_keyword);
  }
};

using MtlLibrary = std::map<std::string, MtlMaterial>;

/// Adds the materials of an MTL file in `folder`. Throws `Error` with the line.
void read_mtl(std::string_view text, const std::filesystem::path& folder, MtlLibrary& library);

}  // namespace voxlume::io::obj
