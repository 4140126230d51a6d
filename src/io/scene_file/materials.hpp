#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>

#include "io/scene_file/data.hpp"
#include "io/scene_file/json.hpp"
#include "io/scene_file/library.hpp"

namespace voxlume::io::scene_file {

inline constexpr std::array texture_slots{
    std::pair{"color_texture", &Material::color_texture},
    std::pair{"emission_texture", &Material::emission_texture},
    std::pair{"roughness_metallic_texture", &Material::roughness_metallic_texture},
    std::pair{"normal_texture", &Material::normal_texture},
    std::pair{"coat_normal_texture", &Material::coat_normal_texture},
    std::pair{"anisotropy_direction_texture", &Material::anisotropy_direction_texture},
};

inline const std::vector<std::string> wrap_names{"repeat", "clamp", "mirror"};
inline const std::vector<std::string> channel_names{"red", "green", "blue", "alpha"};

/// `start` with 1 for each factor that a texture of `textured` multiplies: a texture should show as it was
/// painted unless the file gives its factor.
Material unpainted(const Material& textured, Material start);

/// The materials of one scene file. Their names mean nothing in the files that it places.
class Materials {
 public:
  Materials(Library& library, Data& data, std::filesystem::path folder)
      : library_(library), data_(data), folder_(std::move(folder)) {}

  /// Each member of `object` is a material under its name.
  void define(const Json& object);

  /// What an entry of `objects` gives as its `material` or its `layers`, if anything.
  Id<Material> of_object(const Json& object);

  /// The name of a material, or a material written in place.
  Id<Material> resolve(const Json& json);

 private:
  Id<Material> read_blend(const Json& layers, const std::string& name);
  Id<Material> read_material(const Json& json, const std::string& key);
  Texture read_texture(const Json& json);

  Library& library_;
  Data& data_;
  std::filesystem::path folder_;
  const Json* definitions_ = nullptr;
  std::map<std::string, Id<Material>> named_;
};

}  // namespace voxlume::io::scene_file
