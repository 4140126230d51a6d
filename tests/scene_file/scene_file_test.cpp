#include <fmt/core.h>

#include <voxlume/files.hpp>
#include <voxlume/parameters.hpp>

#include "scene/extents.hpp"
#include "support/files.hpp"

namespace voxlume {
namespace {

using ::testing::ElementsAre;
using testing::fails_with;
using ::testing::HasSubstr;

constexpr std::string_view triangle_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

class SceneFile : public ::testing::Test {
 protected:
  std::filesystem::path write(const std::string& name, std::string_view members) {
    return scratch.write(name, fmt::format(R"({{"version": 1, {}}})", members));
  }
  Scene load(std::string_view members) { return load_scene(write("scene.json", members)); }
  auto loading(const std::string& members) {
    return [this, members] { load(members); };
  }
  auto loading_text(const std::string& text) {
    return [this, text] { load_scene(scratch.write("scene.json", text)); };
  }

  testing::Scratch scratch;
};

void expect_near(Double3 actual, Double3 expected) { EXPECT_LT(length(actual - expected), 1e-9); }

TEST_F(SceneFile, AcceptsWhatEditorsWrite) {
  EXPECT_NO_THROW(loading_text("\xEF\xBB\xBF// A comment\r\n{ /* another */ \"version\": 1 }\r\n")());
}

TEST_F(SceneFile, NeedsAVersionThatItKnows) {
  EXPECT_THAT(loading_text("{}"), fails_with(R"("version": 1)"));
  EXPECT_THAT(loading_text("[1]"), fails_with(R"("version": 1)"));
  EXPECT_THAT(loading_text(R"({"version": "1"})"), fails_with("version: expected a number"));
  EXPECT_THAT(loading_text(R"({"fog": {}, "version": 2})"), fails_with("only up to version 1"));
}

TEST_F(SceneFile, MalformedTextIsRefusedWithItsPlace) {
  EXPECT_THAT(loading_text("{\n\"version\": 1,\n\"film\""), fails_with("scene.json: parse error at line 3"));
  EXPECT_THAT(loading_text(std::string(1'000'000, '[')), fails_with("more than 256 deep"));
  EXPECT_THAT(loading_text(std::string("{\"version\": 1}") + '\0' + "x"), fails_with("UTF-8"));
  EXPECT_THAT(loading(R"("film": {"width": 1e999})"), fails_with("overflow"));
}

TEST_F(SceneFile, EachMistakeIsNamedWithItsPath) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {R"("objcts": [])", R"(unknown key "objcts"; did you mean "objects"?)"},
      {R"("camera": {"fvo": 1})", R"(camera.fvo: unknown key "fvo"; did you mean "fov"?)"},
      {R"("film": {"width": 1, "width": 2})", R"(film: duplicate key "width")"},
      {R"("film": {"width": "640"})", "film.width must be a whole number"},
      {R"("film": 3)", "film: expected an object, found a number"},
      {R"("camera": {"eye": [1, 2]})", "camera.eye: expected an array of 3 numbers"},
      {R"("objects": {})", "objects: expected an array"},
      {R"("objects": [{}])", R"(objects[0]: "file" is missing)"},
      {R"("objects": [{"radius": 2}])", R"(objects[0]: a shape needs a "type")"},
      {R"("objects": [{"type": "box"}, {"type": "spere"}])", R"(objects[1].type: unknown type "spere")"},
      {R"("objects": [{"type": "box", "radius": 1}])", "objects[0].radius: unknown key"},
      {R"("objects": [{"type": "sphere", "radius": 0}])", "objects[0].radius: a length must be above 0"},
      {R"("objects": [{"type": "box", "scale": [1, 0, 1]}])", "objects[0].scale: a scale must not be 0"},
      {R"("objects": [{"type": "box", "scale": 2, "matrix": []}])", "objects[0].matrix: a matrix cannot"},
      {R"("objects": [{"type": "box", "rotate": {"axis": [0, 0, 0], "angle": 1}}])", "rotate.axis: an axis"},
      {R"("objects": [{"file": "absent.obj"}])", "objects[0].file: "},
      {R"("materials": {"gold": {}}, "objects": [{"type": "box", "material": "glod"}])", R"(mean "gold"?)"},
      {R"("materials": {"a": {"ior": 9}})", "materials.a.ior: ior must be a number from 1 to 5"},
      {R"("materials": {"a": {"type": "golf"}})", R"(materials.a.type: unknown material type "golf")"},
      {R"("materials": {"a": {"layers": [{"material": "a"}]}})", "layers[0].material: a layer may not have"},
      {R"("materials": {"a": {"layers": [{"material": {"layers": []}}]}})", "a layer may not have layers"},
      {R"("materials": {"a": {"layers": [{}, {}, {}, {}, {}]}})", "a.layers: expected 1 to 4 layers"},
      {R"("materials": {"a": {"layers": [{"material": {}, "weight": 0}]}})", "every weight is 0"},
      {R"("materials": {"a": {"layers": [{"material": {}, "weight": -1}]}})",
       "weight: expected a number from"},
      {R"("materials": {"a": {"layers": [], "coat": 1}})", "takes no other key"},
      {R"("materials": {"a": {"coat_texture": {"file": "a", "wrap": []}}})", "wrap: expected one name"},
      {R"("objects": [{"type": "box", "material": {}, "layers": []}])", "not both"},
      {R"("objects": [{"type": "box", "variant": "a"}])", "objects[0].variant: unknown key"},
      {R"("objects": [{"file": "other.json", "variant": "a"}])", "has no variants"},
      {R"("lights": [{"type": "neon"}])", "lights[0].type: unknown light type"},
      {R"("lights": [{"type": "spot"}])", "lights[0]: a spot needs either"},
      {R"("lights": [{"type": "spot", "target": [0, 0, 0]}])", "lights[0]: it points nowhere"},
      {R"("lights": [{"direction": [0, 1, 0]}])", R"(lights[0].direction: a light with this key needs)"},
      {R"("environment": {"map": "absent.exr"})", "absent.exr"},
      {R"("environment": {"mapp": "a.exr"})", R"(did you mean "map"?)"},
      {R"("film": {"cube": 1})", "film.cube: expected a string"},
      {R"("cameras": {"top": {"fov": 20}})", "cameras.top: a named camera needs"},
  };
  for (const auto& [members, message] : mistakes) EXPECT_THAT(loading(members), fails_with(message));
}

TEST_F(SceneFile, ReadsSettingsCamerasAndLights) {
  const Scene scene = load(R"(
    "camera": {"fov": 50}, "sampling": {"spp": 8, "time_limit": null}, "model_up": "z",
    "cameras": {"z": {"eye": [0, 0, 5], "target": [0, 0, 0]}, "a": {"eye": [5, 0, 0], "target": [0, 0, 0]}},
    "lights": [{"type": "point", "position": [1, 2, 3], "intensity": 4}])");
  EXPECT_EQ(scene.settings.sampling.spp, 8);
  EXPECT_EQ(scene.settings.model_up, UpAxis::z);
  ASSERT_EQ(scene.cameras.size(), 2);
  EXPECT_EQ(scene.cameras[0].name, "z");
  EXPECT_EQ(scene.cameras[1].camera.fov_degrees, 50);
  ASSERT_EQ(scene.all<PointLight>().size(), 1);
  EXPECT_EQ(scene.all<PointLight>()[0].intensity, (Color{4, 4, 4}));
}

TEST_F(SceneFile, TransformsApplyInOneOrderHoweverTheyAreWritten) {
  const Scene scene = load(R"("objects": [
    {"type": "sphere", "translate": [10, 0, 0], "rotate": [90, 90, 0], "scale": 2},
    {"type": "sphere", "rotate": {"axis": [0, 0, 3], "angle": 90}},
    {"type": "sphere", "matrix": [[0, -1, 0, 5], [1, 0, 0, 6], [0, 0, 1, 7], [0, 0, 0, 1]]},
    {"type": "rectangle", "size": [2, 4]}, {"type": "box", "size": [2, 4, 6]}])");
  const auto objects = scene.all<Object>();
  expect_near(objects[0].transform.point({0, 1, 0}), {12, 0, 0});
  expect_near(objects[1].transform.point({1, 0, 0}), {0, 1, 0});
  expect_near(objects[2].transform.point({1, 0, 0}), {5, 7, 7});
  expect_near(Extents(scene).each[3].upper, {1, 0, 2});
  expect_near(Extents(scene).each[4].upper, {1, 2, 3});
}

TEST_F(SceneFile, ParametersChangeAPreset) {
  const Scene scene = load(R"("objects": [{"type": "box", "material": {"ior": 1.33, "type": "glass"}}])");
  const Material& water = scene.get(scene.all<Object>()[0].material);
  EXPECT_EQ(water.transmission, 1);
  EXPECT_EQ(water.ior, 1.33f);
}

TEST_F(SceneFile, ATextureLoadsOnceAndAMissingOneWarnsOnce) {
  save_image(Bitmap(2, 2), scratch / "wood.png");
  const Scene scene = load(R"("materials": {
    "a": {"color_texture": "wood.png", "emission_texture": "absent.png"},
    "b": {"color_texture": {"file": "./wood.png", "wrap": "mirror", "scale": [2, 3]}, "color": 0.5},
    "c": {"color_texture": "absent.png"}})");
  EXPECT_EQ(scene.all<Bitmap>().size(), 1);
  EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("absent.png")));
  EXPECT_THAT(scene.sources, ::testing::Contains(scratch / "wood.png"));
  const auto materials = scene.all<Material>();
  EXPECT_EQ(materials[0].color.x, 1);
  EXPECT_EQ(materials[0].emission.x, 0);
  EXPECT_EQ(materials[1].color.x, 0.5f);
  EXPECT_EQ(materials[1].color_texture.wrap_v, Wrap::mirror);
  EXPECT_EQ(materials[1].color_texture.v_axis, (Float2{0, 3}));
}

TEST_F(SceneFile, EveryPresetIsAType) {
  for (const Material& preset : material_presets()) {
    const Scene scene = load(fmt::format(R"("materials": {{"a": {{"type": "{}"}}}})", preset.name));
    for (const Parameter& parameter : parameters<Material>())
      EXPECT_EQ(get_parameter(scene.all<Material>()[0], parameter.name),
                get_parameter(preset, parameter.name));
  }
}

TEST_F(SceneFile, AnyParameterTakesATexture) {
  save_image(Bitmap(2, 2), scratch / "a.png");
  for (const std::string& name : textured_parameters()) {
    const Scene scene = load(fmt::format(R"("materials": {{"a": {{"{}_texture": "a.png"}}}})", name));
    EXPECT_TRUE(scene.all<Material>()[0].textures.at(name).bitmap);
  }
  const Scene scene = load(R"("materials": {"a": {
    "coat_texture": "a.png", "sheen_texture": "a.png", "sheen": 0.5, "normal_texture": "a.png",
    "film_thickness_texture": {"file": "a.png", "channel": "green", "low": 0.25, "high": 2, "compress": true,
                               "wrap": ["clamp", "mirror"], "scale": [2, 3], "rotation": 90}}})");
  const Material& material = scene.all<Material>()[0];
  EXPECT_THAT((std::array{material.coat, material.sheen, material.film_nanometers}),
              ElementsAre(1, 0.5, 400));
  const Texture& film = material.textures.at("film_thickness");
  EXPECT_THAT((std::array{film.low, film.high, film.u_axis.y, film.v_axis.x}), ElementsAre(0.25, 2, -2, 3));
  EXPECT_TRUE(film.channel == Channel::green && film.wrap_u == Wrap::clamp && film.wrap_v == Wrap::mirror);
  EXPECT_TRUE(film.compress && material.normal_texture.bitmap);
}

TEST_F(SceneFile, LayersNameMaterialsFromAnywhere) {
  save_image(Bitmap(2, 2), scratch / "a.png");
  const Scene scene = load(R"(
    "materials": {
      "worn": {"layers": [{"material": "paint", "weight": 3}, {"material": {"type": "gold"}, "weight_texture": "a.png"}]},
      "paint": {"coat": 1}},
    "objects": [{"type": "box", "material": "worn"}, {"type": "box", "layers": [{"material": "paint"}]}])");
  const auto layers = [&](int object) { return scene.get(scene.all<Object>()[object].material).layers; };
  EXPECT_EQ(scene.get(layers(0).at(0).material).name, "paint");
  EXPECT_EQ(layers(0).at(0).weight, 3);
  EXPECT_EQ(scene.get(layers(0).at(1).material).metallic, 1);
  EXPECT_TRUE(layers(0).at(1).weight_texture.bitmap);
  EXPECT_EQ(scene.get(layers(1).at(0).material).name, "paint");
}

TEST_F(SceneFile, SpotsTurnWithEachPlaceAndADirectionalLightComesOnce) {
  write("rig.json", R"("environment": {"map": "absent.exr"}, "lights": [
    {"type": "spot", "position": [0, 2, 0], "target": [0, 0, 0], "outer_angle": 20},
    {"type": "directional", "direction": [5, 0, 0], "irradiance": 2}])");
  const Scene scene =
      load(R"("objects": [{"file": "rig.json", "rotate": [0, 0, 90], "scale": 2}, {"file": "rig.json"}])");
  ASSERT_EQ(scene.all<PointLight>().size(), 2);
  expect_near(scene.all<PointLight>()[0].direction.value(), {1, 0, 0});
  expect_near(scene.all<PointLight>()[1].direction.value(), {0, -1, 0});
  EXPECT_EQ(scene.all<PointLight>()[0].outer_degrees, 20);
  ASSERT_EQ(scene.all<DirectionalLight>().size(), 1);
  expect_near(scene.all<DirectionalLight>()[0].direction, {0, 1, 0});
  EXPECT_EQ(scene.all<DirectionalLight>()[0].irradiance.x, 2);
}

TEST_F(SceneFile, ReadsAMapAndACube) {
  save_image(Image(4, 2, {1, 2, 3}), scratch / "sky.pfm");
  scratch.write("look.cube", "LUT_3D_SIZE 2\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n");
  const Scene scene =
      load(R"("environment": {"map": "sky.pfm", "rotation": 30}, "film": {"cube": "look.cube"})");
  ASSERT_TRUE(scene.settings.environment.map && scene.settings.film.cube);
  EXPECT_EQ(scene.settings.environment.map->at(3, 1), (Color{1, 2, 3}));
  EXPECT_EQ(scene.settings.environment.rotation_degrees, 30);
  EXPECT_EQ(scene.settings.film.cube->side, 2);
  EXPECT_THAT(scene.sources, ElementsAre(scratch / "scene.json", scratch / "sky.pfm", scratch / "look.cube"));
}

TEST_F(SceneFile, AFileLoadsOnceAndBringsItsLightsToEachPlace) {
  scratch.write("parts/triangle.obj", triangle_obj);
  write("parts/lamp.json", R"("objects": [{"file": "triangle.obj"}], "lights": [{"position": [0, 1, 0]}],
                              "film": {"width": 7})");
  const Scene scene = load(R"("objects": [
    {"file": "parts/../parts/triangle.obj"}, {"file": "parts/lamp.json"},
    {"file": "parts/lamp.json", "scale": 2, "translate": [5, 0, 0], "material": {"type": "metal"}}])");
  EXPECT_EQ(scene.all<Mesh>().size(), 1);
  EXPECT_EQ(scene.summary().triangles, 3);
  EXPECT_EQ(scene.sources.size(), 3);
  EXPECT_EQ(scene.settings.film.width, Film{}.width);
  EXPECT_EQ(scene.get(scene.all<Object>()[2].material).metallic, 1);
  ASSERT_EQ(scene.all<PointLight>().size(), 2);
  expect_near(scene.all<PointLight>()[1].position, {5, 2, 0});
  EXPECT_FLOAT_EQ(scene.all<PointLight>()[1].intensity.x, 4);
}

TEST_F(SceneFile, AnOverrideRepaintsVoxelsInThatPlaceAlone) {
  const auto words = [](std::initializer_list<char> values) {
    std::string bytes;
    for (const char value : values) bytes += {value, 0, 0, 0};
    return bytes;
  };
  scratch.write("one.vox", "VOX " + words({'\x96'}) + "MAIN" + words({0, 44}) + "SIZE" +
                               words({12, 0, 1, 1, 1}) + "XYZI" + words({8, 0, 1}) + std::string{0, 0, 0, 1});
  const Scene scene =
      load(R"("objects": [{"file": "one.vox"}, {"file": "one.vox", "material": {"ior": 2}}])");
  const auto ior = [&](const Object& object) {
    return scene.get(scene.get(std::get<Id<VoxelGrid>>(object.shape)).block_types.at(0).material).ior;
  };
  EXPECT_NE(ior(scene.all<Object>()[0]), 2);
  EXPECT_EQ(ior(scene.all<Object>()[1]), 2);
}

TEST_F(SceneFile, RefusesACycle) {
  write("other.json", R"("objects": [{"file": "./scene.json"}])");
  EXPECT_THAT(loading(R"("objects": [{"file": "other.json"}])"), fails_with("scene.json places itself"));
}

TEST_F(SceneFile, RefusesExponentialAndEndlessInclusion) {
  for (int i = 0; i < 300; ++i) {
    write(fmt::format("{}.json", i),
          fmt::format(R"("objects": [{{"file": "{0}.json"}}, {{"file": "{0}.json"}}])", i + 1));
  }
  write("300.json", R"("objects": [])");
  EXPECT_THAT(loading(R"("objects": [{"file": "200.json"}])"), fails_with("more than 10000000 objects"));
  EXPECT_THAT(loading(R"("objects": [{"file": "0.json"}])"), fails_with("more than 256 deep"));
}

}  // namespace
}  // namespace voxlume
