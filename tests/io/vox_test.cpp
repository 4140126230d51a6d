#include <fmt/core.h>

#include <array>
#include <cmath>
#include <vector>

#include "io/bytes.hpp"

namespace voxlume::testing {
namespace {

using Properties = std::vector<std::pair<std::string, std::string>>;

int size_of(const auto& items) { return static_cast<int>(items.size()); }

std::string chunk(const std::string& kind, const std::string& content, const std::string& children = "") {
  return kind + little(size_of(content), size_of(children)) + content + children;
}

std::string vox(const std::string& body, int version = 150) {
  return "VOX " + little(version) + chunk("MAIN", "", body);
}

std::string dictionary(const Properties& properties) {
  std::string bytes = little(size_of(properties));
  for (const auto& [key, value] : properties)
    bytes.append(little(size_of(key))).append(key).append(little(size_of(value))).append(value);
  return bytes;
}

std::string model(Int3 size, const std::vector<std::array<int, 4>>& voxels) {
  std::string content = little(size_of(voxels));
  for (const auto& voxel : voxels) content.append(voxel.begin(), voxel.end());
  return chunk("SIZE", little(size.x, size.y, size.z)) + chunk("XYZI", content);
}

std::string transform(int id, int child, const std::vector<Properties>& keyframes = {{}}, int layer = -1,
                      const Properties& attributes = {}) {
  std::string content = little(id) + dictionary(attributes) + little(child, -1, layer, size_of(keyframes));
  for (const Properties& keyframe : keyframes) content += dictionary(keyframe);
  return chunk("nTRN", content);
}

std::string group(int id, const std::vector<int>& children) {
  std::string content = little(id, 0, size_of(children));
  for (const int child : children) content += little(child);
  return chunk("nGRP", content);
}

std::string shape(int id, int model_index) { return chunk("nSHP", little(id, 0, 1, model_index, 0)); }

std::string camera(int slot, const std::string& angle, const std::string& radius,
                   const std::string& mode = "pers") {
  return chunk("rCAM", little(slot) + dictionary({{"_mode", mode},
                                                  {"_focus", "1 2 3"},
                                                  {"_angle", angle},
                                                  {"_radius", radius},
                                                  {"_fov", "50"}}));
}

std::string lone_voxel(int color = 1) { return model({1, 1, 1}, {{0, 0, 0, color}}); }
std::string red_then_green() { return chunk("RGBA", little(0xff0000ffu, 0xff00ff00u)); }

Scene load_body(const std::string& body) { return load("model.vox", vox(body)); }
void expect_body_refused(const std::string& body, const std::string& cause) {
  expect_refused("model.vox", vox(body), cause);
}

/// The voxel in a cell of the file's own Z-up space.
Voxel voxel_at(const Scene& scene, Int3 cell) {
  return scene.all<VoxelGrid>()[0].get({cell.x, cell.z, -cell.y - 1});
}

Material material_at(const Scene& scene, Int3 cell) {
  return scene.get(scene.all<VoxelGrid>()[0].block_types.at(voxel_at(scene, cell).bits - 1).material);
}

Material material_from(const std::string& chunks, int color = 1) {
  return material_at(load_body(lone_voxel(color) + chunks), {});
}

Material white_with(const Properties& properties) {
  return material_from(chunk("MATL", little(1) + dictionary(properties)));
}

TEST(Vox, ZUpBecomesYUp) {
  const Scene scene = load_body(lone_voxel() + transform(0, 1, {{{"_t", "10 20 30"}}}) + shape(1, 0));
  EXPECT_EQ(scene.summary().bounds.lower, (Double3{10, 30, -21}));
  EXPECT_EQ(scene.summary().bounds.upper, (Double3{11, 31, -20}));
}

TEST(Vox, ColorOneIsThePalettesFirstEntry) {
  EXPECT_EQ(material_from(red_then_green(), 1).color, (Color{1, 0, 0}));
  EXPECT_EQ(material_from(red_then_green(), 2).color, (Color{0, 1, 0}));
}

TEST(Vox, PlainVoxelsAreLambertianAndSrgb) {
  const Material material = material_from(chunk("RGBA", little(0xff808080u)));
  EXPECT_NEAR(material.color.x, 0.21586, 1e-5);
  EXPECT_EQ(material.specular, 0);
}

TEST(Vox, DefaultPalette) {
  const std::pair<int, int> swatches[] = {{1, 0xffffff},   {2, 0xffffcc},   {7, 0xffccff},   {37, 0xccffff},
                                          {215, 0x000033}, {216, 0xee0000}, {218, 0xbb0000}, {226, 0x00ee00},
                                          {245, 0x000011}, {246, 0xeeeeee}, {255, 0x111111}};
  for (const auto& [index, rgb] : swatches) {
    const Color color = material_from("", index).color;
    for (int i = 0; i < 3; ++i)
      EXPECT_FLOAT_EQ(color[i], srgb_to_linear((rgb >> (16 - 8 * i) & 255) / 255.0f)) << index;
  }
}

TEST(Vox, AShortPaletteEndsWithItsChunk) {
  EXPECT_EQ(material_from(red_then_green() + chunk("NOTE", little(0)), 3).color, material_from("", 3).color);
}

TEST(Vox, ImapChangesNoColor) {
  std::string reversed;
  for (int i = 255; i >= 0; --i) reversed += static_cast<char>(i);
  EXPECT_EQ(material_from(red_then_green() + chunk("IMAP", reversed)).color, (Color{1, 0, 0}));
}

TEST(Vox, SkipsUnknownChunksAndTheirChildren) {
  const Scene scene =
      load("NEW.VOX", vox(lone_voxel() + chunk("WHAT", "RGBA?", "XYZI!") + red_then_green(), 200));
  EXPECT_EQ(material_at(scene, {}).color, (Color{1, 0, 0}));
}

TEST(Vox, ToleratesAnUnderstatedBodyAndStrayBytes) {
  EXPECT_EQ(material_at(load("a.vox", vox(lone_voxel()) + red_then_green() + "\n"), {}).color,
            (Color{1, 0, 0}));
}

TEST(Vox, EmptyAndUnusedModelsDrawNothing) {
  EXPECT_TRUE(load_body("").all<Object>().empty());
  EXPECT_TRUE(load_body(model({4, 4, 4}, {})).all<Object>().empty());
  EXPECT_TRUE(load_body(lone_voxel(0)).all<Object>().empty());
  EXPECT_TRUE(
      load_body(lone_voxel() + model({4, 4, 4}, {}) + transform(0, 1) + shape(1, 1)).all<Object>().empty());
}

TEST(Vox, WithoutAGraphLaterModelsAreLaterFrames) {
  EXPECT_EQ(
      load_body(chunk("PACK", little(2)) + lone_voxel() + model({9, 9, 9}, {{0, 0, 0, 1}})).summary().voxels,
      1);
}

/// Multiplies by a packed rotation, a row at a time.
Double3 rotated(int bits, Double3 v) {
  const int first = bits & 3, second = bits >> 2 & 3;
  return {v[first] * (bits & 16 ? -1 : 1), v[second] * (bits & 32 ? -1 : 1),
          v[3 - first - second] * (bits & 64 ? -1 : 1)};
}

TEST(Vox, EveryRotationAndMirrorOfNestedNodes) {
  const std::vector<std::array<int, 4>> voxels{{0, 0, 0, 1}, {2, 0, 0, 2}, {0, 3, 0, 3}, {1, 2, 4, 4}};
  constexpr int outer = 1 | 2 << 2 | 32;
  int rotations = 0;
  for (int bits = 0; bits < 128; ++bits) {
    if ((bits & 3) == 3 || (bits >> 2 & 3) == 3 || (bits & 3) == (bits >> 2 & 3)) continue;
    ++rotations;
    const Scene scene = load_body(
        model({3, 4, 5}, voxels) + transform(0, 1, {{{"_r", std::to_string(outer)}, {"_t", "-7 0 31"}}}) +
        group(1, {2}) + transform(2, 3, {{{"_r", std::to_string(bits)}, {"_t", "5 -6 1"}}}) + shape(3, 0));
    EXPECT_EQ(scene.summary().voxels, voxels.size());
    for (const auto& [x, y, z, color] : voxels) {
      const Double3 inner = rotated(bits, {x + 0.5 - 1, y + 0.5 - 2, z + 0.5 - 2}) + Double3{5, -6, 1};
      const Double3 p = rotated(outer, inner) + Double3{-7, 0, 31};
      const Int3 cell(Double3{std::floor(p.x), std::floor(p.y), std::floor(p.z)});
      EXPECT_EQ(material_at(scene, cell).name, fmt::format("palette {}", color)) << bits;
    }
  }
  EXPECT_EQ(rotations, 48);
}

TEST(Vox, ThousandsOfReferencesWithOneOnAHiddenLayer) {
  std::string body = lone_voxel() + transform(0, 1) + shape(2, 0);
  std::vector<int> children;
  for (int i = 0; i < 3000; ++i) {
    children.push_back(3 + i);
    body += transform(3 + i, 2, {{{"_t", fmt::format("{} {} 0", i % 60, i / 60)}}}, i == 77 ? 5 : 0);
  }
  body += group(1, children) + chunk("LAYR", little(5) + dictionary({{"_hidden", "1"}}) + little(-1));
  body += chunk("LAYR", little(0) + dictionary({{"_hidden", "0"}}) + little(-1));
  const Scene scene = load_body(body);
  EXPECT_EQ(scene.summary().voxels, 2999);
  EXPECT_FALSE(voxel_at(scene, {17, 1, 0}));
}

TEST(Vox, AHiddenGroupHidesItsChildren) {
  const std::string rest = group(1, {2}) + transform(2, 3) + shape(3, 0);
  EXPECT_EQ(load_body(lone_voxel() + transform(0, 1, {{}}, 0, {{"_hidden", "1"}}) + rest).summary().voxels,
            0);
}

TEST(Vox, TheLaterOfOverlappingVoxelsWins) {
  const Scene scene = load_body(lone_voxel(1) + lone_voxel(2) + group(0, {1, 2}) + shape(1, 0) + shape(2, 1));
  EXPECT_EQ(scene.summary().voxels, 1);
  EXPECT_EQ(material_at(scene, {}).name, "palette 2");
}

TEST(Vox, TheFarCornerIsThere) {
  EXPECT_TRUE(voxel_at(load_body(model({256, 256, 256}, {{255, 255, 255, 255}})), {127, 127, 127}));
}

TEST(Vox, MoreVoxelsThanOneBatch) {
  std::vector<std::array<int, 4>> cube(32 * 32 * 32);
  for (int i = 0; i < 32 * 32 * 32; ++i) cube[i] = {i % 32, i / 32 % 32, i / 1024, 1};
  std::string body = model({32, 32, 32}, cube) + shape(1, 0);
  std::vector<int> children;
  for (int i = 0; i < 33; ++i) {
    children.push_back(2 + i);
    body += transform(2 + i, 1, {{{"_t", fmt::format("{} 0 0", 32 * i)}}});
  }
  EXPECT_EQ(load_body(body + group(0, children)).summary().voxels, 33 * cube.size());
}

TEST(Vox, TheFirstKeyframeHoldsBeforeItsTime) {
  const std::string frames =
      chunk("nSHP", little(1, 0, 2, 0) + dictionary({{"_f", "8"}}) + little(1) + dictionary({{"_f", "3"}}));
  const Scene scene = load_body(
      lone_voxel(1) + lone_voxel(2) + frames +
      transform(0, 1, {{{"_f", "9"}, {"_t", "9 0 0"}}, {{"_f", "4"}, {"_t", "4 0 0"}}, {{"_f", "6"}}}));
  EXPECT_EQ(material_at(scene, {4, 0, 0}).name, "palette 2");
}

TEST(Vox, Glass) {
  const Material glass = white_with(
      {{"_type", "_glass"}, {"_trans", "0.75"}, {"_ior", "0.3"}, {"_ri", "1.3"}, {"_rough", "0.25"}});
  EXPECT_FLOAT_EQ(glass.ior, 1.3f);
  EXPECT_EQ(glass.transmission, 0.75);
  EXPECT_EQ(glass.roughness, 0.25);
  EXPECT_EQ(white_with({{"_type", "_glass"}, {"_ior", "0.5"}}).ior, 1.5);
  EXPECT_EQ(white_with({{"_type", "_glass"}, {"_alpha", "0.5"}}).transmission, 0.5);
  EXPECT_EQ(white_with({{"_type", "_glass"}, {"_weight", "0.25"}}).transmission, 0.25);
  const Material slider_at_zero = white_with({{"_type", "_glass"}, {"_rough", "0.1"}, {"_ior", "0.3"}});
  EXPECT_EQ(slider_at_zero.transmission, 0);
  EXPECT_EQ(slider_at_zero.specular, 1);
}

TEST(Vox, MetalPlasticAndBlend) {
  EXPECT_EQ(white_with({{"_type", "_metal"}, {"_metal", "0.5"}}).metallic, 0.5);
  EXPECT_EQ(white_with({{"_type", "_metal"}, {"_weight", "7"}}).metallic, 1);
  const Material plastic = white_with({{"_type", "_metal"}, {"_weight", "1"}, {"_plastic", "1"}});
  EXPECT_EQ(plastic.metallic, 0);
  EXPECT_EQ(plastic.specular, 1);
  const Material blend =
      white_with({{"_type", "_blend"}, {"_metal", "0.25"}, {"_alpha", "0.5"}, {"_flux", "1"}});
  EXPECT_EQ(blend.metallic, 0.25);
  EXPECT_EQ(blend.transmission, 0.5);
  EXPECT_EQ(blend.emission, Color{});
}

TEST(Vox, SlidersOfAnotherTypeDoNothing) {
  const Material material = white_with({{"_metal", "1"}, {"_emit", "1"}, {"_alpha", "1"}, {"_spec", "0.5"}});
  EXPECT_EQ(material.metallic + material.transmission + material.specular + material.emission.x, 0);
}

TEST(Vox, BrightnessClimbsFasterThanPower) {
  float last = 0, last_step = 0;
  for (int flux = 0; flux <= 4; ++flux) {
    const float radiance =
        white_with({{"_type", "_emit"}, {"_emit", "0.5"}, {"_flux", std::to_string(flux)}}).emission.x;
    EXPECT_GT(radiance - last, last_step);
    last_step = radiance - last;
    last = radiance;
  }
}

TEST(Vox, OldMaterialChunks) {
  const Material metal = material_from(chunk("MATT", little(1, 1, 0.75f, 0b1010, 0.25f, 0.5f)));
  EXPECT_EQ(metal.metallic, 0.75);
  EXPECT_EQ(metal.roughness, 0.25);
  EXPECT_EQ(metal.ior, 1.5);
  EXPECT_EQ(material_from(chunk("MATT", little(1, 2, 0.5f, 0))).transmission, 0.5);
  EXPECT_GT(material_from(chunk("MATT", little(1, 3, 1.0f, 0b1010'0000, 0.5f))).emission.x, 1);
}

/// The material of a voxel of sRGB 255, 128, 0.
Material orange_with(const Properties& properties) {
  return material_from(chunk("RGBA", little(0xff0080ffu)) +
                       chunk("MATL", little(1) + dictionary(properties)));
}

TEST(Vox, CloudsScatterAbsorbOrGlowInTheirColour) {
  using Entry = std::pair<std::string, std::string>;
  for (const auto& [key, value] : {Entry{"_media", "1"}, Entry{"_media_type", "_scatter"}}) {
    const Material cloud =
        orange_with({{"_type", "_media"}, {key, value}, {"_d", "0.05"}, {"_g", "-0.5"}, {"_ior", "0.3"}});
    EXPECT_EQ(cloud.ior * cloud.transmission, 1);
    EXPECT_EQ(cloud.color, (Color{1, 1, 1}));
    EXPECT_FLOAT_EQ(cloud.scattering, 0.05f);
    // Van de Hulst's albedo of a half-space that scatters evenly.
    const float s = std::sqrt(1 - cloud.scattering_color.y);
    EXPECT_NEAR((1 - s) * (1 - 0.139 * s) / (1 + 1.17 * s), 0.216, 1e-3);
    EXPECT_EQ(cloud.scattering_anisotropy, -0.5);
  }
  const Material smoke = orange_with({{"_type", "_media"}, {"_d", "0.05"}});
  EXPECT_EQ(smoke.scattering, 0);
  EXPECT_EQ(smoke.attenuation_color.x, 1);
  EXPECT_FLOAT_EQ(-std::log(smoke.attenuation_color.z) / smoke.attenuation_distance, 0.05f);
  const Material fire = orange_with({{"_type", "_media"}, {"_media", "2"}, {"_d", "0.1"}});
  EXPECT_NEAR(fire.emission.y, 0.216, 1e-3);
}

TEST(Vox, GlassPassesItsColourAndDeepensItWithDensity) {
  const Material clear = orange_with({{"_type", "_glass"}, {"_trans", "1"}});
  EXPECT_NEAR(clear.color.y * clear.color.y, 0.216, 1e-3);
  EXPECT_EQ(clear.attenuation_color, (Color{1, 1, 1}));
  const Material old = orange_with({{"_type", "_glass"}, {"_weight", "1"}, {"_att", "0.5"}});
  const Material dense = orange_with({{"_type", "_glass"}, {"_trans", "1"}, {"_d", "0.05"}});
  EXPECT_LT(dense.attenuation_color.z, dense.attenuation_color.x);
  EXPECT_FLOAT_EQ(old.attenuation_distance, dense.attenuation_distance);
}

TEST(Vox, PlaceholderCamerasAreLeftOut) {
  EXPECT_TRUE(load_body(lone_voxel() + camera(0, "0 0 0", "0") + camera(1, "0 0 0", "1")).cameras.empty());
}

TEST(Vox, CamerasOrbitTheirFocus) {
  const Scene scene = load_body(lone_voxel() + camera(1, "-30 90 0", "10") + camera(0, "0 0 0", "10") +
                                camera(2, "-90 0 0", "10", "orth"));
  ASSERT_EQ(scene.cameras.size(), 3);
  const Camera &front = scene.cameras[0].camera, &side = scene.cameras[1].camera,
               &top = scene.cameras[2].camera;
  EXPECT_EQ(front.target, (Double3{1, 3, -2}));
  EXPECT_EQ(front.eye, (Double3{1, 3, 8}));
  EXPECT_EQ(front.fov_degrees, 50);
  EXPECT_LT(length(*side.eye - Double3{1 + 5 * std::sqrt(3), 8, -2}), 1e-9);
  EXPECT_LT(length(top.up - Double3{0, 0, -1}), 1e-9);
  EXPECT_EQ(top.projection, Projection::orthographic);
}

TEST(Vox, RefusesMalformedFiles) {
  expect_refused("a.vox", "not a model at all", "not a MagicaVoxel file");
  expect_body_refused(model({65'535, 65'535, 65'535}, {}), "at most");
  expect_body_refused(chunk("SIZE", little(1, 1, 1)) + chunk("XYZI", little(-1)), "cut short");
  expect_body_refused(chunk("XYZI", little(0)), "no SIZE");
  expect_body_refused(lone_voxel() + transform(0, 1) + group(1, {0}), "contains itself");
  expect_body_refused(lone_voxel() + transform(0, 1), "no node 1");
  expect_body_refused(lone_voxel() + shape(0, -1), "model -1");
  expect_body_refused(lone_voxel() + transform(0, 1, {{{"_r", "3"}}}) + shape(1, 0), "not a rotation");
  expect_body_refused(lone_voxel() + transform(0, 1, {{{"_t", "1 nan"}}}) + shape(1, 0), "translation");
  expect_body_refused(lone_voxel() + transform(0, 1, {{{"_t", "3e9 0 0"}}}) + shape(1, 0), "from the origin");
  expect_body_refused(
      lone_voxel() + group(0, {1, 2}) + transform(1, 2, {{{"_t", "9999 9999 9999"}}}) + shape(2, 0),
      "chunks");
}

TEST(Vox, RefusesDeepAndExplodingGraphs) {
  std::string chain, doubling;
  for (int i = 0; i < 300; ++i) chain += transform(i, i + 1);
  for (int i = 0; i < 100; ++i) doubling += group(i, {i + 1, i + 1});
  expect_body_refused(lone_voxel() + chain + shape(300, 0), "nested");
  expect_body_refused(lone_voxel() + doubling + shape(100, 0), "expands");
  const std::vector<std::array<int, 4>> many(10'000, {0, 0, 0, 1});
  expect_body_refused(model({1, 1, 1}, many) + doubling + shape(100, 0), "voxels");
}

TEST(Vox, EveryPrefixIsRefused) {
  expect_prefixes_refused("a.vox", vox(lone_voxel() + transform(0, 1) + shape(1, 0) + red_then_green()));
}

}  // namespace
}  // namespace voxlume::testing
