#include "io/scene_file/objects.hpp"

#include <array>

#include "base/fail.hpp"
#include "io/scene_file/members.hpp"
#include "io/scene_file/transform.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::scene_file {
namespace {

enum class Type { file, sphere, rectangle, box };

/// Checks the keys too, since the type decides which there may be.
Type read_type(const Json& json) {
  constexpr std::array own_keys{"file", "radius", "size", "size"};
  const Json* name = json.find("type");
  const std::size_t type = name == nullptr ? 0 : name->choice("type", {"file", "sphere", "rectangle", "box"});
  if (name == nullptr && (json.find("radius") != nullptr || json.find("size") != nullptr)) {
    json.refuse("a shape needs a \"type\": sphere, rectangle or box");
  }
  std::vector<std::string> keys{"type",      own_keys[type], "material", "layers",
                                "translate", "rotate",       "scale",    "matrix"};
  if (static_cast<Type>(type) == Type::file) keys.emplace_back("variant");
  json.allow_keys(keys);
  return static_cast<Type>(type);
}

/// `count` lengths, given one by one or as one number for all. Each is 1 without `json`.
std::vector<double> read_lengths(const Json* json, std::size_t count) {
  std::vector<double> lengths(count, 1);
  if (json == nullptr) return lengths;
  lengths =
      count > 1 && json->is(Json::Type::array) ? json->numbers(count) : std::vector(count, json->number());
  if (std::ranges::min(lengths) <= 0 || std::ranges::max(lengths) > limits::coordinate) {
    json->refuse(fmt::format("a length must be above 0 and at most {:g}", limits::coordinate));
  }
  return lengths;
}

}  // namespace

Model read_objects(const Json& array, const std::filesystem::path& folder, Materials& materials,
                   Library& library) {
  Model model;
  for (const Json& json : array.elements()) {
    const Type type = read_type(json);
    const Transform transform = read_transform(json);
    const Id<Material> material = materials.of_object(json);
    if (type == Type::file) {
      const std::filesystem::path path = read_path(json.at("file"), folder);
      const Json* variant = json.find("variant");
      const LoadOptions options{.variant = variant != nullptr ? variant->string() : ""};
      at_place(json.at("file"), [&] { model.place({&library.model(path, options), transform, material}); });
    } else if (type == Type::sphere) {
      model.objects.push_back({Sphere{read_lengths(json.find("radius"), 1)[0]}, material, transform});
    } else if (type == Type::rectangle) {
      const auto size = read_lengths(json.find("size"), 2);
      model.objects.push_back(
          {library.rectangle(), material, transform * Transform::scale({size[0], 1, size[1]})});
    } else {
      const auto size = read_lengths(json.find("size"), 3);
      model.objects.push_back(
          {library.box(), material, transform * Transform::scale({size[0], size[1], size[2]})});
    }
  }
  return model;
}

}  // namespace voxlume::io::scene_file
