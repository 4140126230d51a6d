#include <voxlume/parameters.hpp>

#include <limits>

#include <voxlume/scene.hpp>

#include "scene/limits.hpp"
#include "support/files.hpp"

namespace voxlume {
namespace {

using testing::fails_with;

auto setting(const std::string& name, const std::string& text) {
  return [=] {
    Settings settings;
    set_parameter(settings, name, text);
  };
}

TEST(Parameters, TextReachesEachKindOfMember) {
  Settings settings;
  set_parameter(settings, "camera.fov", "40");
  set_parameter(settings, "camera.eye", "-1, +2.5,3e2");
  set_parameter(settings, "film.tonemap", "aces");
  set_parameter(settings, "sampling.seed", "2147483647");
  set_parameter(settings, "model_up", "z");
  EXPECT_EQ(settings.camera.fov_degrees, 40);
  EXPECT_EQ(settings.camera.eye, (Double3{-1, 2.5, 300}));
  EXPECT_EQ(settings.film.tonemap, ToneMap::aces);
  EXPECT_EQ(settings.sampling.seed, std::numeric_limits<int>::max());
  EXPECT_EQ(settings.model_up, UpAxis::z);

  Material material;
  set_parameter(material, "thin", "true");
  EXPECT_TRUE(material.thin);
}

TEST(Parameters, AColourIsThreeNumbersAGreyOrSrgb) {
  Material material;
  set_parameter_value(material, "color", Double3{0.25, 0.5, 1});
  EXPECT_EQ(material.color, (Color{0.25f, 0.5f, 1}));
  set_parameter(material, "color", "0.5");
  EXPECT_EQ(material.color, (Color{0.5f, 0.5f, 0.5f}));
  set_parameter(material, "color", "#ff8000");
  EXPECT_EQ(material.color, (Color{1, srgb_to_linear(128.0f / 255), 0}));
}

TEST(Parameters, AutoClearsOnlyWhatIsOptional) {
  Settings settings{.sampling = {.spp = 4}, .ground = {.mode = GroundMode::off}};
  set_parameter(settings, "sampling.spp", "auto");
  set_parameter(settings, "ground.mode", "auto");
  EXPECT_EQ(settings.sampling.spp, std::nullopt);
  EXPECT_EQ(settings.ground.mode, GroundMode::automatic);
  EXPECT_THAT(setting("camera.fov", "auto"), fails_with("camera.fov must be a number"));
}

TEST(Parameters, ABadValueIsNamedWithTheRange) {
  for (const char* text : {"0", "360", "359.999999999", "1e-60", "nan", "inf", "", "4x", "1,2,3", "true"}) {
    EXPECT_THAT(setting("camera.fov", text), fails_with("camera.fov must be a number above 0 and under 360"));
  }
  for (const char* text : {"0", "1.5", "16777217", "1e30", "-1"}) {
    EXPECT_THAT(setting("sampling.spp", text), fails_with("a whole number from 1 to 16777216, or auto"));
  }
  for (const char* text : {"1", "1,2", "1,2,", "1,2,3,4", "1,nan,3", "#ffffff"}) {
    EXPECT_THAT(setting("camera.eye", text), fails_with("camera.eye must be three numbers"));
  }
  for (const char* text : {"#12345g", "#123", "2", "-1,0,0"}) {
    EXPECT_THAT(setting("ground.color", text), fails_with("a colour from 0 to 1"));
  }
}

TEST(Parameters, AFailureChangesNothing) {
  Camera camera;
  EXPECT_THROW(set_parameter(camera, "fov", "359.999999999"), Error);
  EXPECT_EQ(camera, Camera{});
}

TEST(Parameters, TheLargestPictureIsTheStatedLimit) {
  EXPECT_NO_THROW(setting("film.width", std::to_string(limits::image_side))());
  EXPECT_THROW(setting("film.height", std::to_string(limits::image_side + 1))(), Error);
}

TEST(Parameters, AnUnknownNameIsGivenWithTheNearest) {
  EXPECT_THAT(setting("camera.fvo", "1"), fails_with(R"("camera.fvo"; did you mean "camera.fov"?)"));
  EXPECT_THAT(setting("spp", "1"), fails_with(R"(did you mean "sampling.spp"?)"));
  EXPECT_THAT(setting("film.tonemap", "AgX"), fails_with(R"(did you mean "agx"?)"));
  EXPECT_THAT(setting("film.filter", "lanczos"), fails_with("the choices are box, tent, gaussian"));
  EXPECT_EQ(unknown_name("camera", "front", {}), R"(unknown camera "front")");
}

template <class Owner>
void expect_defaults_to_survive_text() {
  for (const Parameter& parameter : parameters<Owner>()) {
    Owner owner;
    set_parameter(owner, parameter.name, to_text(parameter.default_value));
    EXPECT_EQ(get_parameter(owner, parameter.name), parameter.default_value) << parameter.name;
    EXPECT_FALSE(parameter.help.empty()) << parameter.name;
  }
}

TEST(Parameters, EveryDefaultIsInRangeAndSurvivesText) {
  expect_defaults_to_survive_text<Settings>();
  expect_defaults_to_survive_text<Material>();
  expect_defaults_to_survive_text<PointLight>();
  EXPECT_EQ(to_text(get_parameter(Material{}, "roughness")), "0.3");
}

TEST(Validate, NamesWhatWasSetDirectly) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_NO_THROW(validate(Settings{.sun = {.diameter_degrees = 0.05f}}));
  EXPECT_THAT([] { validate(Settings{.film = {.width = 0}}); }, fails_with("film.width"));
  EXPECT_THAT([] { validate(Settings{.film = {.exposure_ev = nan}}); }, fails_with("film.exposure"));
  EXPECT_THAT([] { validate(Settings{.film = {.filter = Filter{9}}}); }, fails_with("film.filter"));
  EXPECT_THAT([] { validate(Material{.ior = 0.5f}); }, fails_with("ior must be a number from 1 to 5"));
}

TEST(Validate, OnlyAFisheyeSeesBehindItself) {
  const auto validating = [](Projection projection, float fov) {
    return [=] { validate(Settings{.camera = {.fov_degrees = fov, .projection = projection}}); };
  };
  EXPECT_NO_THROW(validating(Projection::fisheye, 359)());
  EXPECT_THAT(validating(Projection::fisheye, 0.5f), fails_with("from 1 to 359"));
  EXPECT_THAT(validating(Projection::perspective, 180), fails_with("under 180"));
  EXPECT_THAT(validating(Projection::cylindrical, 200), fails_with("under 180"));
}

TEST(Validate, MapsAndCubesMustBeWhole) {
  const auto with_map = [](const Image& map) {
    return [=] { validate(Settings{.environment = {.map = std::make_shared<Image>(map)}}); };
  };
  const auto with_cube = [](const ColorCube& cube) {
    return [=] { validate(Settings{.film = {.cube = std::make_shared<ColorCube>(cube)}}); };
  };
  Image map(4, 2);
  EXPECT_NO_THROW(with_map(map)());
  map.pixels.pop_back();
  EXPECT_THAT(with_map(map), fails_with("do not match"));
  EXPECT_THAT(with_map({}), fails_with("0x0"));

  ColorCube cube{2, std::vector<Color>(8)};
  EXPECT_NO_THROW(with_cube(cube)());
  cube.entries[3].y = std::numeric_limits<float>::infinity();
  EXPECT_THAT(with_cube(cube), fails_with("not finite"));
  EXPECT_THAT(with_cube({3, cube.entries}), fails_with("do not match"));
  EXPECT_THAT(with_cube({}), fails_with("2 to 256"));
}

TEST(Validate, RefusesACameraWithNoDirection) {
  const Settings no_up{.camera = {.up = {0, 0, 0}}};
  const Settings no_view{.camera = {.eye = Double3{1, 2, 3}, .target = Double3{1, 2, 3}}};
  EXPECT_THAT([&] { validate(no_up); }, fails_with("camera.up"));
  EXPECT_THAT([&] { validate(no_view); }, fails_with("must differ"));
}

}  // namespace
}  // namespace voxlume
