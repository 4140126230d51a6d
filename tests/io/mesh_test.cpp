#include <cmath>

#include "io/bytes.hpp"

namespace voxlume::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// The sum of the triangles' areas, each along its normal; and the sum of their sizes alone.
std::pair<Float3, float> areas(const Scene& scene) {
  std::pair<Float3, float> total;
  for (const Mesh& mesh : scene.all<Mesh>()) {
    for (const auto& [a, b, c] : mesh.triangles) {
      const Float3 area =
          cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]) / 2;
      total = {total.first + area, total.second + length(area)};
    }
  }
  return total;
}

void expect_facing_z(const Scene& scene, std::uint64_t triangles, float area) {
  EXPECT_EQ(scene.summary().triangles, triangles);
  EXPECT_EQ(areas(scene).first, (Float3{0, 0, area}));
  EXPECT_EQ(areas(scene).second, area);
}

std::string ply(const std::string& format, int vertices, const std::string& rest) {
  return "ply\nformat " + format + " 1.0\nelement vertex " + std::to_string(vertices) +
         "\nproperty float x\nproperty float y\nproperty float z\n" + rest + "end_header\n";
}

std::string faces(int count) {
  return "element face " + std::to_string(count) + "\nproperty list uchar int vertex_indices\n";
}
const std::string triangle_text = "0 0 0\n2 0 0\n0 1 0\n";
const std::string rgb_bytes = "property uchar red\nproperty uchar green\nproperty uchar blue\n";

TEST(Ply, AnLShapedFaceKeepsItsArea) {
  expect_facing_z(
      load("a.ply", ply("ascii", 6, faces(1)) + "2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n2 0 0\n6 0 1 2 3 4 5\n"),
      4, 3);
}

TEST(Ply, ByteOrderMarkCrlfTabsAndCapitals) {
  expect_facing_z(
      load("A.PLY",
           "\xef\xbb\xbfply\r\nformat\tascii 1.0\r\ncomment end_header\r\nobj_info x\r\nelement vertex 3\r\n"
           "property float32 z\r\nproperty float32\ty\r\nproperty float32 x \r\nelement face 1\r\n"
           "property list uint8 int32 vertex_index\r\nend_header\r\n0 0 0\r\n0\t0\t+2e0\r\n\r\n0 1. 0\r\n3 0 "
           "1 2"),
      1, 1);
}

TEST(Ply, BothByteOrdersWithExtraElementsAndLists) {
  const std::string rest = "property short extra\nelement edge 1\nproperty list ushort double w\n" +
                           faces(1) + "property list uchar float other\n";
  const auto body = [](auto pack) {
    const short extra = 10, one = 1;
    return pack(0.0f, 0.0f, 0.0f, extra, 2.0f, 0.0f, 0.0f, extra, 0.0f, 1.0f, 0.0f, extra, one, 0.5, '\3', 0,
                1, 2, '\1', 9.0f);
  };
  const std::string file =
      ply("binary_little_endian", 3, rest) + body([](auto... values) { return little(values...); });
  expect_facing_z(load("a.ply", file), 1, 1);
  expect_facing_z(
      load("a.ply", ply("binary_big_endian", 3, rest) + body([](auto... values) { return big(values...); })),
      1, 1);
  expect_prefixes_refused("a.ply", file);
}

TEST(Ply, VertexAttributes) {
  const std::string rest =
      "property float nx\nproperty float ny\nproperty float nz\nproperty float s\nproperty float t\n" +
      rgb_bytes;
  const Scene scene = load(
      "a.ply",
      ply("ascii", 3, rest + faces(1)) +
          "0 0 0 0 0 1 0.5 0.25 255 128 0\n2 0 0 nan nan nan 0 0 0 0 0\n0 1 0 0 0 1 0 0 0 0 0\n3 0 1 2\n");
  const Mesh& mesh = scene.all<Mesh>()[0];
  EXPECT_THAT(mesh.normals, ElementsAre(Float3{0, 0, 1}, Float3{}, Float3{0, 0, 1}));
  EXPECT_EQ(mesh.uvs[0], (Float2{0.5, 0.75}));
  EXPECT_LT(length(mesh.colors[0] - Color{1, 0.21586f, 0}), 1e-5);
  EXPECT_EQ(scene.get(scene.all<Object>()[0].material).color, (Color{1, 1, 1}));
}

TEST(Ply, FaceColors) {
  const Scene scene = load(
      "a.ply", ply("ascii", 3, faces(2) + rgb_bytes) + triangle_text + "3 0 1 2 255 0 0\n3 0 1 2 0 0 255\n");
  const Mesh& mesh = scene.all<Mesh>()[0];
  EXPECT_EQ(mesh.colors[mesh.triangles[0][0]], (Color{1, 0, 0}));
  EXPECT_EQ(mesh.colors[mesh.triangles[1][0]], (Color{0, 0, 1}));
}

TEST(Ply, TexturesByFaceWithOneMissing) {
  Scratch scratch;
  save_image(Bitmap(3, 2), scratch / "my skin.png");
  const std::string rest = "comment TextureFile gone.png\ncomment TextureFile  my skin.png \n" + faces(2) +
                           "property list uchar float texcoord\nproperty int texnumber\n";
  const Scene scene = load_scene(scratch.write(
      "a.ply", ply("ascii", 3, rest) + triangle_text + "3 0 1 2 0 0\n3 0 1 2 6 0 0 1 0 0 1 1\n"));
  EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("gone.png")));
  EXPECT_THAT(scene.sources, ElementsAre(scratch / "a.ply", scratch / "my skin.png"));
  ASSERT_EQ(scene.all<Object>().size(), 2);
  const Object& object = scene.all<Object>()[1];
  EXPECT_EQ(scene.get(scene.get(object.material).color_texture.bitmap).width, 3);
  EXPECT_THAT(scene.get(std::get<Id<Mesh>>(object.shape)).uvs,
              ElementsAre(Float2{0, 1}, Float2{1, 1}, Float2{0, 0}));
}

TEST(Ply, TriangleStripsKeepTheirWinding) {
  expect_facing_z(
      load("a.ply", ply("ascii", 4, "element tristrips 1\nproperty list int int vertex_indices\n") +
                        "0 0 0\n1 0 0\n0 1 0\n1 1 0\n8 0 1 2 3 -1 0 1 2\n"),
      3, 1.5);
}

TEST(Ply, FarFromTheOriginKeepsItsDetail) {
  const Scene scene =
      load("a.ply", ply("ascii", 3, faces(1)) + "5000000 0 0\n5000000.01 0 0\n5000000 0.01 0\n3 0 1 2\n");
  EXPECT_NEAR(scene.summary().bounds.upper.x, 5'000'000.01, 1e-6);
}

TEST(Ply, PointsAreNotDrawn) {
  const Scene scene = load("a.ply", ply("ascii", 3, "") + triangle_text);
  EXPECT_TRUE(scene.all<Object>().empty());
  EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("points are not drawn")));
}

TEST(Ply, RefusesMalformedFiles) {
  expect_refused("a.ply", "solid", "not a PLY file");
  expect_refused("a.ply", ply("morse", 0, ""), "format");
  expect_refused("a.ply", ply("ascii", 0, "property quad w\n"), "line 7: expected a type");
  expect_refused("a.ply", ply("ascii", -1, ""), "count");
  expect_refused("a.ply", ply("ascii", 2'000'000'000, ""), "more than");
  expect_refused("a.ply", ply("binary_big_endian", 99'000'000, ""), "cut short");
  expect_refused("a.ply", ply("ascii", 3, faces(1)) + triangle_text + "3 0 1 3", "vertex 3 of 3");
  expect_refused("a.ply", ply("ascii", 3, faces(1)) + triangle_text + "3 0 1 x",
                 "line 13: expected a number");
  expect_refused("a.ply", ply("ascii", 3, faces(1)) + "0 0 0 nan 0 0 0 1 0 3 0 1 2", "position");
  expect_prefixes_refused("a.ply", ply("ascii", 3, faces(1)) + triangle_text + "3 0 1 2");
}

std::string binary_stl(std::string title, int count) {
  title.resize(80, ' ');
  return title +
         little(count, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 2.0f, 0.0f, 0.0f, 0.0f, 1.0f, 0.0f, short{0});
}

const std::string facet =
    "facet normal 0 0 1\n outer loop\n vertex 0 0 0\n vertex 2 0 0\n vertex 0 1 0\n endloop\nendfacet\n";

TEST(Stl, BinaryThatStartsWithSolid) {
  const Scene scene = load("A.STL", binary_stl("solid part\n", 1));
  expect_facing_z(scene, 1, 1);
  EXPECT_EQ(scene.usual_up, UpAxis::z);
  expect_prefixes_refused("a.stl", binary_stl("solid part\n", 1));
}

TEST(Stl, BinaryWithNoCountOrWithStrayBytes) {
  expect_facing_z(load("a.stl", binary_stl("", 0)), 1, 1);
  expect_facing_z(load("a.stl", binary_stl("", 1) + "end"), 1, 1);
}

TEST(Stl, TextWithSeveralSolids) {
  expect_facing_z(
      load("a.stl", "solid a facet\n" + facet + "endsolid a facet\nsolid\n" + facet + "endsolid\n"), 2, 2);
}

TEST(Stl, TextFromCadPrograms) {
  expect_facing_z(
      load("a.stl",
           "\xef\xbb\xbf SOLID X\r\nCOLOR 1 0 0\r\n\tFACET NORMAL -1.#IND -1.#IND -1.#IND\r\nOUTER "
           "LOOP\r\nVERTEX 0 0 0\r\n"
           "VERTEX +2.0E+000 0 0\r\nVERTEX 2 1 0\r\nVERTEX 0 1 0\r\nENDLOOP\r\nENDFACET\r\nENDSOLID X\r\n"),
      2, 2);
}

TEST(Stl, RefusesMalformedFiles) {
  expect_refused("a.stl", binary_stl("", 2'000'000'000), "cut short");
  expect_refused("a.stl", "<!DOCTYPE html>" + std::string(200, ' '), "not an STL file");
  expect_refused("a.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 zero\n",
                 "line 4: expected a number");
  expect_refused("a.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nendloop\nendfacet\nendsolid",
                 "'vertex'");
  expect_prefixes_refused("a.stl", "solid a\n" + facet + "endsolid");
}

}  // namespace
}  // namespace voxlume::testing
