#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/format.h>
#include <meshoptimizer.h>
#include <webp/encode.h>

#include <map>

#include "io_meshes/measures.hpp"

namespace voxlume::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string floats(const std::vector<float>& values) { return bytes_of(values); }
std::string word(std::size_t value) { return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)}); }

/// Which of `Gltf::add_textures` multiplies a parameter, and by which channel.
std::pair<int, Channel> source_of(const Scene& scene, const std::string& parameter) {
  const Texture& texture = material_of(scene).textures.at(parameter);
  return {scene.get(texture.bitmap).pixels.at(0).r, texture.channel};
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

TEST_F(Gltf, PlacesTheDefaultSceneAndSharesMeshes) {
  extra = ",'scene':1";
  lists["scenes"] = "{'nodes':[0]},{'nodes':[1]}";
  lists["nodes"] =
      "{'mesh':0},{'translation':[10,0,0],'rotation':[0,0,0.70710678,0.70710678],'children':[2,3]},"
      "{'mesh':0,'scale':[-1,1,1]},{'mesh':0,'matrix':[2,0,0,0, 0,2,0,0, 0,0,2,0, 0,0,5,1]}";
  const Scene scene = load();
  ASSERT_EQ(scene.all<Object>().size(), 2);
  EXPECT_EQ(scene.all<Mesh>().size(), 1);
  EXPECT_THAT(mesh_of(scene).normals, IsEmpty());
  EXPECT_TRUE(near(scene.all<Object>()[0].transform.point({1, 0, 0}), {10, -1, 0}));
  EXPECT_NEAR(scene.all<Object>()[0].transform.determinant(), -1, 1e-9);
  EXPECT_TRUE(near(scene.all<Object>()[1].transform.point({1, 0, 0}), {10, 2, 5}));
}

TEST_F(Gltf, DrawsStripsAndFansAndReportsLinesAndPoints) {
  accessor(floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}), "'componentType':5126,'type':'VEC3','count':4");
  accessor(bytes_of<std::uint8_t>({0, 1, 3, 2}), "'componentType':5121,'type':'SCALAR','count':4");
  lists["meshes"] =
      "{'primitives':[{'attributes':{'POSITION':1},'mode':5},{'attributes':{'POSITION':1},'mode':6,'indices':"
      "2},"
      "{'attributes':{'POSITION':1},'mode':1},{'attributes':{'POSITION':1},'mode':0}]}";
  const Scene scene = load();
  EXPECT_EQ(scene.summary().triangles, 4);
  EXPECT_EQ(areas_of(mesh_of(scene, 0)).front, 1);
  EXPECT_EQ(areas_of(mesh_of(scene, 1)).front, 1);
  EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("lines")));
}

TEST_F(Gltf, ReadsInterleavedQuantisedAndSparseAccessors) {
  view(store(bytes_of<std::int16_t>({-32768, 0, 0, 255, 32767, 0, 0, 51, 0, 0, 0, 0})) + ",'byteStride':8");
  view(store(bytes_of<std::uint8_t>({2})));
  view(store(bytes_of<std::int16_t>({0, 32767, 0})));
  append(lists["accessors"],
         "'bufferView':1,'componentType':5122,'normalized':true,'type':'VEC3','count':3,"
         "'sparse':{'count':1,'indices':{'bufferView':2,'componentType':5121},'values':{'bufferView':3}}");
  append(lists["accessors"],
         "'bufferView':1,'byteOffset':4,'componentType':5121,'normalized':true,'type':'VEC4','count':3");
  primitive("'attributes':{'POSITION':1,'COLOR_0':2}");
  const Scene scene = load();
  EXPECT_THAT(mesh_of(scene).positions, ElementsAre(Float3{-1, 0, 0}, Float3{1, 0, 0}, Float3{0, 1, 0}));
  EXPECT_TRUE(near(mesh_of(scene).colors.at(1), {0, 0, 0.2}));
}

TEST_F(Gltf, DecodesDraco) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2);
  const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
  const std::array<Float3, 4> p{{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}, {2, 3, 0}}};
  const std::array<std::uint8_t, 3> orange{255, 51, 0};
  for (int face = 0; face < 2; ++face) {
    builder.SetAttributeValuesForFace(position, draco::FaceIndex(face), &p[face], &p[1 + 2 * face], &p[2]);
    builder.SetAttributeValuesForFace(color, draco::FaceIndex(face), &orange, &orange, &orange);
  }
  draco::EncoderBuffer packed;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
  view(store({packed.data(), packed.size()}));
  view(store({packed.data(), packed.size() / 2}));
  append(lists["accessors"], "'componentType':5126,'type':'VEC3','count':4");
  append(lists["accessors"], "'componentType':5121,'normalized':true,'type':'VEC3','count':4");
  append(lists["accessors"], "'componentType':5123,'type':'SCALAR','count':6");
  lists["extensionsRequired"] = "'KHR_draco_mesh_compression'";
  const auto use = [&](const std::string& members) {
    primitive(
        "'attributes':{'POSITION':1,'COLOR_0':2},'indices':3,'extensions':{'KHR_draco_mesh_compression':{" +
        members + "}}");
  };
  use("'bufferView':1,'attributes':{'POSITION':0,'COLOR_0':1}");
  const Scene scene = load();
  EXPECT_EQ(areas_of(mesh_of(scene)).front, 6);
  EXPECT_TRUE(near(mesh_of(scene).colors.at(3), {1, 0.2, 0}));
  use("'bufferView':1,'attributes':{'POSITION':7}");
  expect_failure("names no attribute");
  use("'bufferView':2,'attributes':{'POSITION':0}");
  expect_failure("damaged Draco data");
}

TEST_F(Gltf, DecodesMeshoptWithAFallbackBufferThatHasNoData) {
  const std::array<float, 12> positions{0, 0, 0, 2, 0, 0, 0, 3, 0, 2, 3, 0};
  const std::array<unsigned, 6> indices{0, 1, 2, 1, 3, 2};
  std::array<std::uint32_t, 12> filtered{};
  meshopt_encodeFilterExp(filtered.data(), 4, 12, 15, positions.data());
  std::vector<unsigned char> vertex_data(1024), index_data(1024);
  meshopt_encodeIndexVersion(1);
  vertex_data.resize(meshopt_encodeVertexBuffer(vertex_data.data(), 1024, filtered.data(), 4, 12));
  index_data.resize(meshopt_encodeIndexBuffer(index_data.data(), 1024, indices.data(), 6));
  const auto packed_view = [&](const std::vector<unsigned char>& data, const std::string& members) {
    return view("'buffer':1,'byteLength':48,'extensions':{'EXT_meshopt_compression':{" +
                store(bytes_of(data)) + "," + members + "}}");
  };
  more_buffers = ",{'byteLength':48,'extensions':{'EXT_meshopt_compression':{'fallback':true}}}";
  lists["extensionsRequired"] = "'EXT_meshopt_compression'";
  packed_view(vertex_data, "'mode':'ATTRIBUTES','filter':'EXPONENTIAL','byteStride':12,'count':4");
  packed_view(index_data, "'mode':'TRIANGLES','byteStride':2,'count':6");
  append(lists["accessors"], "'bufferView':1,'componentType':5126,'type':'VEC3','count':4");
  append(lists["accessors"], "'bufferView':2,'componentType':5123,'type':'SCALAR','count':6");
  primitive("'attributes':{'POSITION':1},'indices':2");
  EXPECT_EQ(areas_of(mesh_of(load())).front, 6);

  vertex_data.pop_back();
  for (const auto& [members, cause] : {std::pair{"'byteStride':12,'count':4", "damaged data"},
                                       {"'byteStride':12,'count':4000000000", "more than its data can hold"},
                                       {"'byteStride':7,'count':4", "do not go together"}}) {
    const int index = packed_view(vertex_data, std::string("'mode':'ATTRIBUTES',") + members);
    lists["accessors"] =
        fmt::format("{{'bufferView':{},'componentType':5126,'type':'VEC3','count':3}}", index);
    primitive("'attributes':{'POSITION':0}");
    expect_failure(cause);
  }
}

TEST_F(Gltf, ExpandsInstancesInsideTheirNode) {
  lists["nodes"] =
      "{'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}}";
  const Scene scene = load();
  EXPECT_EQ(scene.summary().triangles, 3);
  EXPECT_EQ(scene.all<Mesh>().size(), 1);
  EXPECT_TRUE(near(scene.summary().bounds.upper, {4, 4, 0}));
}

TEST_F(Gltf, MorphsAndThenSkins) {
  accessor(bytes_of<std::uint8_t>({0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0}),
           "'componentType':5121,'type':'VEC4','count':3");
  accessor(floats({1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0}), "'componentType':5126,'type':'VEC4','count':3");
  const std::string bind = floats({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1});
  accessor(bind + bind, "'componentType':5126,'type':'MAT4','count':2");
  lists["meshes"] =
      "{'weights':[0.5],'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'targets':[{'"
      "POSITION':0}]}]}";
  lists["nodes"] =
      "{'mesh':0,'skin':0,'scale':[9,9,9]},{'translation':[1,0,2],'children':[2]},{'translation':[0,0,4]}";
  lists["skins"] = "{'joints':[1,2],'inverseBindMatrices':3}";
  const Scene scene = load();
  const auto world = [&](int i) {
    return scene.all<Object>()[0].transform.point(Double3(mesh_of(scene).positions.at(i)));
  };
  EXPECT_TRUE(near(world(0), {0, 0, 2}));
  EXPECT_TRUE(near(world(1), {1.5, 0, 4}));
  EXPECT_TRUE(near(world(2), {0, 1.5, 6}));
  lists["skins"] = "{'joints':[1]}";
  expect_failure("uses joint 1 of 1");
}

TEST_F(Gltf, ReadsFileAndDataUris) {
  const auto file = scratch.write("a+b ❤.bin", binary);
  for (const char* uri :
       {"a+b%20%E2%9D%A4.bin", "a+b ❤.bin",
        "data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}) {
    lists["buffers"] = fmt::format("{{'byteLength':36,'uri':'{}'}}", uri);
    const Scene scene = load_scene(scratch.write("model.gltf", json()));
    EXPECT_EQ(areas_of(mesh_of(scene)).front, 0.5) << uri;
    EXPECT_EQ(std::ranges::count(scene.sources, file), uri[0] == 'a' ? 1 : 0);
  }
  lists["buffers"] = "{'byteLength':36,'uri':'gone.bin'}";
  expect_failure("gone.bin");
  lists["buffers"] = "{'byteLength':40,'uri':'a+b ❤.bin'}";
  expect_failure("cut short");
}

TEST_F(Gltf, RefusesEveryCutOfAFile) {
  const std::string whole = glb();
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT([&] { load_scene(scratch.write("cut.glb", whole.substr(0, size))); }, fails_with("cut.glb"));
  }
  EXPECT_THAT([&] { load_scene(scratch.write("cut.gltf", json().substr(0, 50))); }, fails_with("malformed"));
}

TEST_F(Gltf, RefusesBadIndicesAndSizes) {
  accessor(bytes_of<std::uint8_t>({0, 1, 3}), "'componentType':5121,'type':'SCALAR','count':3");
  accessor(floats({0, 0, 1}), "'componentType':5126,'type':'VEC3','count':1");
  accessor(floats({0, 0, 1}), "'componentType':5126,'type':'VEC3','count':90000000");
  append(lists["accessors"], "'componentType':5126,'type':'VEC3','count':90000000");
  append(lists["accessors"],
         "'componentType':5126,'type':'VEC3','count':3,"
         "'sparse':{'count':3,'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':0}}");
  for (const auto& [members, cause] : {std::pair{"'attributes':{'POSITION':0},'indices':1", "vertex 3 of 3"},
                                       {"'attributes':{'POSITION':0},'indices':0", "does not suit indices"},
                                       {"'attributes':{'POSITION':0},'material':0", "there are 0 materials"},
                                       {"'attributes':{'POSITION':0,'NORMAL':2}", "1 of NORMAL for 3"},
                                       {"'attributes':{'POSITION':1}", "VEC3"},
                                       {"'attributes':{'POSITION':3}", "accessors[3] runs past"},
                                       {"'attributes':{'POSITION':4}", "accessors[4] has no data"},
                                       {"'attributes':{'POSITION':5}", "changes element 3 of 3"},
                                       {"'attributes':{'POSITION':6}", "POSITION is 6"},
                                       {"'attributes':{'POSITION':-1}", "cannot be -1"},
                                       {"'attributes':[]", "must be an object"}}) {
    primitive(members);
    expect_failure(cause);
  }
}

TEST_F(Gltf, RefusesCyclesAndExplosions) {
  lists["nodes"] = "{'children':[1]},{'children':[0]}";
  expect_failure("cycle");
  for (const auto& [depth, cause] : {std::pair{100, "expand to more than"}, {1000, "nest more than"}}) {
    std::string& nodes = lists["nodes"] = "";
    for (int i = 1; i < depth; ++i) append(nodes, fmt::format("'children':[{0},{0}]", i));
    append(nodes, "'mesh':0");
    expect_failure(cause);
  }
}

TEST_F(Gltf, AnUnsupportedExtensionWarnsUnlessItIsRequired) {
  lists["extensionsRequired"] = "'KHR_materials_sheen'";
  lists["extensionsUsed"] = "'KHR_materials_sheen','EXT_new_geometry'";
  EXPECT_THAT(load_extension("fur", "'furTexture':{'index':7}").warnings,
              ElementsAre(AllOf(HasSubstr("KHR_materials_fur"), HasSubstr("EXT_new_geometry"),
                                ::testing::Not(HasSubstr("sheen")))));
  for (const std::string name : {"EXT_new_geometry", "KHR_materials_fur", "KHR_texture_basisu"}) {
    lists["extensionsRequired"] = "'" + name + "'";
    expect_failure("requires the extension " + name);
  }
}

TEST_F(Gltf, MapsMaterials) {
  const auto material = [&](std::string_view members) { return material_of(load_material(members)); };
  const std::string pbr =
      "'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,0.25],'metallicFactor':0.5,'roughnessFactor':0.75}";
  const Material opaque = material(pbr);
  EXPECT_TRUE(near(opaque.color, {1, 0.5, 0}));
  EXPECT_THAT((std::array{opaque.metallic, opaque.roughness, opaque.specular, opaque.opacity}),
              ElementsAre(0.5, 0.75, 1, 1));
  EXPECT_TRUE(opaque.ignore_texture_alpha && !opaque.emit_both_sides);
  EXPECT_EQ(material(pbr + ",'alphaMode':'BLEND'").opacity, 0.25);
  EXPECT_EQ(material(pbr + ",'alphaMode':'MASK'").alpha_cutoff, 0.5);

  const Material lamp = material(
      "'doubleSided':true,'emissiveFactor':[1,0.5,0],'extensions':{'KHR_materials_emissive_strength':{'"
      "emissiveStrength':8}}");
  EXPECT_TRUE(near(lamp.emission, {8, 4, 0}));
  EXPECT_TRUE(lamp.emit_both_sides);
  const Material unlit = material(pbr + ",'extensions':{'KHR_materials_unlit':{}}");
  EXPECT_TRUE(unlit.unlit && near(unlit.color, {1, 0.5, 0}));
  EXPECT_EQ(material(pbr + ",'alphaMode':'MASK','alphaCutoff':1.5").opacity, 0);
  EXPECT_EQ(material(pbr + ",'alphaMode':'MASK','alphaCutoff':0").opacity, 1);
}

TEST_F(Gltf, GlassIsThinOrAbsorbsInWorldUnits) {
  add_textures(1);
  const std::string glass = "'transmissionFactor':1,'transmissionTexture':{'index':0}";
  const Scene sheet = load_extension("transmission", glass);
  EXPECT_TRUE(material_of(sheet).thin);
  EXPECT_THAT(source_of(sheet, "transmission"), Pair(0, Channel::red));

  lists["nodes"] = "{'mesh':0,'scale':[-2,2,2]}";
  const Material solid = material_of(load_extension(
      "transmission", glass,
      ",'KHR_materials_ior':{'ior':1.25},'KHR_materials_dispersion':{'dispersion':0.5},"
      "'KHR_materials_volume':{'thicknessFactor':3,'attenuationDistance':1.5,'attenuationColor':[1,0.5,0]}"));
  EXPECT_FALSE(solid.thin);
  EXPECT_THAT((std::array{solid.ior, solid.attenuation_distance, solid.abbe.value()}),
              ElementsAre(1.25, 1.5, 40));
  EXPECT_TRUE(near(solid.color, {1, 1, 1}) && near(solid.attenuation_color, {1, 0.5, 0}));
  const Scene endless = load_extension(
      "transmission", glass, ",'KHR_materials_volume':{'thicknessFactor':3,'attenuationColor':[1,0,0]}");
  EXPECT_TRUE(near(material_of(endless).attenuation_color, {1, 1, 1}));
}

TEST_F(Gltf, ReadsSpecularCoatAndSheen) {
  add_textures(3);
  const Scene specular = load_extension("specular",
                                        "'specularFactor':0.5,'specularColorFactor':[25,1,0],"
                                        "'specularTexture':{'index':0},'specularColorTexture':{'index':1}");
  EXPECT_EQ(material_of(specular).specular, 0.5);
  EXPECT_TRUE(near(material_of(specular).specular_color, {25, 1, 0}));
  EXPECT_THAT(source_of(specular, "specular"), Pair(0, Channel::alpha));
  EXPECT_EQ(source_of(specular, "specular_color").first, 1);

  const Scene coated = load_extension(
      "clearcoat",
      "'clearcoatFactor':0.5,'clearcoatRoughnessFactor':0.25,'clearcoatTexture':{'index':0},"
      "'clearcoatRoughnessTexture':{'index':1},'clearcoatNormalTexture':{'index':2,'scale':2}");
  const Material& coat = material_of(coated);
  EXPECT_THAT((std::array{coat.coat, coat.coat_roughness, coat.coat_normal_scale}),
              ElementsAre(0.5, 0.25, 2));
  EXPECT_THAT(source_of(coated, "coat"), Pair(0, Channel::red));
  EXPECT_THAT(source_of(coated, "coat_roughness"), Pair(1, Channel::green));
  EXPECT_EQ(coated.get(coat.coat_normal_texture.bitmap).pixels[0].r, 2);

  EXPECT_EQ(material_of(load_extension("sheen", "")).sheen, 0);
  const Scene velvet = load_extension("sheen",
                                      "'sheenColorFactor':[0.5,0,1],'sheenRoughnessFactor':0.75,"
                                      "'sheenColorTexture':{'index':0},'sheenRoughnessTexture':{'index':1}");
  EXPECT_TRUE(near(material_of(velvet).sheen_color * material_of(velvet).sheen, {0.5, 0, 1}));
  EXPECT_EQ(material_of(velvet).sheen_roughness, 0.75);
  EXPECT_EQ(source_of(velvet, "sheen_color").first, 0);
  EXPECT_THAT(source_of(velvet, "sheen_roughness"), Pair(1, Channel::alpha));
}

TEST_F(Gltf, AFilmsTextureRunsBetweenItsThicknesses) {
  add_textures(1);
  EXPECT_EQ(material_of(load_extension("iridescence", "'iridescenceFactor':1")).film_nanometers, 400);
  for (const auto& [minimum, maximum] : {std::pair{200.0f, 800.0f}, {500, 0}}) {
    const Scene scene = load_extension(
        "iridescence", fmt::format("'iridescenceFactor':1,'iridescenceThicknessTexture':{{'index':0}},"
                                   "'iridescenceThicknessMinimum':{},'iridescenceThicknessMaximum':{}",
                                   minimum, maximum));
    const Material& film = material_of(scene);
    const Texture& texture = film.textures.at("film_thickness");
    EXPECT_EQ(texture.channel, Channel::green);
    EXPECT_FLOAT_EQ(film.film_nanometers * texture.low, minimum);
    EXPECT_FLOAT_EQ(film.film_nanometers * texture.high, maximum);
  }
}

TEST_F(Gltf, ReadsAnisotropyAndDiffuseTransmission) {
  add_textures(1);
  const Scene brushed = load_extension(
      "anisotropy",
      "'anisotropyStrength':0.5,'anisotropyRotation':7.853981634,'anisotropyTexture':{'index':0}");
  EXPECT_EQ(material_of(brushed).anisotropy, 0.5);
  EXPECT_FLOAT_EQ(material_of(brushed).anisotropy_degrees, 90);
  EXPECT_TRUE(material_of(brushed).anisotropy_direction_texture.bitmap);
  EXPECT_THAT(source_of(brushed, "anisotropy"), Pair(0, Channel::blue));

  const Scene leaf = load_extension(
      "diffuse_transmission", "'diffuseTransmissionFactor':0.25,'diffuseTransmissionTexture':{'index':0}");
  EXPECT_TRUE(material_of(leaf).thin);
  EXPECT_EQ(material_of(leaf).subsurface, 0.25);
  EXPECT_THAT(source_of(leaf, "subsurface"), Pair(0, Channel::alpha));
}

TEST_F(Gltf, ValuesBeyondOurRangesAreClamped) {
  const Material material = material_of(
      load_extension("ior", "'ior':1000",
                     ",'KHR_materials_specular':{'specularColorFactor':[1e300,-1,1]},'KHR_materials_"
                     "dispersion':{'dispersion':100},"
                     "'KHR_materials_transmission':{'transmissionFactor':2},'KHR_materials_emissive_strength'"
                     ":{'emissiveStrength':1e300},"
                     "'KHR_materials_volume':{'thicknessFactor':1,'attenuationDistance':3.4e38}"));
  EXPECT_THAT((std::array{material.ior, material.transmission, material.abbe.value()}), ElementsAre(5, 1, 1));
  EXPECT_TRUE(near(material.specular_color, {100, 0, 1}) && near(material.emission, {0, 0, 0}));
  EXPECT_GT(material.attenuation_distance, 1e11);
}

TEST_F(Gltf, SpecularGlossinessKeepsItsReflectance) {
  const auto head_on = [](const Material& m) {
    return m.specular_color * (m.specular * std::pow((m.ior - 1) / (m.ior + 1), 2.0f));
  };
  const auto load_glossy = [&](const std::string& members) {
    return load_extension("pbrSpecularGlossiness", "'glossinessFactor':0.75," + members);
  };
  const Material gold = material_of(load_glossy("'diffuseFactor':[0,0,0,1],'specularFactor':[1,0.75,0.25]"));
  EXPECT_TRUE(near(head_on(gold), {1, 0.75, 0.25}) && near(gold.color, {0, 0, 0}));
  EXPECT_EQ(gold.roughness, 0.25);
  const Material chalk = material_of(load_glossy("'diffuseFactor':[0.5,0,0,1],'specularFactor':[0,0,0]"));
  EXPECT_TRUE(near(chalk.color, {0.5, 0, 0}));
  EXPECT_EQ(chalk.metallic + chalk.specular, 0);
  EXPECT_TRUE(near(head_on(material_of(load_extension("ior", "'ior':0"))), {1, 1, 1}));

  add_textures(1);
  const Scene scene = load_glossy("'specularGlossinessTexture':{'index':0}");
  const Texture& gloss = material_of(scene).textures.at("roughness");
  EXPECT_THAT((std::array{material_of(scene).roughness, gloss.low, gloss.high}), ElementsAre(1, 1, 0.25));
  EXPECT_EQ(gloss.channel, Channel::alpha);
  EXPECT_EQ(source_of(scene, "specular_color").first, 0);
}

TEST_F(Gltf, TheNormalMapHasTheFirstSetOfCoordinatesAndOcclusionIsNotRead) {
  accessor(floats({1, 2, 3, 4, 5, 6}), "'componentType':5126,'type':'VEC2','count':3");
  more_attributes = ",'TEXCOORD_0':0,'TEXCOORD_1':1";
  add_textures(2);
  append(lists["images"], "'uri':'gone.png'");
  append(lists["textures"], "'source':2");
  const Scene scene = load_material(
      "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}},"
      "'normalTexture':{'index':1,'texCoord':1,'scale':0.5},'occlusionTexture':{'index':2}");
  EXPECT_THAT(scene.warnings, IsEmpty());
  EXPECT_EQ(material_of(scene).normal_scale, 0.5);
  EXPECT_TRUE(material_of(scene).color_texture.second_uvs && !material_of(scene).normal_texture.second_uvs);
  EXPECT_EQ(mesh_of(scene).uvs.at(1), (Float2{3, 4}));
  EXPECT_EQ(mesh_of(scene).second_uvs.at(1), (Float2{1, 0}));
}

TEST_F(Gltf, TangentsFollowAMirroringSkinAndAlphaNeedsAnAlphaMode) {
  accessor(floats({1, 0, 0, 1, 1, 0, 0, -1, 1, 0, 0, 0.5}), "'componentType':5126,'type':'VEC4','count':3");
  accessor(floats({0, 0, 1, 0, 0, 1, 0, 0, 1}), "'componentType':5126,'type':'VEC3','count':3");
  accessor(std::string(12, 0), "'componentType':5121,'type':'VEC4','count':3");
  add_textures(1);
  more_attributes = ",'TANGENT':1,'COLOR_0':1,'NORMAL':2,'JOINTS_0':3,'WEIGHTS_0':1";
  const Scene opaque = load_material("'normalTexture':{'index':0}");
  EXPECT_THAT(mesh_of(opaque).alphas, IsEmpty());
  EXPECT_TRUE(near(mesh_of(opaque).tangents.at(1).direction, {1, 0, 0}));
  EXPECT_EQ(mesh_of(opaque).tangents.at(1).handedness, -1);

  lists["nodes"] = "{'mesh':0,'skin':0},{'scale':[-2,2,2]}";
  lists["skins"] = "{'joints':[1]}";
  const Scene mirrored = load_material("'normalTexture':{'index':0},'alphaMode':'BLEND'");
  EXPECT_THAT(mesh_of(mirrored).alphas, ElementsAre(1, 0, 0.5));
  const Tangent tangent = mesh_of(mirrored).tangents.at(0);
  EXPECT_TRUE(near(tangent.direction, {-1, 0, 0}));
  EXPECT_TRUE(
      near(cross(mesh_of(mirrored).normals.at(0), tangent.direction) * tangent.handedness, {0, 1, 0}));
}

TEST_F(Gltf, ChoosesAVariantByName) {
  EXPECT_THAT([&] { load({.variant = "Red"}); },
              fails_with(R"(model.glb: it has no variant "Red", nor any)"));
  extra = ",'extensions':{'KHR_materials_variants':{'variants':[{'name':'Red'},{'name':'Blue'}]}}";
  lists["materials"] = "{'name':'plain'},{'name':'navy'}";
  primitive(
      "'attributes':{'POSITION':0},'material':0,'extensions':{'KHR_materials_variants':{'mappings':[{'"
      "material':1,'variants':[1]}]}}");
  EXPECT_THAT(load().variants, ElementsAre("Red", "Blue"));
  EXPECT_EQ(material_of(load()).name, "plain");
  EXPECT_EQ(material_of(load({.variant = "Red"})).name, "plain");
  EXPECT_EQ(material_of(load({.variant = "Blue"})).name, "navy");
  EXPECT_THAT([&] { load({.variant = "Green"}); }, fails_with(R"("Green", only "Red", "Blue")"));

  scratch.write(
      "room.json",
      R"({"version": 1, "objects": [{"file": "model.glb", "variant": "Blue"}, {"file": "model.glb"}]})");
  const Scene room = load_scene(scratch / "room.json");
  EXPECT_EQ(material_of(room, 0).name, "navy");
  EXPECT_EQ(material_of(room, 1).name, "plain");
}

TEST_F(Gltf, ReadsWebpTextures) {
  const std::vector<Rgba8> texels{{1, 2, 3, 255}, {200, 100, 50, 128}};
  std::uint8_t* packed = nullptr;
  const std::size_t size = WebPEncodeLosslessRGBA(&texels[0].r, 2, 1, 8, &packed);
  const std::string file(packed, packed + size);
  WebPFree(packed);
  lists["extensionsRequired"] = "'EXT_texture_webp'";
  lists["images"] = "{'uri':'a.webp'}";
  lists["textures"] = "{'extensions':{'EXT_texture_webp':{'source':0}}}";
  scratch.write("a.webp", file);
  const Scene scene = load_material("'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}");
  EXPECT_EQ(scene.get(material_of(scene).color_texture.bitmap).pixels, texels);
  scratch.write("a.webp", file.substr(0, size - 8));
  EXPECT_THAT(load().warnings, ElementsAre(HasSubstr("a.webp")));
}

TEST_F(Gltf, ReadsOnlyTheTexturesInUse) {
  accessor(floats({1, 2, 3, 4, 5, 6}), "'componentType':5126,'type':'VEC2','count':3");
  more_attributes = ",'TEXCOORD_0':0,'TEXCOORD_1':1";
  scratch.write("a.tga", tga({{1, 2, 3}}));
  scratch.write("damaged.png", "\x89PNG");
  lists["images"] = "{'uri':'a.tga'},{'uri':'gone.png'},{'uri':'damaged.png'}";
  lists["textures"] = "{'source':0,'sampler':0},{'source':1},{'source':2}";
  lists["samplers"] = "{'wrapS':33071,'wrapT':33648,'magFilter':9728}";
  const Scene scene = load_material(
      "'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':1,'extensions':"
      "{'KHR_texture_transform':{'offset':[0.5,0.25],'scale':[2,3],'rotation':1.5707963268}}}}");
  EXPECT_THAT(scene.warnings, IsEmpty());
  EXPECT_EQ(mesh_of(scene).uvs.at(1), (Float2{3, 4}));
  const Texture& texture = material_of(scene).color_texture;
  EXPECT_THAT(scene.get(texture.bitmap).pixels, ElementsAre(Rgba8{1, 2, 3}));
  EXPECT_TRUE(texture.nearest && texture.wrap_u == Wrap::clamp && texture.wrap_v == Wrap::mirror);
  EXPECT_THAT((std::array{texture.u_axis.y, texture.v_axis.x, texture.offset.x}), ElementsAre(-2, 3, 0.5));

  EXPECT_THAT(load_material("'pbrMetallicRoughness':{'baseColorTexture':{'index':1}}").warnings,
              ElementsAre(HasSubstr("gone.png")));
  const Scene dark = load_material("'emissiveFactor':[1,1,1],'emissiveTexture':{'index':2}");
  EXPECT_THAT(dark.warnings, ElementsAre(HasSubstr("damaged.png")));
  EXPECT_EQ(material_of(dark).emission, Color{});
}

TEST_F(Gltf, ReadsCameras) {
  lists["cameras"] =
      "{'name':'Wide','type':'perspective','perspective':{'yfov':1.5707963268}},{'type':'orthographic','"
      "orthographic':{'"
      "ymag':3}}";
  lists["nodes"] =
      "{'mesh':0,'children':[1,2]},{'camera':0,'translation':[0,0,5]},{'camera':1,'name':'Plan'}";
  const Scene scene = load();
  ASSERT_EQ(scene.cameras.size(), 2);
  EXPECT_EQ(scene.cameras[0].name, "Wide");
  EXPECT_EQ(scene.cameras[1].name, "Plan");
  const Camera &first = scene.cameras[0].camera, &second = scene.cameras[1].camera;
  EXPECT_TRUE(near(first.eye.value(), {0, 0, 5}) && near(first.target.value(), {0, 0, 0}));
  EXPECT_FLOAT_EQ(first.fov_degrees, 90);
  EXPECT_EQ(second.projection, Projection::orthographic);
  EXPECT_NEAR(-second.target.value().z * std::tan(radians(second.fov_degrees / 2)), 3, 1e-6);
}

TEST_F(Gltf, LightsShineAlongTheirNodes) {
  const Scene scene =
      load_lights({"'type':'point','color':[1,0.5,0],'intensity':10", "'type':'spot','spot':{}",
                   "'type':'spot','spot':{'innerConeAngle':0.17453293,'outerConeAngle':0.52359878}",
                   "'type':'directional','intensity':2"});
  EXPECT_THAT(scene.warnings, IsEmpty());
  const auto lights = scene.all<PointLight>();
  ASSERT_EQ(lights.size(), 3);
  EXPECT_TRUE(near(lights[0].position, {0, 0, 2}) && near(lights[0].intensity, {10, 5, 0}) &&
              !lights[0].direction);
  EXPECT_TRUE(near(lights[1].direction.value(), {0, -1, 0}));
  EXPECT_FLOAT_EQ(lights[1].outer_degrees, 45);
  EXPECT_FLOAT_EQ(lights[2].inner_degrees, 10);
  EXPECT_FLOAT_EQ(lights[2].outer_degrees, 30);
  const DirectionalLight sun = scene.get(Id<DirectionalLight>{0});
  EXPECT_TRUE(near(sun.direction, {0, -1, 0}) && near(sun.irradiance, {2, 2, 2}));
  EXPECT_THAT([&] { load_lights({"'type':'neon'"}); }, fails_with("lights[0].type is unknown"));
}

TEST_F(Gltf, LightIsInProportionToIntensity) {
  for (const float intensity : {0.5f, 80.0f, 1000.0f, 1e5f}) {
    const Scene scene = load_lights({fmt::format("'type':'point','intensity':{}", intensity),
                                     fmt::format("'type':'directional','intensity':{}", intensity)});
    EXPECT_EQ(scene.get(Id<PointLight>{0}).intensity.x, intensity);
    EXPECT_EQ(scene.get(Id<DirectionalLight>{0}).irradiance.x, intensity);
  }
}

TEST_F(Gltf, BlendersLumensBecomeItsWattsAgain) {
  for (const auto& [version, irradiance] : {std::pair{"1.8.19", 1366},
                                            {"3.3.32", 1366},
                                            {"", 1366},
                                            {"3.4.50", 2},
                                            {"3.10.1", 2},
                                            {"4.0.44", 2}}) {
    generator = std::string("Khronos glTF Blender I/O v") + version;
    const Scene scene = load_lights({"'type':'directional','intensity':1366"});
    EXPECT_EQ(scene.get(Id<DirectionalLight>{0}).irradiance.x, irradiance) << version;
    EXPECT_EQ(scene.settings.film.exposure_ev == 0, irradiance == 2) << version;
  }
}

TEST_F(Gltf, StrongLightLowersTheExposureAndRaisesTheSky) {
  // The lamp's squared distance from the middle of the triangle is 4.5.
  for (const auto& [light, excess] : {std::pair{"'type':'directional','intensity':10", 1.0f},
                                      {"'type':'directional','intensity':10.1", 1.01f},
                                      {"'type':'directional','intensity':1e5", 1e4f},
                                      {"'type':'directional','intensity':1e30", 1e6f},
                                      {"'type':'point','intensity':40", 1.0f},
                                      {"'type':'point','intensity':360", 8.0f}}) {
    const Settings settings = load_lights({light}).settings;
    EXPECT_NEAR(settings.film.exposure_ev, -std::log2(excess), 1e-5) << light;
    EXPECT_FLOAT_EQ(settings.environment.sky_strength, excess) << light;
  }
}

TEST_F(Gltf, CamerasGoByTheirNodesNamesTooAndShareNone) {
  lists["cameras"] = "{'name':'Lens','perspective':{'yfov':1}},{'perspective':{'yfov':1}}";
  lists.erase("scenes");
  int x = 0;
  for (const char* node : {"'camera':0,'name':'Front'", "'camera':0,'name':'Side'",
                           "'camera':1,'name':'Lens'", "'camera':1,'name':'Side'"})
    append(lists["nodes"], fmt::format("{},'translation':[{},0,5]", node, ++x));
  const Scene scene = load();
  std::vector<std::pair<std::string, double>> places;
  places.reserve(scene.cameras.size());
  for (const auto& [name, camera] : scene.cameras) places.emplace_back(name, camera.eye.value().x);
  EXPECT_THAT(places, ElementsAre(Pair("Lens", 1), Pair("Front", 1), Pair("Side", 2), Pair("cameras[1]", 3),
                                  Pair("nodes[4]", 4)));
}

TEST_F(Gltf, WarnsOnceOfFactorsOutOfRange) {
  lists["materials"] =
      "{'alphaMode':'MASK','alphaCutoff':1.5,'extensions':{'KHR_materials_ior':{'ior':0},"
      "'KHR_materials_transmission':{'transmissionFactor':1},"
      "'KHR_materials_volume':{'thicknessFactor':1,'attenuationDistance':3.4e38}}},"
      "{'name':'Felt','pbrMetallicRoughness':{'roughnessFactor':7}},{'emissiveFactor':[-3,0,0]}";
  std::string primitives;
  for (int i = 0; i < 3; ++i)
    append(primitives, fmt::format("'attributes':{{'POSITION':0}},'material':{}", i));
  lists["meshes"] = "{'primitives':[" + primitives + "]}";
  const Scene scene = load();
  EXPECT_THAT(
      scene.warnings,
      ElementsAre(HasSubstr("materials[1] \"Felt\": roughness is 7, but takes a number from 0 to 1")));
  EXPECT_EQ(scene.get(Id<Material>{1}).roughness, 1);
  EXPECT_EQ(scene.get(Id<Material>{2}).emission, Color{});
}

}  // namespace
}  // namespace voxlume::testing
