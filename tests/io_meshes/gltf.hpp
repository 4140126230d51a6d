#pragma once

#include <fmt/format.h>

#include <map>

#include "io_meshes/measures.hpp"

namespace voxlume::testing {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string floats(const std::vector<float>& values) { return bytes_of(values); }
inline std::string word(std::size_t value) {
  return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)});
}

/// Starts as a file of one triangle, whose positions are accessor 0. JSON is written with single quotes.
class Gltf : public ::testing::Test {
 protected:
  Gltf() { accessor(floats({0, 0, 0, 1, 0, 0, 0, 1, 0}), "'componentType':5126,'type':'VEC3','count':3"); }

  static void append(std::string& list, std::string_view members) {
    list += fmt::format("{}{{{}}}", list.empty() ? "" : ",", members);
  }

  /// Returns the members that locate the bytes.
  std::string store(std::string_view bytes) {
    const std::size_t offset = binary.size();
    binary += bytes;
    binary.resize((binary.size() + 3) / 4 * 4);
    return fmt::format("'buffer':0,'byteOffset':{},'byteLength':{}", offset, bytes.size());
  }

  int view(std::string_view members) {
    append(lists["bufferViews"], members);
    return views++;
  }

  void accessor(std::string_view bytes, std::string_view members) {
    append(lists["accessors"], fmt::format("'bufferView':{},{}", view(store(bytes)), members));
  }

  void primitive(std::string_view members) {
    lists["meshes"] = fmt::format("{{'primitives':[{{{}}}]}}", members);
  }

  std::string json() {
    std::string text = "{'asset':{'version':'2.0','generator':'" + generator + "'}" + extra;
    auto all = lists;
    all.try_emplace("buffers", fmt::format("{{'byteLength':{}}}{}", binary.size(), more_buffers));
    for (const auto& [name, items] : all) text += fmt::format(",'{}':[{}]", name, items);
    std::ranges::replace(text, '\'', '"');
    text += '}';
    text.resize((text.size() + 3) / 4 * 4, ' ');
    return text;
  }

  std::string glb() {
    const std::string chunks =
        word(json().size()) + "JSON" + json() + word(binary.size()) + std::string("BIN\0", 4) + binary;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
  }

  Scene load(const LoadOptions& options = {}) {
    return load_scene(scratch.write("model.glb", glb()), options);
  }

  /// Texture `i` has an image of its own, whose red is `i`.
  void add_textures(int count) {
    for (int i = 0; i < count; ++i) {
      append(lists["images"],
             fmt::format("'bufferView':{}", view(store(tga({{static_cast<std::uint8_t>(i)}})))));
      append(lists["textures"], fmt::format("'source':{}", i));
    }
  }

  Scene load_extension(const std::string& name, const std::string& members, const std::string& others = "") {
    return load_material("'extensions':{'KHR_materials_" + name + "':{" + members + "}" + others + "}");
  }

  /// Each light hangs at (0, 0, 2), turned to shine along -Y.
  Scene load_lights(const std::vector<std::string>& lights) {
    std::string list;
    lists.erase("scenes");
    lists["nodes"] = "{'mesh':0}";
    for (const std::string& light : lights) {
      append(list, light);
      append(lists["nodes"],
             fmt::format("'translation':[0,0,2],'rotation':[-0.70710678,0,0,0.70710678],'scale':[3,3,3],"
                         "'extensions':{{'KHR_lights_punctual':{{'light':{}}}}}",
                         &light - lights.data()));
    }
    extra = ",'extensions':{'KHR_lights_punctual':{'lights':[" + list + "]}}";
    return load();
  }

  Scene load_material(std::string_view members) {
    lists["materials"] = fmt::format("{{{}}}", members);
    primitive("'attributes':{'POSITION':0" + more_attributes + "},'material':0");
    return load();
  }

  void expect_failure(const std::string& cause) {
    EXPECT_THAT([&] { load(); }, fails_with(cause));
  }

  Scratch scratch;
  std::string binary, generator, extra, more_buffers, more_attributes;
  int views = 0;
  std::map<std::string, std::string> lists{{"meshes", "{'primitives':[{'attributes':{'POSITION':0}}]}"},
                                           {"nodes", "{'mesh':0}"},
                                           {"scenes", "{'nodes':[0]}"}};
};

}  // namespace voxlume::testing
