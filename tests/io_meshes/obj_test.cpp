#include <fmt/core.h>

#include <numeric>

#include "io/polygon.hpp"
#include "io_meshes/measures.hpp"

namespace voxlume::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Mesh triangulated(std::vector<Float3> outline) {
  std::vector<std::uint32_t> corners(outline.size());
  std::iota(corners.begin(), corners.end(), 0);
  Mesh mesh{.positions = std::move(outline)};
  io::triangulate(mesh.positions, corners, mesh.triangles);
  EXPECT_EQ(mesh.triangles.size(), corners.size() - 2);
  return mesh;
}

TEST(Polygon, AnLKeepsItsAreaAndWindingFromEveryCorner) {
  std::vector<Float3> outline{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
  for (int start = 0; start < 6; ++start) {
    std::rotate(outline.begin(), outline.begin() + 1, outline.end());
    const Areas forward = areas_of(triangulated(outline));
    const Areas backward = areas_of(triangulated({outline.rbegin(), outline.rend()}));
    EXPECT_THAT((std::array{forward.front, forward.back, backward.front, backward.back}),
                ElementsAre(3, 0, 0, 3));
  }
}

TEST(Polygon, ABridgedHoleStaysOpen) {
  const Areas areas = areas_of(triangulated({{0, 0, 0},
                                             {3, 0, 0},
                                             {3, 3, 0},
                                             {0, 3, 0},
                                             {0, 0, 0},
                                             {1, 1, 0},
                                             {1, 2, 0},
                                             {2, 2, 0},
                                             {2, 1, 0},
                                             {1, 1, 0}}));
  EXPECT_EQ(areas.front, 8);
  EXPECT_EQ(areas.back, 0);
}

TEST(Polygon, HugeDiscsAndStarsKeepTheirAreas) {
  for (const auto& [count, inner] : {std::pair{200'000, 1.0}, {2'000, 0.5}}) {
    const double step = radians(360) / count;
    std::vector<Float3> outline;
    outline.reserve(count);
    for (int i = 0; i < count; ++i) {
      outline.push_back(
          Float3(Double3{std::cos(i * step), std::sin(i * step), 0} * (i % 2 == 0 ? 1 : inner)));
    }
    const Areas areas = areas_of(triangulated(outline));
    EXPECT_NEAR(areas.front, count * inner * std::sin(step) / 2, 1e-5);
    EXPECT_NEAR(areas.back, 0, 1e-5);
  }
}

TEST(Polygon, DegenerateAndTangledFacesAreCounted) {
  triangulated(std::vector<Float3>(5));
  triangulated({{0, 0, 0}, {1, 0, 0}, {3, 0, 0}, {2, 0, 0}});
  triangulated({{0, 0, 0}, {4, 3, 0}, {4, 0, 0}, {0, 1, 0}, {5, 1, 0}, {1, -2, 0}});
}

class Obj : public ::testing::Test {
 protected:
  static constexpr std::string_view corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

  Scene load(std::string_view text) { return load_scene(scratch.write("model.obj", text)); }

  Scene load_material(std::string_view statements) {
    scratch.write("look.mtl", fmt::format("newmtl a\n{}\n", statements));
    return load(fmt::format("mtllib look.mtl\n{}vt 0.25 0.125\nusemtl a\nf 1/1 2/1 3/1\n", corners));
  }

  Material material(std::string_view statements) { return material_of(load_material(statements)); }

  Scratch scratch;
};

TEST_F(Obj, ReadsUntidyText) {
  const Scene scene = load(
      "\xEF\xBB\xBFv 2 0 0\r\n# from C:\\models\\\r\nv\t+2\t1e0 0 # note\r\n\r\n  v 1 1 \\\r\n 0\r\n"
      "v 1 2 0 1\r\nv 0 2 0\r\nv 0 0 0\r\ng ell\r\ns off\r\nf -6 -5 -4 -3 -2 -1");
  EXPECT_EQ(scene.summary().triangles, 4);
  EXPECT_EQ(areas_of(mesh_of(scene)).front, 3);
  EXPECT_EQ(areas_of(mesh_of(scene)).back, 0);
  EXPECT_THAT(scene.warnings, IsEmpty());
  EXPECT_EQ(load("v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r").summary().triangles, 1);
}

TEST_F(Obj, SharesEqualCornersAndSplitsOthers) {
  const Scene scene =
      load(fmt::format("{}vn 0 0 2\nvn -1.#IND nan 0\nf 1//1 2//1 3//1\nf 1//1 2//1 3//2\n", corners));
  EXPECT_THAT(mesh_of(scene).normals,
              ElementsAre(Float3{0, 0, 1}, Float3{0, 0, 1}, Float3{0, 0, 1}, Float3{}));
  EXPECT_THAT(mesh_of(scene).uvs, IsEmpty());
}

TEST_F(Obj, MakesOneObjectForEachMaterial) {
  scratch.write("My Looks.MTL", "newmtl Material #1\nKd 1 0 0\nnewmtl Material #2\nKd 0.25\nsheen lots\n");
  const Scene scene =
      load(fmt::format("mtllib my looks.mtl\n{}usemtl Material #1\nf 1 2 3\nusemtl Material #2\nf 1 2 "
                       "3\nusemtl Material #1\nf 3 2 1\n",
                       corners));
  ASSERT_EQ(scene.all<Object>().size(), 2);
  EXPECT_EQ(mesh_of(scene, 0).triangles.size(), 2);
  EXPECT_TRUE(near(material_of(scene, 1).color, {0.25, 0.25, 0.25}));
  EXPECT_THAT(scene.sources, ::testing::Contains(scratch / "My Looks.MTL"));
}

TEST_F(Obj, VertexColoursAreSrgb) {
  for (const char* colour : {"1 0 0.50196", "255 0 128"}) {
    const Scene scene = load(fmt::format("v 0 0 0 {0}\nv 1 0 0 {0}\nv 0 1 0\nf 1 2 3\n", colour));
    EXPECT_TRUE(near(mesh_of(scene).colors.at(0), {1, 0, 0.2159}, 1e-4));
    EXPECT_TRUE(near(mesh_of(scene).colors.at(2), {1, 1, 1}));
    EXPECT_TRUE(near(material_of(scene).color, {1, 1, 1}));
  }
}

TEST_F(Obj, OnlyAClosedLampShinesFromBothSides) {
  testing::Scratch folder;
  folder.write("lamp.mtl", "newmtl lamp\nKe 1 1 1\n");
  const std::string open =
      "mtllib lamp.mtl\nusemtl lamp\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\n";
  EXPECT_FALSE(load_scene(folder.write("open.obj", open)).all<Material>()[0].emit_both_sides);
  EXPECT_TRUE(load_scene(folder.write("closed.obj", open + "f 2 3 4\n")).all<Material>()[0].emit_both_sides);
}

TEST_F(Obj, FarMeshesKeepTheirDetailAndShareOneOffset) {
  const Scene scene = load(
      "v 100000.001 0 0\nv 100000.002 0 0\nv 100000.001 0.001 0\nv 100000.002 0.001 0\nf 1 2 3\nusemtl b\nf "
      "2 4 3\n");
  EXPECT_TRUE(near(scene.summary().bounds.lower, {100000.001, 0, 0}, 1e-9));
  EXPECT_NEAR(areas_of(mesh_of(scene)).front, 0.5e-6, 1e-12);
  EXPECT_EQ(scene.all<Object>()[0].transform, scene.all<Object>()[1].transform);
  EXPECT_EQ(load(fmt::format("{}f 1 2 3\n", corners)).all<Object>()[0].transform, Transform{});
}

TEST_F(Obj, RefusesBadText) {
  for (const auto& [text, cause] : {std::pair{"f 1 2 4\n", "line 4: a face uses vertex 4 of 3"},
                                    {"f 1 2 -4\n", "line 4: a face uses vertex -4 of 3"},
                                    {"f 0 1 2\n", "line 4: a face uses vertex 0"},
                                    {"f 1 2 99999999999\n", "line 4: an index is too large"},
                                    {"f 1 2 x\n", "line 4: an index is not"},
                                    {"vt 0 0\nf 1/1 2/2 3/1\n", "line 5: a face uses texture coordinate 2"},
                                    {"vn 0 0 1\nf 1//1 2//2 3//1\n", "line 5: a face uses normal 2"},
                                    {"v 1 two 3\n", "line 4: \"two\" is not a number"},
                                    {"v 1 nan 3\n", "line 4: a number is not finite"},
                                    {"v 1 2", "line 4: a number is missing"},
                                    {"f 1 2", "line 4: the file is cut short"}}) {
    const std::string file = std::string(corners) + text;
    EXPECT_THAT([&] { load(file); }, fails_with(cause));
  }
  EXPECT_THAT([&] { load("<html>Not found</html>\n"); }, fails_with("no OBJ geometry"));
  EXPECT_THAT([&] { load_material("Kd red"); }, fails_with("look.mtl: line 2"));
}

TEST_F(Obj, WhatIsPassedOverGivesOneWarning) {
  EXPECT_THAT(load(fmt::format("mtllib gone.mtl\n{}usemtl a\nf 1 2 3\n", corners)).warnings,
              ElementsAre(HasSubstr("gone.mtl")));
  EXPECT_THAT(load(fmt::format("{}l 1 2\np 3\nf 1 2 3\n", corners)).warnings,
              ElementsAre(HasSubstr("lines")));
  const Scene scene = load_material("map_Kd gone.png\nmap_d gone.png");
  EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("gone.png")));
  EXPECT_FALSE(material_of(scene).color_texture.bitmap);
}

TEST_F(Obj, WithoutKsIsLambertian) {
  for (const char* rest : {"", "Ks 0 0 0\nNs 10\nNi 1.5\nTf 1 1 1\nillum 2", "illum 4\nTf 1 1 1\nNi 1"}) {
    const Material plain = material(fmt::format("Kd 0.5 0.25 0.125\nKe 17 12 4\n{}", rest));
    EXPECT_TRUE(near(plain.color, {0.5, 0.25, 0.125}));
    EXPECT_TRUE(near(plain.emission, {17, 12, 4}));
    EXPECT_THAT((std::array{plain.specular, plain.metallic, plain.transmission, plain.opacity}),
                ElementsAre(0, 0, 0, 1));
  }
}

TEST_F(Obj, TellsPlasticMetalAndGlassApart) {
  const Material plastic = material("Kd 0 0 0\nKs 0.5 0.5 0.5\nNs 30");
  EXPECT_THAT((std::array{plastic.specular, plastic.metallic, plastic.roughness}), ElementsAre(1, 0, 0.5));
  for (const char* text : {"Ks 0.95\nNs 1000", "Kd 0.01\nKs 0.95\nNs 100\nillum 5"}) {
    const Material mirror = material(text);
    EXPECT_THAT((std::array{mirror.metallic, mirror.roughness, mirror.color.x}), ElementsAre(1, 0, 0.95f));
  }
  for (const char* text : {"Ks 0.04\nNs 200\nNi 1.6\nTf 0.95", "Kd 0.01\nKs 0.3\nTf 0.1\nNi 1.6\nillum 7"}) {
    const Material glass = material(text);
    EXPECT_THAT((std::array{glass.transmission, glass.roughness, glass.ior}), ElementsAre(1, 0, 1.6f));
    EXPECT_GT(glass.color.x, 0.95);
    EXPECT_FALSE(glass.thin);
  }
  const Material pbr = material("Kd 1 0.5 0\nPr 0.25\nPm 0.75\nTr 0.25");
  EXPECT_THAT((std::array{pbr.roughness, pbr.metallic, pbr.opacity}), ElementsAre(0.25, 0.75, 0.75));
  EXPECT_EQ(material("d 0.5\nTr 0.1").opacity, 0.5);
}

TEST_F(Obj, FindsTexturesThatWereNamedElsewhere) {
  const auto file = scratch.write("Maps/Old Wood.tga", tga({{1, 2, 3}}));
  for (const char* name :
       {"maps\\OLD WOOD.TGA", "C:\\work\\Maps\\Old Wood.tga", "-bm 1 \"Maps/Old Wood.tga\""}) {
    const Scene scene = load_material(fmt::format("map_Kd {}", name));
    EXPECT_THAT(scene.sources, ::testing::Contains(file)) << name;
    EXPECT_TRUE(near(material_of(scene).color, {1, 1, 1}));
  }
}

TEST_F(Obj, TextureOptionsActOnAnUpwardV) {
  scratch.write("a.tga", tga({{}}));
  const Scene scene = load_material("map_Kd -s 2 4 -o 0.25 0.125 0 -clamp on a.tga");
  const Texture& texture = material_of(scene).color_texture;
  const Float2 uv = mesh_of(scene).uvs.at(0);
  EXPECT_EQ(uv.x * texture.u_axis.x + texture.offset.x, 0.25 * 2 + 0.25);
  EXPECT_EQ(uv.y * texture.v_axis.y + texture.offset.y, 1 - (0.125 * 4 + 0.125));
  EXPECT_EQ(texture.wrap_v, Wrap::clamp);
}

TEST_F(Obj, AMaskTakesThePlaceOfTheColoursAlpha) {
  scratch.write("leaf.tga", tga({{10, 20, 30, 40}}));
  scratch.write("mask.tga", tga({{0, 0, 0}, {200, 200, 200}}));
  const Scene scene = load_material("map_Kd leaf.tga\nmap_d mask.tga\nmap_Ke leaf.tga");
  const Material& leaf = material_of(scene);
  EXPECT_EQ(scene.all<Bitmap>().size(), 2);
  EXPECT_EQ(scene.get(leaf.textures.at("opacity").bitmap).width, 2);
  EXPECT_TRUE(leaf.ignore_texture_alpha && leaf.textures.at("opacity").channel == Channel::red);
  EXPECT_TRUE(leaf.emission_texture.bitmap && near(leaf.emission, {1, 1, 1}));
  EXPECT_EQ(material("map_d leaf.tga").textures.at("opacity").channel, Channel::alpha);
  const Material repeated = material("map_Kd leaf.tga\nmap_d leaf.tga");
  EXPECT_TRUE(repeated.textures.empty() && !repeated.ignore_texture_alpha);
}

TEST_F(Obj, ABumpMapHoldsNormalsOrHeightsWhateverItIsCalled) {
  scratch.write("normals.tga", tga({{100, 150, 240}}));
  // A ramp that climbs from black to white in 256 texels, beside a flat that makes the side 1000.
  Bitmap ramp(1000, 1);
  for (int x = 0; x < 256; ++x) ramp.at(x, 0).r = ramp.at(x, 0).g = ramp.at(x, 0).b = x;
  save_image(ramp, scratch / "ramp.png");
  for (const char* keyword : {"norm", "bump", "map_Bump"}) {
    const Scene normals = load_material(fmt::format("{} -bm 0.5 normals.tga", keyword));
    EXPECT_THAT(normals.get(material_of(normals).normal_texture.bitmap).pixels,
                ElementsAre(Rgba8{100, 150, 240}));
    EXPECT_EQ(material_of(normals).normal_scale, 0.5);
    const Scene heights = load_material(fmt::format("{} ramp.png", keyword));
    const Rgba8 slope = heights.get(material_of(heights).normal_texture.bitmap).at(100, 0);
    EXPECT_NEAR(slope.r, 127.5 * (1 - 0.01 / 0.255), 1);
    EXPECT_EQ(slope.b, 255);
  }
}

TEST_F(Obj, ReadsGlossMaps) {
  scratch.write("a.tga", tga({{}}));
  const Material glossy = material("Ns 30\nmap_Ks a.tga\nmap_Ns a.tga");
  const Texture& gloss = glossy.textures.at("roughness");
  EXPECT_THAT((std::array{glossy.specular, glossy.metallic, glossy.roughness, gloss.low, gloss.high}),
              ElementsAre(1, 0, 1, 1, 0.5));
  EXPECT_TRUE(glossy.textures.contains("specular"));
  EXPECT_EQ(material("Kd 0.5\nmap_Ns a.tga").specular, 0);
  scratch.write("look.mtl", "# Blender 4.1 MTL File\nnewmtl a\nKs 0.5\nmap_Ns a.tga\n");
  EXPECT_EQ(material_of(load_scene(scratch / "model.obj")).textures.at("roughness").low, 0);
}

TEST_F(Obj, ReadsThePhysicallyBasedKeys) {
  scratch.write("a.tga", tga({{}}));
  const Material m = material(
      "Ps 0.25\nPc 0.5\nPcr 0.125\naniso 0.75\nanisor 0.25\nNi 50\nPr 0.5\nmap_Pr a.tga\nmap_Pm -imfchan b "
      "a.tga");
  EXPECT_THAT((std::array{m.sheen, m.coat, m.coat_roughness, m.anisotropy, m.anisotropy_degrees, m.ior,
                          m.roughness, m.metallic}),
              ElementsAre(0.25, 0.5, 0.125, 0.75, 90, 5, 0.5, 1));
  EXPECT_TRUE(m.textures.contains("roughness"));
  EXPECT_EQ(m.textures.at("metallic").channel, Channel::blue);
}

}  // namespace
}  // namespace voxlume::testing
