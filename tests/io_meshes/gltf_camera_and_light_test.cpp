/// glTF's cameras and lights.
#include "io_meshes/gltf.hpp"

namespace voxlume::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;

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

}  // namespace
}  // namespace voxlume::testing
