#include "io/scene_file/write.hpp"

#include <fmt/format.h>

#include <array>
#include <functional>
#include <map>

#include <voxlume/parameters.hpp>

#include "base/parallel.hpp"
#include "io/scene_file/data.hpp"
#include "io/scene_file/materials.hpp"
#include "io/scene_file/packed.hpp"

namespace voxlume::io::scene_file {
namespace {

/// Each is the text of a value, or of a key and its value.
using Items = std::vector<std::string>;

template <class Value>
std::string member(std::string_view key, const Value& value) {
  return fmt::format(R"("{}": {})", key, value);
}

std::string object(const Items& members) { return fmt::format("{{{}}}", fmt::join(members, ", ")); }
std::string array(const Items& elements) { return fmt::format("[{}]", fmt::join(elements, ", ")); }
std::string text_of(Float2 v) { return fmt::format("[{}, {}]", v.x, v.y); }

std::string text_of(const ParameterValue& value) {
  if (const auto* v = std::get_if<Double3>(&value)) return fmt::format("[{}, {}, {}]", v->x, v->y, v->z);
  if (const auto* choice = std::get_if<std::string>(&value)) return json_string(*choice);
  return std::holds_alternative<std::monostate>(value) ? "null" : to_text(value);
}

/// By their dotted names.
using Values = std::map<std::string, std::string>;

template <class Owner>
Values differences(const Owner& owner, const Owner& usual = {}) {
  static const std::vector<Parameter> all = parameters<Owner>();
  Values values;
  for (const Parameter& parameter : all) {
    const ParameterValue value = get_parameter(owner, parameter.name);
    if (value != get_parameter(usual, parameter.name)) values[parameter.name] = text_of(value);
  }
  return values;
}

/// With an object for each part of a name before a dot.
Items members_of(const Values& values) {
  Items members;
  std::map<std::string, Values> groups;
  for (const auto& [name, text] : values) {
    if (const std::size_t dot = name.find('.'); dot != std::string::npos) {
      groups[name.substr(0, dot)][name.substr(dot + 1)] = text;
    } else {
      members.push_back(member(name, text));
    }
  }
  for (const auto& [name, group] : groups) members.push_back(member(name, object(members_of(group))));
  return members;
}

/// Gives out keys as JSON strings, with a number after a name that is taken.
class Keys {
 public:
  std::string make(const std::string& name) {
    const std::string wanted = json_string(name);
    std::string key = wanted;
    while (!uses_.try_emplace(key, 1).second) key = json_string(fmt::format("{} {}", name, ++uses_[wanted]));
    return key;
  }

 private:
  std::map<std::string, int> uses_;
};

void add_transform(const Transform& t, Items& members) {
  const Double3 scale{t.x.x, t.y.y, t.z.z};
  if (t.determinant() != 0 && t == Transform::translate(t.origin) * Transform::scale(scale)) {
    if (scale != Double3{1, 1, 1}) members.push_back(member("scale", text_of(scale)));
    if (t.origin != Double3{}) members.push_back(member("translate", text_of(t.origin)));
    return;
  }
  const auto row = [&](int i) {
    return fmt::format("[{}, {}, {}, {}]", t.x[i], t.y[i], t.z[i], t.origin[i]);
  };
  members.push_back(member("matrix", array({row(0), row(1), row(2)})));
}

template <class Light>
std::string text_of_light(const Light& light, const char* type) {
  Items members = members_of(differences(light));
  members.insert(members.begin(), member("type", json_string(type)));
  if (!light.visible) members.push_back(member("visible", false));
  return object(members);
}

std::string text_of(PointLight light) {
  // The reader refuses angles that have no effect.
  if (!light.direction)
    return text_of_light(
        PointLight{light.position, light.intensity, {}, 0, PointLight{}.outer_degrees, light.visible},
        "point");
  light.inner_degrees = std::min(light.inner_degrees, light.outer_degrees);
  return text_of_light(light, "spot");
}

template <class Pixel>
Items raster_members(const Raster<Pixel>& raster) {
  return {member("width", raster.width), member("height", raster.height),
          member("pixels", pack(raster.pixels))};
}

Items mesh_members(const Mesh& mesh) {
  Items members{member("triangles", pack(mesh.triangles))};
  each_attribute(mesh, [&](const char* key, const auto& values) {
    if (!values.empty()) members.push_back(member(key, pack(values)));
  });
  return members;
}

class Writer {
 public:
  Writer(const Scene& scene, std::vector<std::string>& warnings) : scene_(scene), warnings_(warnings) {
    Keys keys;
    for (const Material& material : scene.all<Material>())
      material_keys_.push_back(keys.make(material.name.empty() ? "material" : material.name));
  }

  std::string write() && {
    for (const std::string& setting : members_of(settings())) text_ += ",\n  " + setting;
    if (scene_.usual_up == UpAxis::z) text_ += ",\n  " + member("usual_up", R"("z")");
    add_section("cameras", "{}", cameras());
    add_section("materials", "{}", texts_of<Material>([&](const Material& material, std::size_t i) {
                  return material_keys_[i] + ": " + text_of_material(material, material_keys_[i]);
                }));
    Items lights = texts_of<PointLight>([](const PointLight& light, std::size_t) { return text_of(light); });
    std::ranges::move(texts_of<DirectionalLight>([](const DirectionalLight& light, std::size_t) {
                        return text_of_light(light, "directional");
                      }),
                      std::back_inserter(lights));
    add_section("lights", "[]", lights);
    add_section("objects", "[]",
                texts_of<Object>([&](const Object& placed, std::size_t) { return text_of_object(placed); }));
    Items data(entries_.size());
    parallel_for(data.size(), 1,
                 [&](std::size_t i) { data[i] = entries_[i].first + ": " + object(entries_[i].second()); });
    add_section("data", "{}", data);
    return std::move(text_) + "\n}\n";
  }

 private:
  /// An item a line.
  void add_section(std::string_view key, std::string_view brackets, const Items& items) {
    if (items.empty()) return;
    text_ += fmt::format(",\n  \"{}\": {}", key, brackets.front());
    for (const std::string& item : items)
      text_.append(&item == items.data() ? "\n    " : ",\n    ").append(item);
    text_ += fmt::format("\n  {}", brackets.back());
  }

  template <class T, class Text>
  Items texts_of(const Text& text) {
    Items items;
    for (std::size_t i = 0; i < scene_.all<T>().size(); ++i) {
      if (scene_.id_at<T>(i)) items.push_back(text(scene_.all<T>()[i], i));
    }
    return items;
  }

  /// The member that names `item` under "data". Its entry is made later, on many threads.
  std::string data_of(const void* item, const char* noun, std::function<Items()> members) {
    const auto [known, is_new] = entry_of_.try_emplace(item, entries_.size());
    if (is_new) entries_.emplace_back(data_keys_.make(noun), std::move(members));
    return member("data", entries_[known->second].first);
  }

  Values settings() {
    Values values = differences(scene_.settings);
    if (const Image* map = scene_.settings.environment.map.get())
      values["environment.map"] = object({data_of(map, "map", [=] { return raster_members(*map); })});
    if (const ColorCube* cube = scene_.settings.film.cube.get()) {
      values["film.cube"] = object({data_of(cube, "cube", [=] {
        return Items{member("side", cube->side), member("lowest", text_of(Double3(cube->lowest))),
                     member("highest", text_of(Double3(cube->highest))),
                     member("entries", pack(cube->entries))};
      })});
    }
    return values;
  }

  Items cameras() {
    Items items;
    Keys keys;
    for (const auto& [name, camera] : scene_.cameras) {
      try {
        if (!camera.eye || !camera.target) throw Error("it needs an eye and a target");
        validate(Settings{.camera = camera});
        items.push_back(keys.make(name) + ": " +
                        object(members_of(differences(camera, scene_.settings.camera))));
      } catch (const Error& error) {
        warnings_.push_back(fmt::format(R"(the camera "{}" is left out: {})", name, error.what()));
      }
    }
    return items;
  }

  void add_texture(std::string_view key, const Texture& texture, Items& to) {
    if (!texture.bitmap) return;
    const Bitmap* bitmap = &scene_.get(texture.bitmap);
    Items members{data_of(bitmap, "picture", [=] { return raster_members(*bitmap); })};
    const auto add = [&](const char* name, auto Texture::* field, const auto& text) {
      if (texture.*field != Texture{}.*field) members.push_back(member(name, text));
    };
    const auto wrap = [](Wrap which) { return json_string(wrap_names[static_cast<int>(which)]); };
    if (texture.wrap_u != Wrap::repeat || texture.wrap_v != Wrap::repeat)
      members.push_back(member("wrap", array({wrap(texture.wrap_u), wrap(texture.wrap_v)})));
    add("nearest", &Texture::nearest, true);
    add("u_axis", &Texture::u_axis, text_of(texture.u_axis));
    add("v_axis", &Texture::v_axis, text_of(texture.v_axis));
    add("offset", &Texture::offset, text_of(texture.offset));
    add("second_uvs", &Texture::second_uvs, true);
    add("channel", &Texture::channel, json_string(channel_names[static_cast<int>(texture.channel)]));
    add("low", &Texture::low, texture.low);
    add("high", &Texture::high, texture.high);
    add("compress", &Texture::compress, true);
    to.push_back(member(key, object(members)));
  }

  std::string text_of_layers(const std::vector<Layer>& layers) {
    // Without any weight they count the same, which the reader wants said.
    const bool weighted = std::ranges::max(layers, {}, &Layer::weight).weight > 0;
    Items elements;
    for (const Layer& layer : layers) {
      Items members{member("material", layer.material ? material_keys_[layer.material.index] : "{}")};
      if (weighted) {
        members.push_back(member("weight", layer.weight));
        add_texture("weight_texture", layer.weight_texture, members);
      }
      elements.push_back(object(members));
    }
    return array(elements);
  }

  std::string text_of_material(const Material& material, const std::string& key) {
    Items members;
    if (material.layers.empty()) {
      members = members_of(differences(material, unpainted(material, {})));
      for (const auto& [slot_key, slot] : texture_slots) add_texture(slot_key, material.*slot, members);
      for (const auto& [name, texture] : material.textures) add_texture(name + "_texture", texture, members);
    } else {
      members.push_back(member("layers", text_of_layers(material.layers)));
    }
    if (const std::string name = json_string(material.name); name != key)
      members.push_back(member("name", name));
    return object(members);
  }

  [[nodiscard]] Items grid_members(const VoxelGrid& grid) const {
    Items blocks;
    for (const BlockType& type : grid.block_types)
      blocks.push_back(type.material ? material_keys_[type.material.index] : "null");
    return {member("blocks", array(blocks)), member("chunks", pack(grid))};
  }

  std::string text_of_object(const Object& placed) {
    Items members;
    if (const auto* id = std::get_if<Id<Mesh>>(&placed.shape)) {
      const Mesh* mesh = &scene_.get(*id);
      members = {member("type", R"("mesh")"), data_of(mesh, "mesh", [=] { return mesh_members(*mesh); })};
    } else if (const auto* sphere = std::get_if<Sphere>(&placed.shape)) {
      members = {member("type", R"("sphere")"), member("radius", sphere->radius)};
    } else {
      const VoxelGrid* grid = &scene_.get(std::get<Id<VoxelGrid>>(placed.shape));
      members = {member("type", R"("grid")"),
                 data_of(grid, "grid", [this, grid] { return grid_members(*grid); })};
    }
    if (placed.material) members.push_back(member("material", material_keys_[placed.material.index]));
    add_transform(placed.transform, members);
    if (!placed.visible) members.push_back(member("visible", false));
    return object(members);
  }

  const Scene& scene_;
  std::vector<std::string>& warnings_;
  Items material_keys_;
  Keys data_keys_;
  std::map<const void*, std::size_t> entry_of_;
  std::vector<std::pair<std::string, std::function<Items()>>> entries_;
  std::string text_ = "{\n  \"version\": 1";
};

}  // namespace

std::string write_document(const Scene& scene, std::vector<std::string>& warnings) {
  scene.validate();
  validate(scene.settings);
  return Writer(scene, warnings).write();
}

}  // namespace voxlume::io::scene_file
