#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "io/scene_file/json.hpp"
#include "io/scene_file/library.hpp"

namespace voxlume::io::scene_file {

/// The materials of one scene file. Their names mean nothing in the files that it places.
class Materials {
 public:
  Materials(Library& library, std::filesystem::path folder) : library_(library), folder_(std::move(folder)) {}

  /// Each member of `object` is a material under its name.
  void define(const Json& object);

  /// What an entry of `objects` gives as its `material` or its `layers`, if anything.
  Id<Material> of_object(const Json& object);

 private:
  /// The name of a material, or a material written in place.
  Id<Material> resolve(const Json& json);
  Id<Material> read_blend(const Json& layers, const std::string& name);
  Id<Material> read_material(const Json& json, const std::string& name);
  Texture read_texture(const Json& json);

  Library& library_;
  std::filesystem::path folder_;
  const Json* definitions_ = nullptr;
  std::map<std::string, Id<Material>> named_;
};

}  // namespace voxlume::io::scene_file
