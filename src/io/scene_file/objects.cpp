#include "io/scene_file/objects.hpp"

#include <array>

#include "base/fail.hpp"
#include "io/scene_file/members.hpp"
#include "io/scene_file/shapes.hpp"
#include "io/scene_file/transform.hpp"

namespace voxlume::io::scene_file {
namespace {

enum class Type { file, sphere, rectangle, box, voxels, mesh, grid };

/// Checks the keys too, since the type decides which there may be.
Type read_type(const Json& json) {
  static const std::vector<std::string> names{"file", "sphere", "rectangle", "box", "voxels", "mesh", "grid"};
  static const auto keys = [] {
    std::array<std::vector<std::string>, 7> lists{{{"file", "variant"},
                                                   {"radius"},
                                                   {"size"},
                                                   {"size"},
                                                   {"shapes", "resolution", "bounds"},
                                                   {"data"},
                                                   {"data"}}};
    for (std::vector<std::string>& list : lists)
      list.insert(list.end(),
                  {"type", "material", "layers", "translate", "rotate", "scale", "matrix", "visible"});
    return lists;
  }();
  const Json* name = json.find("type");
  const std::size_t type = name == nullptr ? 0 : name->choice("type", names);
  if (name == nullptr && (json.find("radius") != nullptr || json.find("size") != nullptr)) {
    json.refuse("a shape needs a \"type\": sphere, rectangle or box");
  }
  if (name == nullptr && json.find("shapes") != nullptr) json.refuse(R"("shapes" need the "type" "voxels")");
  json.allow_keys(keys[type]);
  return static_cast<Type>(type);
}

}  // namespace

Model read_objects(const Json& array, const std::filesystem::path& folder, Materials& materials, Data& data,
                   Library& library) {
  Model model;
  for (const Json& json : array.elements()) {
    const Type type = read_type(json);
    // Other formats flatten things by a scale of 0, and a scene that is saved must be read again.
    const Transform transform = read_transform(json, type == Type::sphere || type >= Type::mesh);
    const Id<Material> material = materials.of_object(json);
    const auto add = [&](const Shape& shape, const Transform& inner = {}) {
      model.objects.push_back({shape, material, transform * inner, read_visible(json)});
    };
    if (type == Type::file) {
      const std::filesystem::path path = read_path(json.at("file"), folder);
      const Json* variant = json.find("variant");
      const LoadOptions options{.variant = variant != nullptr ? variant->string() : ""};
      const bool visible = read_visible(json);
      at_place(json.at("file"),
               [&] { model.place({&library.model(path, options), transform, material, visible}); });
    } else if (type == Type::sphere) {
      add(Sphere{read_lengths(json.find("radius"), 1)[0]});
    } else if (type == Type::rectangle) {
      const auto size = read_lengths(json.find("size"), 2);
      add(library.rectangle(), Transform::scale({size[0], 1, size[1]}));
    } else if (type == Type::box) {
      const auto size = read_lengths(json.find("size"), 3);
      add(library.box(), Transform::scale({size[0], size[1], size[2]}));
    } else if (type == Type::voxels) {
      const Object painted = read_shapes(json, material, folder, materials, library);
      add(painted.shape, painted.transform);
    } else if (type == Type::mesh) {
      add(data.mesh(json));
    } else {
      add(data.grid(json, [&](const Json& block) { return materials.resolve(block); }));
    }
  }
  return model;
}

}  // namespace voxlume::io::scene_file
