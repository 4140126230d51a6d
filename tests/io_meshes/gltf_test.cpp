/// glTF's geometry, buffers and nodes.
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "io_meshes/gltf.hpp"

namespace voxlume::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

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

}  // namespace
}  // namespace voxlume::testing
