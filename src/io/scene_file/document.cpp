#include "io/scene_file/document.hpp"

#include "base/fail.hpp"
#include "base/file.hpp"
#include "io/formats.hpp"
#include "io/scene_file/lights.hpp"
#include "io/scene_file/materials.hpp"
#include "io/scene_file/members.hpp"
#include "io/scene_file/objects.hpp"

namespace voxlume::io {
namespace scene_file {
namespace {

constexpr int newest_version = 1;

void check_version(const Json& root) {
  const Json* json = root.is(Json::Type::object) ? root.find("version") : nullptr;
  if (json == nullptr) fail("a scene file is a JSON object that holds \"version\": {}", newest_version);
  const double version = json->number();
  if (version < 1 || version != std::floor(version)) json->refuse("expected a whole number from 1 up");
  if (version > newest_version) {
    fail("the file is of version {}, and this Voxlume reads only up to version {}", version, newest_version);
  }
}

/// What a key of a group of settings holds, unless that is null.
const Json* find_setting(const Json& root, std::string_view group, std::string_view key) {
  const Json* json = root.find(group) != nullptr ? root.at(group).find(key) : nullptr;
  return json == nullptr || json->is(Json::Type::null) ? nullptr : json;
}

void read_map_and_cube(const Json& root, const std::filesystem::path& folder, const Data& data,
                       Document& document) {
  const Json *map = find_setting(root, "environment", "map"), *cube = find_setting(root, "film", "cube");
  if (map != nullptr && map->is(Json::Type::object)) {
    document.settings.environment.map = std::make_shared<const Image>(data.image(*map));
  } else if (map != nullptr) {
    document.map = read_path(*map, folder);
  }
  if (cube != nullptr && cube->is(Json::Type::object)) {
    document.settings.film.cube = std::make_shared<const ColorCube>(data.cube(*cube));
  } else if (cube != nullptr) {
    document.cube = read_path(*cube, folder);
  }
}

NamedCamera read_camera(const Json& json, Camera camera) {
  read_members(json, camera);
  if (!camera.eye || !camera.target) json.refuse(R"(a named camera needs an "eye" and a "target")");
  at_place(json, [&] { validate(Settings{.camera = camera}); });
  return {json.key(), camera};
}

}  // namespace

Document read_document(const std::filesystem::path& path, Library& library) {
  const auto root = Json::parse(read_file(path));
  // First, so that a newer file is refused for its version and not for one of its new keys.
  check_version(*root);

  Document document;
  read_members(*root, document.settings,
               {"version", "materials", "objects", "lights", "cameras", "data", "usual_up", "environment.map",
                "film.cube"});
  Data data(root->find("data"), library.scene());
  read_map_and_cube(*root, path.parent_path(), data, document);
  if (const Json* up = root->find("usual_up"); up != nullptr && up->choice("axis", {"y", "z"}) == 1)
    document.usual_up = UpAxis::z;
  validate(document.settings);
  if (const Json* cameras = root->find("cameras")) {
    for (const Json& json : cameras->members()) {
      document.cameras.push_back(read_camera(json, document.settings.camera));
    }
  }
  Materials materials(library, data, path.parent_path());
  if (const Json* named = root->find("materials")) materials.define(*named);
  if (const Json* objects = root->find("objects")) {
    document.model = read_objects(*objects, path.parent_path(), materials, data, library);
  }
  if (const Json* lights = root->find("lights")) {
    for (const Json& json : lights->elements()) read_light(json, document.model);
  }
  return document;
}

}  // namespace scene_file

Scene read_scene_file(const std::filesystem::path& path) {
  Scene scene;
  scene_file::Library library(scene, path);
  scene_file::Document document = scene_file::read_document(path, library);
  library.paint_grids();
  scene_file::expand(document.model, scene);
  scene.settings = document.settings;
  if (!document.map.empty()) {
    scene.settings.environment.map = std::make_shared<const Image>(load_image(document.map));
    scene.sources.push_back(document.map);
  }
  if (!document.cube.empty()) {
    scene.settings.film.cube = std::make_shared<const ColorCube>(load_cube(document.cube));
    scene.sources.push_back(document.cube);
  }
  scene.usual_up = document.usual_up;
  scene.cameras = std::move(document.cameras);
  return scene;
}

}  // namespace voxlume::io
