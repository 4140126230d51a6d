#include <gtest/gtest.h>

#include <voxlume/voxlume.hpp>

namespace voxlume::testing {
namespace {

TEST(Example, OfThePageOnEditingShowsAGreenBall) {
  Renderer renderer;
  const Settings settings{.camera = {.eye = Double3{0, 0, 5}, .target = Double3{}, .fov_degrees = 5},
                          .film = {.width = 4, .height = 4},
                          .sampling = {.spp = 16, .denoise = Denoise::off},
                          .environment = {.radiance = Color{1, 1, 1}},
                          .ground = {.mode = GroundMode::off}};
  Scene scene;
  const Id<Material> paint = scene.add(Material{.color = {0.8f, 0.1f, 0.1f}});
  const Id<Object> ball = scene.add(Object{Sphere{}, paint});
  const Id<PointLight> lamp = scene.add(PointLight{.position = {0, 4, 0}});
  const Id<VoxelGrid> grid = scene.add(VoxelGrid{});
  scene.add(Object{grid});
  renderer.render(scene, settings);

  scene.edit(ball).transform = Transform::translate({0, 0, 1});
  scene.edit(paint).color = {0.1f, 0.8f, 0.1f};
  scene.edit(grid).set({2, 0, 0}, Voxel::color(255, 200, 0));
  scene.remove(lamp);
  const Frame frame = renderer.render(scene, settings);
  EXPECT_LT(length(frame.image.at(2, 2) - Color{0.1f, 0.8f, 0.1f}), 0.1);
}

}  // namespace
}  // namespace voxlume::testing
