/// The built-in scenes, and the shapes and patterns that they are made of.
#include "samples/samples.hpp"

#include <gtest/gtest.h>

#include <voxlume/renderer.hpp>

#include "samples/patterns.hpp"
#include "samples/shapes.hpp"

namespace voxlume::samples {
namespace {

using std::numbers::pi;

/// By the divergence theorem, so it is right only for a closed mesh that faces outward.
double volume(const Mesh& mesh) {
  double sum = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    sum += dot(mesh.positions[a], cross(mesh.positions[b], mesh.positions[c])) / 6;
  return sum;
}

TEST(SampleShapes, EncloseTheVolumesOfTheirSolids) {
  EXPECT_NEAR(volume(lathe({{0, 3}, {2, 0}, {0, 0}}, 128)), pi * 2 * 2 * 3 / 3, 0.01) << "a cone";
  // Steiner's formula for a 2 x 3 x 4 box grown by 0.25.
  EXPECT_NEAR(volume(rounded_box({2.5, 3.5, 4.5}, 0.25)), 24 + 52 * 0.25 + 9 * pi / 16 + pi / 48, 0.06);
  // The open ends of a tube are a third of that sum, and ten sides hold 93.5% of a circle.
  EXPECT_NEAR(volume(tube({{0, 0, 0}, {0, 6, 0}}, 1)), 6 * pi * 0.9355 * 2 / 3, 0.01);
}

TEST(SampleShapes, HaveTheNormalsOfTheirSurfaces) {
  Path half_circle;
  for (int i = 0; i <= 32; ++i) half_circle.push_back({std::sin(pi * i / 32), std::cos(pi * i / 32)});
  const Mesh ball = lathe(half_circle);
  for (std::size_t i = 0; i < ball.positions.size(); ++i)
    EXPECT_GT(dot(ball.normals[i], ball.positions[i]), 0.998);
}

TEST(SamplePatterns, ANormalMapLeansAwayFromHigherGround) {
  // A slope of 45 degrees; the bitmap's v runs down and its green up.
  EXPECT_EQ(relief(4, [](float u, float) { return u; }).at(1, 2), (Rgba8{37, 128, 218}));
  EXPECT_EQ(relief(4, [](float, float v) { return v; }).at(1, 2), (Rgba8{128, 218, 218}));
}

TEST(SamplePatterns, NoiseHasNoSeam) {
  for (const float t : {0.1f, 0.45f, 0.8f}) {
    EXPECT_NEAR(noise(-0.001f, t, 7, 5), noise(0.001f, t, 7, 5), 0.001);
    EXPECT_NEAR(noise(t, 0.999f, 7, 5), noise(t, 1.001f, 7, 5), 0.001);
  }
}

std::vector<Transform> poses(const Scene& scene) {
  std::vector<Transform> result;
  for (const Object& object : scene.all<Object>()) result.push_back(object.transform);
  return result;
}

TEST(SampleAnimation, PlaysAsAsked) {
  EXPECT_TRUE(make_animated("cornell").update);
  EXPECT_FALSE(make_animated("cornell", {.play = Switch::off}).update);
  EXPECT_FALSE(make_animated("material").update);
  EXPECT_TRUE(make_animated("material", {.play = Switch::on}).update);
}

TEST(SampleAnimation, DependsOnTheTimeAlone) {
  for (const char* name : {"cornell", "material"}) {
    auto [scene, update, follow] = make_animated(name, {.play = Switch::on});
    const std::vector<Transform> made = poses(scene);
    Scene copy = scene;
    update(copy, 2.5);
    EXPECT_NE(poses(copy), made) << name;
    for (const double seconds : {7.0, 1.0, 2.5}) update(scene, seconds);
    EXPECT_EQ(poses(scene), poses(copy)) << name;
    update(scene, 0);
    EXPECT_EQ(poses(scene), made) << name;
  }
}

TEST(SampleAnimation, TheOccluderCirclesTheLampInFourSeconds) {
  auto [scene, update, follow] = cornell();
  const Double3 start = poses(scene).back().origin, under_lamp{0, start.y, 0.2};
  update(scene, 2);
  EXPECT_NEAR(length((poses(scene).back().origin + start) / 2 - under_lamp), 0, 1e-9);
  update(scene, 4);
  EXPECT_NEAR(length(poses(scene).back().origin - start), 0, 1e-9);
}

TEST(Cave, HasThousandsOfLampsThatTouchNoOther) {
  const Scene scene = cave();
  const VoxelGrid& grid = scene.all<VoxelGrid>().back();
  const Bounds bounds = grid.bounds();
  // A seventh of the roof is enough to count, and quick.
  int lamps = 0;
  const Int3 lower(bounds.lower), upper(bounds.upper);
  for (int x = lower.x; x < upper.x; x += 7) {
    for (int y = upper.y / 3; y < upper.y; ++y) {
      for (int z = lower.z; z < upper.z; ++z) {
        const Voxel voxel = grid.get({x, y, z});
        if (!voxel || (voxel.bits & Voxel::color_flag) != 0) continue;
        const bool glows = luminance(scene.get(grid.block_types[voxel.bits - 1].material).emission) > 0;
        const auto is_clear = [&](Int3 step) {
          return !grid.get(Int3{x, y, z} + step) && !grid.get(Int3{x, y, z} - step);
        };
        if (glows && is_clear({1, 0, 0}) && is_clear({0, 1, 0}) && is_clear({0, 0, 1})) ++lamps;
      }
    }
  }
  EXPECT_GT(7 * lamps, 2000);
}

TEST(Cave, IsSealedAndAlwaysTheSame) {
  const auto all_round = [](float outside) {
    Scene scene = cave();
    scene.settings.camera.projection = Projection::equirect;
    scene.settings.film = {.width = 96, .height = 48};
    scene.settings.sampling = {.spp = 1, .bounces = 0, .denoise = Denoise::off};
    scene.settings.environment.radiance = Color{outside, outside, outside};
    return Renderer({.device = DeviceKind::cpu}).render(scene).image.pixels;
  };
  EXPECT_EQ(all_round(0), all_round(100));
}

TEST(Sphereflake, EachSphereHasNineOfAThirdItsSizeThatTouchIt) {
  const Scene scene = sphereflake({.sphereflake_depth = 3}).scene;
  const auto& spheres = scene.all<Object>();
  ASSERT_EQ(spheres.size(), 1u + 9 + 81 + 729);
  const auto radius = [&](std::size_t i) { return std::get<Sphere>(spheres[i].shape).radius; };
  for (std::size_t i = 0; i < spheres.size(); ++i) {
    if (radius(i) < 0.1) continue;
    int children = 0;
    for (std::size_t k = i + 1; k < spheres.size(); ++k) {
      const double gap =
          length(spheres[i].transform.origin - spheres[k].transform.origin) - radius(i) - radius(k);
      ASSERT_GT(gap, -1e-6) << i << " overlaps " << k;
      if (gap < 1e-6 && std::abs(radius(i) - 3 * radius(k)) < 1e-6) ++children;
    }
    EXPECT_EQ(children, 9) << i;
  }
}

TEST(Sphereflake, RefusesADepthOutOfRange) {
  for (const int depth : {-1, 8}) EXPECT_THROW(sphereflake({.sphereflake_depth = depth}), Error);
}

class Sample : public ::testing::TestWithParam<std::string> {};

TEST_P(Sample, IsWellExposedAsItComes) {
  Scene scene = make(GetParam());
  scene.settings.film.width /= 40;
  scene.settings.film.height /= 40;
  scene.settings.sampling.spp = 8;
  const Frame frame = Renderer({.device = DeviceKind::cpu}).render(scene);
  EXPECT_TRUE(frame.warnings.empty());
  double sum = 0;
  for (const Color pixel : frame.image.pixels) sum += std::min(luminance(pixel), 1.0f);
  const double stops_from_middle_grey = std::log2(sum / frame.image.pixels.size() / 0.18);
  EXPECT_NEAR(stops_from_middle_grey, 0, 1.25);
}

// They are benchmarks too, so other renderers must be able to draw them.
TEST_P(Sample, UsesNoBlendFogOrSecondUvs) {
  const Scene scene = make(GetParam());
  EXPECT_EQ(scene.settings.fog.density, 0);
  for (const Material& material : scene.all<Material>())
    EXPECT_TRUE(material.layers.empty()) << material.name;
  for (const Mesh& mesh : scene.all<Mesh>()) EXPECT_TRUE(mesh.second_uvs.empty());
}

INSTANTIATE_TEST_SUITE_P(All, Sample, ::testing::ValuesIn(names()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace voxlume::samples
