/// Textures, filters and tone maps against closed forms.
#include "closed_form.hpp"

namespace voxlume::testing {
namespace {

TEST_P(ClosedForm, EveryByteOfATextureIsDecodedFromSrgb) {
  Bitmap bitmap(16, 16);
  for (int i = 0; i < 256; ++i)
    bitmap.pixels[i] = {static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(255 - i), 128};
  settings.environment.radiance = white;
  look_down(1);
  for (const bool glows : {false, true}) {
    start_again();
    const Texture texture{.bitmap = scene.add(bitmap), .nearest = true};
    const Material glowing{.color = black, .emission = white, .emission_texture = texture};
    place(rectangle_mesh(), glows ? glowing : Material{.color = white, .color_texture = texture},
          across_view);
    expect_picture(
        [&](double x, double z) {
          return decode(bitmap.at(static_cast<int>(8 * x + 8), static_cast<int>(8 * z + 8)));
        },
        1e-3);
  }
}

TEST_P(ClosedForm, TexturesWrapAndBlend) {
  Bitmap bitmap(2, 3);
  bitmap.pixels = {{255, 0, 0}, {0, 200, 0}, {0, 0, 255}, {128, 128, 0}, {30, 90, 250}, {255, 255, 255}};
  const auto wrapped = [](double coordinate, int size, Wrap wrap) {
    const int i = static_cast<int>(std::floor(coordinate)), folded = (i + 60) % (2 * size);
    if (wrap == Wrap::clamp) return std::clamp(i, 0, size - 1);
    return wrap == Wrap::repeat ? folded % size : std::min(folded, 2 * size - 1 - folded);
  };
  settings.environment.radiance = white;
  settings.film.width = settings.film.height = 24;
  look_down(1);
  for (int i = 0; i < 6; ++i) {
    SCOPED_TRACE(i);
    start_again();
    // Turned a quarter, and reaching past the bitmap on every side.
    const Texture texture{
        scene.add(bitmap), static_cast<Wrap>(i % 3), static_cast<Wrap>((i + 1) % 3), i < 3, {0, 4}, {3, 0},
        {-1, -2}};
    place(rectangle_mesh(), {.color = white, .color_texture = texture}, across_view);
    expect_picture(
        [&](double x, double z) {
          const double s = 2 * (1.5 * (z + 1) - 1), t = 3 * (2 * (x + 1) - 2);
          const auto texel = [&](double ds, double dt) {
            return decode(bitmap.at(wrapped(s + ds, 2, texture.wrap_u), wrapped(t + dt, 3, texture.wrap_v)));
          };
          if (texture.nearest) return texel(0, 0);
          const double a = s - 0.5 - std::floor(s - 0.5), b = t - 0.5 - std::floor(t - 0.5);
          return (texel(-0.5, -0.5) * (1 - a) + texel(0.5, -0.5) * a) * (1 - b) +
                 (texel(-0.5, 0.5) * (1 - a) + texel(0.5, 0.5) * a) * b;
        },
        0.04);
  }
}

TEST_P(ClosedForm, RoughnessAndMetallicTexturesAreLinear) {
  scene.add(PointLight{{0.2, 1, 0}});
  look_down(1);
  const Scene bare = scene;
  place(rectangle_mesh(), {.roughness = 0.4f, .metallic = 0.8f}, across_view);
  const Double3 plain = mean(render().image);
  scene = bare;
  const Texture texture{scene.add(Bitmap(1, 1, {0, 102, 204}))};
  place(rectangle_mesh(), {.roughness = 1, .metallic = 1, .roughness_metallic_texture = texture},
        across_view);
  expect_mean(plain.x, 1e-3);
}

TEST_P(ClosedForm, VertexColoursBlendAndMultiplyTheMaterial) {
  Mesh mesh = rectangle_mesh();
  for (const Float3 p : mesh.positions) mesh.colors.push_back({0.5f + p.x, 0.5f - p.z, 0.25f});
  place(mesh, {.color = {1, 0.5f, 1}}, across_view);
  settings.environment.radiance = white;
  look_down(1);
  expect_picture([](double x, double z) { return Double3{(1 + x) / 2, (1 - z) / 4, 0.25}; }, 0.005);
}

TEST_P(ClosedForm, CutOutsAndOpacityLetThroughSightAndSunlight) {
  struct Case {
    float opacity, cutoff;
    bool textured, ignore_alpha;
    double left, right;  ///< The shares that get through.
  };
  const Case cases[] = {{1, 0.5f, true, false, 1, 0},     {0.25f, 0, false, false, 0.75, 0.75},
                        {0.5f, 0, true, false, 1, 0.5},   {0.4f, 0.5f, false, false, 1, 1},
                        {0.6f, 0.5f, false, false, 0, 0}, {0.25f, 0, true, true, 0.75, 0.75}};
  raise_sun(0, 90);
  settings.film.width = settings.film.height = 4;
  settings.sampling.spp = 4096;
  for (const Case& c : cases) {
    for (const bool from_above : {false, true}) {
      SCOPED_TRACE(::testing::Message() << "case " << &c - cases << (from_above ? " from above" : ""));
      start_again();
      lay_floor();
      place(rectangle_mesh(),
            {.color = black,
             .opacity = c.opacity,
             .alpha_cutoff = c.cutoff,
             .color_texture = c.textured ? half_there() : Texture{},
             .ignore_texture_alpha = c.ignore_alpha},
            at({0, 0.01, 0}, {3, 1, 3}));
      if (from_above) look_down(1);
      expect_picture(
          [&](double x, double) {
            return grey(0.5 / pi * std::pow(x < 0 ? c.left : c.right, from_above ? 2 : 1));
          },
          0.07, 0.02);
    }
  }
}

TEST_P(ClosedForm, OnlyThePartOfALampThatIsThereAndGlowsGivesLight) {
  settings.sampling.spp = 1024;
  for (int kind = 0; kind < 3; ++kind) {
    SCOPED_TRACE(kind);
    start_again();
    lay_floor();
    Material material{.color = black, .emission = white};
    if (kind == 0) material.emission_texture = half_there();
    if (kind > 0) material.color_texture = half_there();
    if (kind == 2) material.opacity = 0.5f;
    place(rectangle_mesh(), material, at({0, 1, 0}, {2, 1, 1}));
    expect_floor_lit_by(
        [&](double x, double z) { return material.opacity * irradiance_from(at({0.5, 1, 0}), x, z); }, 0.15);
  }
}

TEST_P(ClosedForm, AnEdgeShowsTheShapeOfEachFilter) {
  // The share of each filter that lies more than `d` pixels to one side.
  const auto beyond = [](Filter filter, double d) {
    const double near = std::max(1 - std::abs(d), 0.0);
    if (filter == Filter::tent) return d > 0 ? near * near / 2 : 1 - near * near / 2;
    return filter == Filter::box ? std::clamp(0.5 - d, 0.0, 1.0) : std::erfc(d / (0.4 * std::sqrt(2))) / 2;
  };
  // The lamp covers the picture to the right of 4.3 pixels and below 3.1.
  place(rectangle_mesh(), lamp(white), at({4.3 / 4 + 1, 0, 3.1 / 4 + 1}, {4, 1, 4}));
  settings.film.width = settings.film.height = 8;
  settings.sampling.spp = 2048;
  look_down(1);
  for (const Filter filter : {Filter::box, Filter::tent, Filter::gaussian}) {
    settings.film.filter = filter;
    const Image image = render().image;
    for (int y = 0; y < 8; ++y) {
      for (int x = 0; x < 8; ++x) {
        EXPECT_NEAR(image.at(x, y).x, beyond(filter, 3.8 - x) * beyond(filter, 2.6 - y), 0.008)
            << "filter " << static_cast<int>(filter) << " at " << x << ", " << y;
      }
    }
  }
}

Double3 each(Double3 c, double (*f)(double)) { return {f(c.x), f(c.y), f(c.z)}; }

/// Khronos's specification of PBR Neutral.
Double3 neutral(Double3 c) {
  const double least = -max_component(-c), start = 0.8 - 0.04;
  c = c - grey(least <= 0.08 ? least - least * least / 0.16 : 0.04);
  const double peak = max_component(c), new_peak = 1 - (1 - start) * (1 - start) / (peak + 1 - 2 * start);
  const double kept = 1 / (0.15 * (peak - new_peak) + 1);
  return peak <= start ? c : c * (new_peak / peak * kept) + grey(new_peak * (1 - kept));
}

/// Wrensch's "Minimal AgX implementation".
Double3 agx(Double3 c) {
  const Transform inset{{0.842479062, 0.042328242, 0.042375655},
                        {0.0784336, 0.878468636, 0.0784336},
                        {0.079223745, 0.079166127, 0.879142974}};
  c = each(inset.vector(c), [](double v) {
    const double x = (std::clamp(std::log2(v), -12.47393, 4.026069) + 12.47393) / (4.026069 + 12.47393);
    return (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
  });
  return each(inset.inverse().vector(c), [](double v) { return std::pow(std::max(v, 0.0), 2.2); });
}

/// Hill's fit, as in Pettineo's Baking Lab.
Double3 aces(Double3 c) {
  const Transform in{{0.59719, 0.076, 0.0284}, {0.35458, 0.90834, 0.13383}, {0.04823, 0.01566, 0.83777}};
  const Transform out{
      {1.60475, -0.10208, -0.00327}, {-0.53108, 1.10813, -0.07276}, {-0.07367, -0.00605, 1.07602}};
  return out.vector(each(in.vector(c), [](double v) {
    return (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
  }));
}

double encode(double v) {
  return 255 *
         (v <= 0.0031308 ? 12.92 * std::max(v, 0.0) : 1.055 * std::pow(std::min(v, 1.0), 1 / 2.4) - 0.055);
}
Double3 bytes_of(Rgba8 p) { return Double3(Int3{p.r, p.g, p.b}); }

TEST_P(ClosedForm, ToneMapsFollowTheirPublishedFormulas) {
  const Color hues[] = {white, {1, 0, 0}, {0.9f, 0.5f, 0.1f}, {0.05f, 0.3f, 1}, {0.4f, 1, 0.6f}};
  Image image(61, 5);
  for (int y = 0; y < 5; ++y) {
    for (int x = 1; x < 61; ++x) image.at(x, y) = hues[y] * std::exp2(0.37f * static_cast<float>(x) - 14);
  }
  const std::pair<ToneMap, Double3 (*)(Double3)> maps[] = {
      {ToneMap::neutral, neutral},
      {ToneMap::agx, agx},
      {ToneMap::aces, aces},
      {ToneMap::reinhard, [](Double3 c) { return each(c, [](double v) { return v / (1 + v); }); }},
      {ToneMap::none, [](Double3 c) { return c; }}};
  for (const auto& [map, formula] : maps) {
    const Bitmap bitmap = Renderer(options).develop(image, {.tonemap = map, .exposure_ev = 1});
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
      ASSERT_LT(
          largest_error(bytes_of(bitmap.pixels[i]), each(formula(Double3(image.pixels[i]) * 2), encode)),
          0.52)
          << "tone map " << static_cast<int>(map) << ", pixel " << i;
      ASSERT_EQ(bitmap.pixels[i].a, 255);
    }
  }
}

TEST_P(ClosedForm, TheNaturalToneMapKeepsDarkColoursAndEndsInWhite) {
  Image image(4, 1);
  image.pixels = {{0.4f, 0.1f, 0.01f}, {1e6f, 1e5f, 0}, {-1, std::nanf(""), 0}, white * HUGE_VALF};
  const Bitmap bitmap = Renderer(options).develop(image, {.tonemap = ToneMap::natural});
  EXPECT_LT(largest_error(bytes_of(bitmap.pixels[0]), each({0.4, 0.1, 0.01}, encode)), 0.52);
  EXPECT_EQ(bytes_of(bitmap.pixels[1]), grey(255));
  EXPECT_EQ(bytes_of(bitmap.pixels[2]), grey(0));
  EXPECT_EQ(bytes_of(bitmap.pixels[3]), grey(255));
}

TEST_P(ClosedForm, AVoxelOfSrgb128InWhiteLightIs128) {
  VoxelGrid grid;
  grid.set({}, Voxel::color(128, 128, 128));
  scene.add(Object{scene.add(grid)});
  settings.environment.radiance = white;
  look({3, 4, 5}, grey(0.5), 4);
  expect_flat(0.21586, 1e-3);
  EXPECT_EQ(bytes_of(Renderer(options).develop(render().image, settings.film).at(8, 8)), grey(128));
}

}  // namespace
}  // namespace voxlume::testing
