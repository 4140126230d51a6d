/// Whole materials: in furnaces, in blends, and at the ends of their ranges.
#include "closed_form.hpp"
#include "support/extremes.hpp"
#include "support/files.hpp"
#include "support/optics.hpp"

namespace voxlume::testing {
namespace {

/// Uniform white light, in which whatever absorbs nothing cannot be seen.
class Furnace : public ClosedForm {
 protected:
  /// Only paths find the environment, and a glowing shell is sampled as a lamp too.
  void expect_vanishes(bool shell) {
    if (shell) place(Sphere{9}, {.color = black, .emission = white});
    settings.environment.radiance = shell ? black : white;
    settings.sampling.bounces = 1024;
    settings.sampling.spp = affordable(32);
    look_down(3);
    const Image image = render().image;
    const Double3 found = mean(image);
    double squares = 0;
    for (const Color pixel : image.pixels) squares += std::pow(largest_error(Double3(pixel), found), 2);
    const double noise = std::sqrt(squares) / static_cast<double>(image.pixels.size());
    EXPECT_LT(noise, 0.02 * leniency);
    EXPECT_LE(largest_error(found, grey(1)), 0.005 + 3.5 * noise) << found.y << (shell ? " in a shell" : "");
  }

  void place_shape(int shape, const Material& material) {
    const Transform turn = Transform::rotate({1, 0, 2}, 30);
    if (shape == 0) place(Sphere{}, material);
    if (shape == 1) place(box_mesh(), material, turn * at({}, grey(1.5)));
    if (shape == 2) place({{{-1, -1, -1}, {1, 0, 1}, material}, {{-1, 0, -1}, {0, 1, 1}, material}}, turn);
  }
};
VOXLUME_TEST_ON_EACH_TARGET(Furnace);

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A smooth ball of this material, in JSON with single quotes.
Scene gltf_ball(const std::string& material) {
  using std::to_string;
  const Mesh ball = sphere_mesh();
  const std::string points = bytes_of(ball.positions), indices = bytes_of(ball.triangles);
  std::string json =
      "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
      "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':0},'indices':1,'material':0}]}],"
      "'materials':[{" +
      material + "}],'buffers':[{'uri':'ball.bin','byteLength':" + to_string(points.size() + indices.size()) +
      "}],'bufferViews':[{'buffer':0,'byteLength':" + to_string(points.size() + indices.size()) +
      "}],'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':" +
      to_string(ball.positions.size()) +
      "},{'bufferView':0,'componentType':5125,'type':'SCALAR','byteOffset':" + to_string(points.size()) +
      ",'count':" + to_string(3 * ball.triangles.size()) + "}]}";
  std::ranges::replace(json, '\'', '"');
  Scratch scratch;
  scratch.write("ball.bin", points + indices);
  return load_scene(scratch.write("ball.gltf", json));
}

TEST_P(Furnace, HidesWhiteGltfBallsOfAnyRoughness) {
  bool shell = false;
  for (const std::string roughness : {"0", "0.4", "1"}) {
    const std::string base = "'pbrMetallicRoughness':{'roughnessFactor':" + roughness;
    const std::string plastic = base + ",'metallicFactor':0},'extensions':{";
    const std::string clear = plastic + "'KHR_materials_transmission':{'transmissionFactor':1}";
    const std::string coat =
        "'KHR_materials_clearcoat':{'clearcoatFactor':1,'clearcoatRoughnessFactor':" + roughness;
    for (const std::string& material : {base + "}", plastic + "}", plastic + coat + "}}", clear + "}",
                                        clear + ",'KHR_materials_volume':{'thicknessFactor':1}}"}) {
      SCOPED_TRACE(material);
      scene = gltf_ball(material);
      ASSERT_NE(scene.all<Material>().back().specular, 0);
      expect_vanishes(shell = !shell);
    }
  }
}

TEST_P(Furnace, HidesSubsurfaceDispersionAndClouds) {
  const Material materials[] = {
      {.color = white, .specular = 1, .subsurface = 1, .subsurface_distance = {1, 0.3f, 0.05f}},
      {.color = white, .roughness = 0.2f, .transmission = 1, .abbe = 20},
      {.color = white, .transmission = 1, .ior = 1, .scattering = 2, .scattering_anisotropy = 0.6f},
      {.color = white, .roughness = 0, .transmission = 1, .ior = 1.3f, .scattering = 1},
      {.color = white, .thin = true, .sheen = 1, .subsurface = 0.5f},
      {.color = white, .specular = 1, .transmission = 0.5f, .coat = 1}};
  for (const Material& material : materials) {
    for (int shape = 0; shape < 3; ++shape) {
      SCOPED_TRACE(describe(material) + "shape " + std::to_string(shape));
      start_again();
      place_shape(shape, material);
      expect_vanishes((&material - materials + shape) % 2 == 0);
    }
  }
}

TEST_P(Furnace, HidesBlendsBumpsAndFog) {
  for (int shape = 0; shape < 3; ++shape) {
    SCOPED_TRACE(shape);
    start_again();
    place_shape(shape, {.layers = {{scene.add(Material{.color = white, .metallic = 1}), 1},
                                   {scene.add(glass()), 2},
                                   {scene.add(Material{.color = white}), 1},
                                   {scene.add(material_preset("null")), 1}}});
    expect_vanishes(shape == 1);
  }
  for (const float metallic : {0.0f, 1.0f}) {
    SCOPED_TRACE(metallic > 0 ? "bumpy metal" : "bumpy plastic");
    start_again();
    place_shape(1, {.color = white,
                    .metallic = metallic,
                    .specular = 1,
                    .normal_texture = plain_texture({190, 100, 230})});
    expect_vanishes(false);
    expect_vanishes(true);
  }
  start_again();
  place_shape(0, glass());
  settings.fog = {.density = 0.5f, .color = white};
  expect_vanishes(false);
  settings.fog.density = 0.1f;
  expect_vanishes(true);
}

/// A mesh, a ball and voxels that each fill the view from above.
class Shapes : public ClosedForm {
 protected:
  void on_each_shape(const std::function<Material()>& material, const std::function<void()>& check) {
    for (int shape = 0; shape < 3; ++shape) {
      SCOPED_TRACE(shape);
      start_again();
      if (shape == 0) place(box_mesh(), material(), at({0, 4, 0}, grey(4)));
      if (shape == 1) place(Sphere{2}, material(), at({0, 4, 0}));
      if (shape == 2) place({{{-2, 2, -2}, {2, 6, 2}, material()}});
      look_down(9);
      check();
    }
  }
};
VOXLUME_TEST_ON_EACH_TARGET(Shapes);

TEST_P(Shapes, OfABlendTakeEachLayerByItsWeight) {
  settings.environment.radiance = white;
  on_each_shape(
      [&] {
        return Material{.color = black,
                        .emission = white,
                        .layers = {{scene.add(Material{.color = {1, 0, 0}}), 2},
                                   {scene.add(lamp(white)), 0},
                                   {scene.add(Material{.color = {0, 1, 0}, .unlit = true}), 5},
                                   {scene.add(lamp({0, 0, 4})), 1}}};
      },
      [&] { expect_color({0.25, 0.625, 0.5}); });
}

TEST_P(Shapes, ThatAreNullNeitherShowNorCastAShadow) {
  raise_sun(0, 90);
  settings.sampling.bounces = 1;
  on_each_shape([] { return material_preset("null"); },
                [&] {
                  lay_floor();
                  look_down(9);
                  expect_color(grey(0.5 / pi), 256, 1e-3);
                });
}

TEST_P(Shapes, ThatAreNullMakeNoHoleInWater) {
  settings.environment.radiance = white;
  on_each_shape([] { return material_preset("null"); },
                [&] {
                  place(box_mesh(),
                        {.color = white,
                         .transmission = 1,
                         .ior = 1,
                         .attenuation_color = {1, 0.5f, 0.25f},
                         .attenuation_distance = 6},
                        at({0, 4, 0}, grey(6)));
                  expect_color({1, 0.5, 0.25}, 64, 1e-3);
                });
}

TEST_P(Shapes, ThatAreUnlitShowTheirColourInAnyLight) {
  raise_sun(0, 90);
  on_each_shape(
      [] { return Material{.color = {0.2f, 0.4f, 0.8f}, .metallic = 1, .emission = white, .unlit = true}; },
      [&] { expect_color({0.2, 0.4, 0.8}, 64, 1e-5); });
}

TEST_P(ClosedForm, ABlendsWeightsFollowTheirTexturesAndItLightsTheFloorByThem) {
  const auto blend = [&] {
    Texture weight = half_there();
    weight.high = 3;
    return Material{
        .layers = {{scene.add(lamp(white)), 1, weight}, {scene.add(Material{.color = black}), 1}}};
  };
  settings.film.width = settings.film.height = 4;
  settings.sampling.spp = 1024;
  place(rectangle_mesh(), blend(), across_view);
  look_down(1);
  expect_picture([](double x, double) { return grey(x > 0 ? 0.75 : 0); }, 0.02);
  start_again();
  lay_floor();
  place(rectangle_mesh(), blend(), at({0, 1, 0}, {2, 1, 1}) * face_down);
  settings.sampling.spp = 4096;
  expect_picture(
      [](double x, double z) { return grey(0.5 / pi * 0.75 * irradiance_from(at({-0.5, 1, 0}), x, z)); }, 0.1,
      0.015);
}

TEST_P(ClosedForm, ABlendIsThereAsMuchAsItsLayersAre) {
  const Material cut_out{.color = {1, 0, 0}, .unlit = true, .color_texture = half_there()};
  place(rectangle_mesh(),
        {.layers = {{scene.add(cut_out), 1},
                    {scene.add(material_preset("null")), 2, half_there()},
                    {scene.add(lamp({0, 1, 0})), 1}}},
        across_view);
  settings.environment.radiance = {0, 0, 1};
  settings.film.width = settings.film.height = 2;
  settings.sampling.spp = 4096;
  look_down(1);
  expect_picture([](double x, double) { return x < 0 ? Double3{0, 0.5, 0.5} : Double3{0.25, 0.25, 0.5}; },
                 0.06, 0.03);
}

TEST_P(ClosedForm, ExtremeParametersGiveNoPixelThatIsNegativeOrNotFinite) {
  std::mt19937 random(GetParam());
  const Settings plain = settings;
  Renderer renderer(options);
  for (int i = 0; i < affordable(64); ++i) {
    start_again();
    settings = plain;
    std::string text;
    const auto extreme = [&](auto thing) {
      take_to_extremes(thing, random);
      text += "\n" + describe(thing);
      return thing;
    };
    place(Sphere{0.7}, extreme(Material{}));
    place(box_mesh(), extreme(Material{.normal_texture = plain_texture({255, 0, 0})}), at({0.5, 0, 0.5}));
    place({{{-1, -1, -1}, {1, 0, 1}, extreme(Material{})}});
    scene.add(extreme(PointLight{{0, 2, 0}, white, Double3{0, -1, 0}}));
    scene.add(extreme(DirectionalLight{}));
    for (const char* group : {"sun.", "fog."}) take_to_extremes(settings, random, group);
    settings.environment.radiance = white;
    settings.film.width = settings.film.height = 8;
    settings.sampling.spp = 2;
    settings.sampling.lamps = i % 2 == 0 ? LampSampler::power : LampSampler::tree;
    look_down(3);
    for (const Color pixel : renderer.render(scene, settings).image.pixels)
      ASSERT_TRUE(is_finite(pixel) && max_component(-pixel) <= 0)
          << pixel.x << " " << pixel.y << " " << pixel.z << " for " << describe(settings) << text;
  }
}

template <class Owner>
void expect_ranges_named() {
  for (const Parameter& parameter : parameters<Owner>()) {
    if (parameter.kind == Parameter::Kind::flag || parameter.kind == Parameter::Kind::vector) continue;
    for (const double value : {parameter.range.lowest - 1, 2 * parameter.range.highest, std::nan("")}) {
      Owner owner;
      EXPECT_THAT([&] { set_parameter_value(owner, parameter.name, value); },
                  fails_with(parameter.name + " must be " + parameter.takes()));
    }
  }
}

TEST(Ranges, AParameterOutsideItsOwnIsNamedWithIt) {
  expect_ranges_named<Material>();
  expect_ranges_named<PointLight>();
  expect_ranges_named<DirectionalLight>();
  Studio studio;
  studio.place(Sphere{}, {.coat_ior = 0.5f});
  EXPECT_THAT([&] { return studio.render(); },
              fails_with("material 0: coat_ior must be a number from 1 to 5"));
  studio.scene = {};
  studio.settings.fog.anisotropy = 1;
  EXPECT_THAT([&] { return studio.render(); },
              fails_with("fog.anisotropy must be a number from -0.99 to 0.99"));
}

}  // namespace
}  // namespace voxlume::testing
