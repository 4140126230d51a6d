#include "ours/scene_export.hpp"

#include <nlohmann/json.hpp>
#include <voxlume/voxlume.hpp>

#include "ours/merged_faces.hpp"
#include "ours/takes.hpp"

namespace voxlume::bench {
namespace {

using Json = nlohmann::json;

void require(bool condition, const std::string& otherwise) {
  if (!condition) throw std::runtime_error("the peers cannot be given " + otherwise);
}

Json json_of(std::monostate) { return nullptr; }
Json json_of(Double3 v) { return {v.x, v.y, v.z}; }
Json json_of(const auto& value) { return value; }

template <class Owner>
Json parameters_of(const Owner& owner) {
  Json all;
  for (const Parameter& parameter : parameters<Owner>())
    all[parameter.name] =
        std::visit([](const auto& value) { return json_of(value); }, get_parameter(owner, parameter.name));
  return all;
}

std::string bitmap_file(std::size_t index) { return std::to_string(index) + ".png"; }

Json material_json(const Material& material) {
  require(material.layers.empty(), "layers");
  Json textures = Json::object();
  const auto add = [&](const std::string& name, const Texture& texture) {
    if (!texture.bitmap) return;
    require(name == "color" || name == "normal" || name == "opacity", "a texture of " + name);
    require(texture.wrap_u == Wrap::repeat && texture.wrap_v == Wrap::repeat,
            "a texture that does not repeat");
    require(texture.u_axis.y == 0 && texture.v_axis.x == 0, "a turned texture");
    textures[name] = {{"file", bitmap_file(texture.bitmap.index)},
                      {"scale", {texture.u_axis.x, texture.v_axis.y}},
                      {"offset", {texture.offset.x, texture.offset.y}},
                      {"nearest", texture.nearest},
                      {"channel", texture.channel}};
  };
  add("color", material.color_texture);
  add("normal", material.normal_texture);
  add("emission", material.emission_texture);
  add("roughness", material.roughness_metallic_texture);
  for (const auto& [name, texture] : material.textures) add(name, texture);
  Json json = parameters_of(material);
  json["textures"] = textures;
  return json;
}

/// Shapes in their places, as one smooth and one flat mesh for each material, which a peer traces fastest.
class Shapes {
 public:
  explicit Shapes(const Scene& scene) : scene_(scene) {
    for (const Object& object : scene.all<Object>())
      std::visit([&](auto shape) { add(shape, object); }, object.shape);
  }

  void write(Json& json, const Path& folder) const {
    json["round_lamps"] = round_lamps_;
    for (const auto& [key, mesh] : meshes_) {
      const std::string name = std::to_string(json["meshes"].size());
      json["meshes"].push_back({{"name", name}, {"material", key.first}});
      write_array(folder / (name + ".positions"), mesh.positions);
      write_array(folder / (name + ".triangles"), mesh.triangles);
      write_array(folder / (name + ".normals"), mesh.normals);
      write_array(folder / (name + ".uvs"), mesh.uvs);
    }
  }

 private:
  void add(Id<Mesh> id, const Object& object) { place(scene_.get(id), object.material, object.transform); }

  void add(Id<VoxelGrid> id, const Object& object) {
    const VoxelGrid& grid = scene_.get(id);
    const std::vector<Mesh> faces = merged_faces(grid);
    for (std::size_t type = 0; type < faces.size(); ++type)
      place(faces[type], grid.block_types[type].material, object.transform);
  }

  /// A peer samples a round lamp far better than its triangles.
  void add(Sphere sphere, const Object& object) {
    const Transform transform = object.transform * Transform::scale(Double3{1, 1, 1} * sphere.radius);
    const Color emission = scene_.get(object.material).emission;
    if (emission == Color{}) return place(sphere_mesh(), object.material, transform);
    round_lamps_.push_back({{"center", json_of(transform.origin)},
                            {"radius", length(transform.x)},
                            {"radiance", json_of(Double3(emission))}});
  }

  void place(const Mesh& mesh, Id<Material> material, const Transform& transform) {
    require(material && mesh.colors.empty(), "vertex colours, or a shape with no material");
    Mesh& all = meshes_[{material.index, mesh.normals.empty()}];
    const auto first = static_cast<std::uint32_t>(all.positions.size());
    for (const Float3 position : mesh.positions)
      all.positions.emplace_back(transform.point(Double3(position)));
    const Transform inverse = transform.inverse();
    for (const Float3 normal : mesh.normals) {
      const Double3 n(normal);
      all.normals.emplace_back(normalize(Double3{dot(inverse.x, n), dot(inverse.y, n), dot(inverse.z, n)}));
    }
    all.uvs.insert(all.uvs.end(), mesh.uvs.begin(), mesh.uvs.end());
    all.uvs.resize(all.positions.size());
    for (auto [a, b, c] : mesh.triangles) {
      if (transform.determinant() < 0) std::swap(b, c);
      all.triangles.push_back({first + a, first + b, first + c});
    }
  }

  const Scene& scene_;
  std::map<std::pair<std::uint32_t, bool>, Mesh> meshes_;
  Json round_lamps_ = Json::array();
};

}  // namespace

void export_scene(const Scene& scene, const Path& folder) {
  const Environment& environment = scene.settings.environment;
  require(environment.map || environment.radiance, "the sky");
  require(scene.all<PointLight>().empty() && scene.all<DirectionalLight>().empty(), "a light with no area");
  std::filesystem::create_directories(folder);
  Json json{{"settings", parameters_of(scene.settings)}, {"spp", judged_spp}, {"takes", take_count}};
  if (environment.map) {
    json["map"] = "map.exr";
    save_image(*environment.map, folder / "map.exr");
  }
  for (std::size_t i = 0; i < scene.all<Bitmap>().size(); ++i)
    save_image(scene.all<Bitmap>()[i], folder / bitmap_file(i));
  for (const Material& material : scene.all<Material>()) json["materials"].push_back(material_json(material));
  Shapes(scene).write(json, folder);
  const std::string text = json.dump(1);
  write_array(folder / "scene.json", std::vector(text.begin(), text.end()));
}

}  // namespace voxlume::bench
