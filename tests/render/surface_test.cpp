/// Textures on parameters, normal maps, mip levels and block compression.
#include <stb/stb_dxt.h>

#include <random>

#include "closed_form.hpp"
#include "support/optics.hpp"

namespace voxlume::testing {
namespace {

double distance_between(const Image& a, const Image& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i)
    sum += largest_error(Double3(a.pixels[i]), Double3(b.pixels[i]));
  return sum;
}

TEST_P(ClosedForm, ATextureOnAnyParameterIsTheSameAsAConstant) {
  const Material everything{.roughness = 0.5f,
                            .metallic = 0.3f,
                            .specular = 0.9f,
                            .transmission = 0.2f,
                            .ior = 2.2f,
                            .diffuse_roughness = 0.9f,
                            .metal_eta = {1, 2, 3},
                            .metal_k = {3, 2, 1},
                            .anisotropy_degrees = 80,
                            .coat = 0.9f,
                            .coat_roughness = 0.4f,
                            .coat_ior = 2,
                            .sheen = 0.5f,
                            .iridescence = 0.5f,
                            .film_ior = 2,
                            .subsurface = 0.5f};
  constexpr Rgba8 texel{153, 204, 231};
  settings.film.width = settings.film.height = 8;
  settings.sampling = {.spp = 8, .bounces = 3, .denoise = Denoise::off};
  look({1, 1.5, 2}, {}, 20);
  Renderer renderer(options);
  const auto picture = [&](Material material, const std::string& textured = "") {
    start_again();
    if (!textured.empty()) material.textures[textured] = plain_texture(texel);
    place(box_mesh(), material);
    place(Sphere{0.5}, lamp(white), at({-0.5, 2, 1}));
    return renderer.render(scene, settings).image;
  };
  for (const std::string& name : textured_parameters()) {
    Material whole = everything;
    // Glass is never anisotropic.
    if (name.starts_with("anisotropy"))
      std::tie(whole.anisotropy, whole.transmission) = std::pair{0.8f, 0.0f};
    Material scaled = whole;
    const ParameterValue value = get_parameter(whole, name);
    const auto* color = std::get_if<Double3>(&value);
    set_parameter_value(
        scaled, name,
        color != nullptr ? ParameterValue(*color * decode(texel)) : std::get<double>(value) * 0.6);
    const Image wanted = picture(scaled);
    EXPECT_LT(distance_between(picture(whole, name), wanted), 0.02 * distance_between(picture(whole), wanted))
        << name;
  }
}

TEST_P(ClosedForm, ANumberIsReadFromItsChannelBetweenLowAndHigh) {
  settings.sampling.bounces = 1;
  look_down(2);
  for (int channel = 0; channel < 4; ++channel) {
    SCOPED_TRACE(channel);
    start_again();
    Texture texture = plain_texture({0, 85, 170, 255});
    texture.channel = static_cast<Channel>(channel);
    std::tie(texture.low, texture.high) = std::pair{1.8f, 0.6f};
    // Only its glass shows the lamp beneath.
    place(rectangle_mesh(),
          {.color = white,
           .roughness = 0,
           .transmission = 0.5f,
           .ior = 1,
           .thin = true,
           .textures = {{"transmission", texture}}},
          at({0, 1, 0}) * across_view);
    place(rectangle_mesh(), lamp(white), at({}, {3, 1, 3}));
    expect_color(grey(0.5 * (1.8 - 0.4 * channel)));
  }
}

TEST_P(ClosedForm, ATextureReadsTheSecondUvsWhereAMeshHasThem) {
  settings.film.width = settings.film.height = 4;
  look_down(1);
  for (const bool has_them : {false, true}) {
    start_again();
    Mesh mesh = rectangle_mesh();
    for (std::size_t i = 0; has_them && i < 4; ++i) mesh.second_uvs.push_back({mesh.uvs[i].y, mesh.uvs[i].x});
    Texture second = half_there();
    second.second_uvs = true;
    settings.environment.radiance = white;
    place(mesh,
          {.color = {1, 0, 0},
           .emission = {0, 1, 0},
           .color_texture = half_there(),
           .ignore_texture_alpha = true,
           .emission_texture = second},
          across_view);
    expect_picture(
        [&](double x, double z) { return Double3{x > 0 ? 1.0 : 0, (has_them ? z : x) > 0 ? 1.0 : 0, 0}; },
        1e-3);
  }
}

TEST_P(ClosedForm, VertexAlphasBlendAndMultiplyOpacity) {
  Mesh mesh = rectangle_mesh();
  for (const Float3 p : mesh.positions) mesh.alphas.push_back(0.5f + p.x);
  settings.film.width = settings.film.height = 4;
  settings.sampling.spp = 2048;
  settings.environment.radiance = white;
  look_down(1);
  place(mesh, {.color = black, .opacity = 0.8f}, across_view);
  expect_picture([](double x, double) { return grey(1 - 0.4 * (1 + x)); }, 0.07, 0.015);
  settings.sampling.spp = 16;
  scene.edit(Id<Material>{0}).alpha_cutoff = 0.6f;
  expect_picture([](double x, double) { return grey(x < 0.5 ? 1 : 0); }, 1e-3);
  scene.edit(Id<Material>{0}).ignore_texture_alpha = true;
  expect_flat(0, 0);
}

class Bumps : public ClosedForm {
 protected:
  static constexpr Rgba8 texel{178, 153, 240};
  static constexpr double red = 50.5, green = 25.5, blue = 112.5;

  /// A light of each colour shines on a white floor, so its colour tells its normal.
  void expect_normal(Double3 normal) {
    const Double3 lights[] = {{0.6, 0.8, 0}, {0, 0.8, 0.6}, {0, 1, 0}};
    Double3 wanted;
    for (int c = 0; c < 3; ++c) {
      DirectionalLight light{-lights[c], black};
      light.irradiance[c] = 1;
      scene.add(light);
      wanted[c] = dot(normalize(normal), lights[c]) / pi;
    }
    settings.sampling.bounces = 1;
    expect_color(wanted, 2048, 0.015);
    start_again();
  }

  void lay(Mesh mesh, const Transform& transform, bool instanced, float scale = 1) {
    if (instanced) mesh.triangles.resize(5000);  // Collapsed ones, which make it worth instancing.
    const Id<Mesh> id = scene.add(mesh);
    const Id<Material> material =
        scene.add(Material{.color = white, .normal_texture = plain_texture(texel), .normal_scale = scale});
    for (int i = 0; i < (instanced ? 2 : 1); ++i)
      scene.add(Object{id, material, at({9.0 * i, 0, 0}, grey(3)) * transform});
    look_down(1);
  }
};
VOXLUME_TEST_ON_EACH_TARGET(Bumps);

TEST_P(Bumps, LeanAlongUAndTowardTheTopOfTheBitmapHoweverTheMeshIsPlaced) {
  const Mesh plain = rectangle_mesh();
  Mesh mirrored = plain, left_handed = plain, right_handed = plain;
  for (Float2& uv : mirrored.uvs) uv.x = 1 - uv.x;
  left_handed.normals = right_handed.normals = std::vector(4, Float3{0, 1, 0});
  right_handed.tangents.assign(4, {{0, 0, 1}, 1});
  left_handed.tangents.assign(4, {{0, 0, 1}, -1});
  const std::pair<Mesh, Double3> meshes[] = {{plain, {red, blue, -green}},
                                             {mirrored, {-red, blue, -green}},
                                             {right_handed, {green, blue, red}},
                                             {left_handed, {-green, blue, red}}};
  const Transform places[] = {{}, Transform::rotate({0, 1, 0}, 90), at({}, {-1, 1, 1}), face_down};
  for (const bool instanced : {false, true}) {
    for (int i = 0; i < 16; ++i) {
      SCOPED_TRACE(::testing::Message()
                   << "mesh " << i / 4 << ", place " << i % 4 << ", instanced " << instanced);
      lay(meshes[i / 4].first, places[i % 4], instanced);
      // From behind, a bump is a dent.
      const Double3 front = places[i % 4].vector(meshes[i / 4].second);
      expect_normal(front.y > 0 ? front : -front);
    }
  }
}

TEST_P(Bumps, AreScaledAndLieOnSpheresToo) {
  for (const float scale : {-1.0f, 0.0f, 0.5f}) {
    lay(rectangle_mesh(), {}, false, scale);
    expect_normal({red * scale, blue, -green * scale});
  }
  // The middle of the bitmap is toward +Z, which is turned up here.
  place(Sphere{}, {.color = white, .normal_texture = plain_texture(texel)},
        Transform::rotate({1, 0, 0}, -90));
  look({0.001, 3, 0.001}, {0.001, 0, 0.001}, 0.01f);
  expect_normal({red, blue, -green});
}

TEST_P(Bumps, OnACoatTurnOnlyItsReflection) {
  const Double3 normal = normalize(Double3{red, blue, -green} * Double3{0.5, 1, 0.5}),
                mirrored = normal * (2 * normal.y) - Double3{0, 1, 0};
  place(rectangle_mesh(), {.color = black,
                           .roughness = 0,
                           .metallic = 1,
                           .metal_eta = white,
                           .metal_k = {100, 100, 100},
                           .coat = 1,
                           .coat_normal_texture = plain_texture(texel),
                           .coat_normal_scale = 0.5f});
  scene.edit(Id<Material>{0}).color = white;
  place(Sphere{0.2}, lamp({10, 0, 0}), at(mirrored * 5));
  place(Sphere{0.2}, lamp({0, 1, 0}), at({0, 5, 0}));
  look({0, 1, 0}, {}, 0.01f);
  const double coat = fresnel(normal.y, 1.5);
  expect_color({10 * coat, 1 - coat, 0}, 8192, 0.01);
}

TEST_P(ClosedForm, AnisotropyStretchesAHighlightAlongUTurnedAnticlockwise) {
  // The reflection of a light that leans this many degrees anticlockwise from u.
  const auto gleam = [&](double degrees, float rotation, std::optional<Rgba8> direction) {
    start_again();
    place(rectangle_mesh(),
          {.color = white,
           .roughness = 0.2f,
           .metallic = 1,
           .anisotropy = 0.7f,
           .anisotropy_degrees = rotation,
           .anisotropy_direction_texture = direction ? plain_texture(*direction) : Texture{}},
          across_view);
    scene.add(DirectionalLight{{-std::cos(radians(degrees)), -2, std::sin(radians(degrees))}});
    look_down(1);
    return mean_of(64).x;
  };
  const double along = gleam(0, 0, {});
  EXPECT_GT(along, 100 * gleam(90, 0, {}));
  EXPECT_NEAR(gleam(30, 30, {}) / along, 1, 1e-3);
  EXPECT_NEAR(gleam(45, 0, Rgba8{218, 218, 0}) / along, 1, 1e-3);
  EXPECT_NEAR(gleam(120, 30, Rgba8{128, 255, 0}) / along, 1, 1e-3);
}

Bitmap noise(int width, int height, bool alpha) {
  std::mt19937 random(1);
  Bitmap bitmap(width, height);
  const auto byte = [&] { return static_cast<std::uint8_t>(random()); };
  for (Rgba8& texel : bitmap.pixels) texel = {byte(), byte(), byte(), alpha ? byte() : std::uint8_t{255}};
  return bitmap;
}

TEST_P(ClosedForm, MipLevelsAverageTheLightThatAPixelCoversAndNoMore) {
  // Fine checks in red, and in green stripes four pixels wide.
  Bitmap bitmap(128, 128);
  const auto byte = [](int odd) { return static_cast<std::uint8_t>(odd % 2 * 255); };
  for (int i = 0; i < 128 * 128; ++i) bitmap.pixels[i] = {byte(i + i / 128), byte(i / 32), 0};
  place(rectangle_mesh(), {.color = white, .color_texture = {scene.add(bitmap)}}, across_view);
  settings.environment.radiance = white;
  settings.sampling.spp = 1;
  settings.sampling.mipmaps = Mipmaps::on;
  for (const bool perspective : {false, true}) {
    look_down(1);
    if (perspective) settings.camera.projection = Projection::perspective;
    const Image image = render().image;
    for (int i = 0; i < 256; ++i) {
      ASSERT_NEAR(image.pixels[i].x, 0.5, 0.005) << i;
      if (i % 4 == 1 || i % 4 == 2) {
        ASSERT_NEAR(image.pixels[i].y, i / 4 % 2, 0.005) << i;
      }
    }
  }
  settings.sampling.mipmaps = Mipmaps::off;
  EXPECT_GT(std::ranges::max(render().image.pixels, {}, &Color::x).x, 0.8);
}

TEST_P(ClosedForm, TheLastMipLevelOfAnOddBitmapIsItsMean) {
  Bitmap bitmap(5, 11, {0, 0, 0});
  for (int i = 0; i < 55; ++i)
    bitmap.pixels[i] = {static_cast<std::uint8_t>(i % 5 < 2 ? 255 : 0),
                        static_cast<std::uint8_t>(i / 5 < 2 ? 255 : 0), 255};
  place(rectangle_mesh(),
        {.color = white,
         .unlit = true,
         .color_texture = {.bitmap = scene.add(bitmap), .u_axis = {999, 0}, .v_axis = {0, 999}}},
        across_view);
  settings.sampling.mipmaps = Mipmaps::on;
  look_down(1);
  expect_color({2.0 / 5, 2.0 / 11, 1}, 64, 0.01);
}

/// Texel (x, y) of stb's block, decoded as Khronos's Data Format Specification says.
std::pair<Double3, double> through_a_block(const Bitmap& bitmap, int x, int y, bool alpha) {
  Rgba8 texels[16];
  for (int i = 0; i < 16; ++i)
    texels[i] = bitmap.at(std::min(x / 4 * 4 + i % 4, bitmap.width - 1),
                          std::min(y / 4 * 4 + i / 4, bitmap.height - 1));
  std::uint64_t words[2] = {};
  stb_compress_dxt_block(reinterpret_cast<unsigned char*>(words), &texels[0].r, alpha ? 1 : 0,
                         STB_DXT_HIGHQUAL);
  const int i = x % 4 + y % 4 * 4;
  const auto field = [&](int word, int first, int bits) {
    return static_cast<int>(words[word] >> first) & ((1 << bits) - 1);
  };
  const int colors = alpha ? 1 : 0, choice = field(colors, 32 + 2 * i, 2), code = field(0, 16 + 3 * i, 3);
  const auto end = [&](int first) {
    return Double3{field(colors, first + 11, 5) / 31.0, field(colors, first + 5, 6) / 63.0,
                   field(colors, first, 5) / 31.0};
  };
  const double toward = choice < 2 ? choice : (choice - 1) / 3.0;
  return {(end(0) * (1 - toward) + end(16) * toward) * 255,
          alpha ? std::lerp(field(0, 0, 8), field(0, 8, 8), code < 2 ? code : (code - 1) / 7.0) : 255};
}

TEST_P(ClosedForm, CompressedTexturesAreTheirBlocksDecoded) {
  settings.film.width = 14;
  settings.film.height = 9;
  settings.sampling.spp = 1;
  look_down(1);
  for (const float cutoff : {0.0f, 0.21f, 0.5f, 0.83f}) {
    start_again();
    const Bitmap bitmap = noise(14, 9, cutoff > 0);
    place(rectangle_mesh(),
          {.color = white,
           .alpha_cutoff = cutoff,
           .unlit = true,
           .color_texture = {.bitmap = scene.add(bitmap), .nearest = true, .compress = true}},
          at({}, {2.0 * 14 / 9, 1, 2}));
    const Bitmap found = Renderer(options).develop(render().image, settings.film);
    for (int i = 0; i < 14 * 9; ++i) {
      const auto [color, alpha] = through_a_block(bitmap, i % 14, i / 14, cutoff > 0);
      const Rgba8 p = found.pixels[i];
      ASSERT_LT(
          largest_error(Double3(Int3{p.r, p.g, p.b}), std::round(alpha) >= 255 * cutoff ? color : Double3{}),
          0.75)
          << "texel " << i << ", cutoff " << cutoff;
    }
  }
}

TEST_P(ClosedForm, CompressionKeepsASmoothTextureAtEveryLevel) {
  Bitmap bitmap(70, 50);
  for (int i = 0; i < 70 * 50; ++i) {
    const auto shade = static_cast<std::uint8_t>(60 + i % 70 + 2 * (i / 70));
    bitmap.pixels[i] = {shade, static_cast<std::uint8_t>(255 - shade), 90, shade};
  }
  place(rectangle_mesh(),
        {.color = white,
         .alpha_cutoff = 0.1f,
         .unlit = true,
         .color_texture = {scene.add(bitmap), Wrap::clamp, Wrap::clamp}},
        across_view);
  settings.sampling.spp = 1;
  look_down(1);
  for (const Mipmaps mipmaps : {Mipmaps::off, Mipmaps::on}) {
    settings.sampling.mipmaps = mipmaps;
    settings.compress_textures = false;
    const Image plain = render().image;
    settings.compress_textures = true;
    const double error = distance_between(render().image, plain) / 256;
    EXPECT_TRUE(error > 0 && error < 0.02) << error;
  }
}

TEST_P(ClosedForm, EachOfSeventyThousandMaterialsIsItsOwn) {
  const auto color_of = [](std::uint32_t i) {
    return Color(Int3{static_cast<int>(i % 41), static_cast<int>(i / 41 % 41), static_cast<int>(i / 1681)}) /
           42;
  };
  constexpr std::uint32_t count = 70'000;
  for (std::uint32_t i = 0; i < count; ++i) scene.add(Material{.color = black, .emission = color_of(i)});
  const auto chosen = [](int i) { return count - 1 - 273 * static_cast<std::uint32_t>(i); };
  const Id<Mesh> square = scene.add(rectangle_mesh());
  VoxelGrid grid;
  for (int i = 0; i < 256; ++i) {
    const Int3 cell{i % 16 - 8, 0, i / 16 - 8};
    grid.block_types.push_back({{chosen(i)}});
    if (i % 2 == 0) grid.set(cell, Voxel::block(i));
    if (i % 2 == 1) scene.add(Object{square, {chosen(i)}, at((Double3(cell) + grey(0.5)) / 8, grey(0.125))});
  }
  scene.add(Object{scene.add(grid), {}, at({}, grey(0.125))});
  settings.sampling.spp = 1;
  look_down(1);
  const Image image = render().image;
  for (int i = 0; i < 256; ++i) ASSERT_EQ(image.pixels[i], color_of(chosen(i))) << i;
}

}  // namespace
}  // namespace voxlume::testing
