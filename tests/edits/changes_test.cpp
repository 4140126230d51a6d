/// Handles, and what an update tells, keeps and costs.
#include <gmock/gmock.h>

#include <voxlume/voxlume.hpp>

#include "accel/cluster_tree.hpp"
#include "device/targets.hpp"
#include "editor.hpp"
#include "render/ray_query.hpp"
#include "support/targets.hpp"

namespace voxlume::testing {
namespace {

using render::DeviceScene;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Handles, OneThatIsStaleIsAnErrorThoughItsPlaceIsTakenAgain) {
  Scene scene;
  const Id<PointLight> old = scene.add(PointLight{});
  scene.remove(old);
  EXPECT_FALSE(scene.id_at<PointLight>(0));
  const Id<PointLight> successor = scene.add(PointLight{.position = {1, 2, 3}});
  EXPECT_EQ(successor.index, old.index);
  EXPECT_TRUE(scene.contains(successor) && !scene.contains(old));
  EXPECT_THAT([&] { std::ignore = scene.get(old); }, ThrowsMessage<Error>(HasSubstr("stale")));
  EXPECT_THROW(scene.edit(old), Error);
  EXPECT_THROW(scene.remove(old), Error);
  EXPECT_EQ(scene.get(successor).position.y, 2);
}

TEST(Handles, ImportKeepsGenerationsAndLeavesOutWhatWasRemoved) {
  Scene model, scene;
  scene.add(Material{});
  model.remove(model.add(Material{}));
  model.add(Object{Sphere{}, model.add(Material{.roughness = 0.75f})});
  model.remove(model.add(Object{Sphere{}}));
  const std::vector<Object> objects = scene.import(model);
  ASSERT_EQ(objects.size(), 1);
  EXPECT_EQ(scene.get(objects[0].material).roughness, 0.75f);
}

TEST(Journal, TellsWhatChangedOnlyToThoseWhoSawThisScenesPast) {
  Scene scene;
  const Id<Object> first = scene.add(Object{Sphere{}}), second = scene.add(Object{Sphere{}});
  const std::uint64_t shared = scene.revision();
  Scene copy = scene;
  copy.edit(first);
  for (int i = 0; i < 3; ++i) scene.edit(second);
  EXPECT_THAT(scene.changes_since(shared).value().of<Object>(), ElementsAre(1));
  EXPECT_THAT(copy.changes_since(shared).value().of<Object>(), ElementsAre(0));
  EXPECT_FALSE(scene.changes_since(copy.revision()));
  EXPECT_FALSE(scene.changes_since(Scene().revision()));
  for (int i = 0; i < 20'000; ++i) scene.edit(second);
  EXPECT_FALSE(scene.changes_since(shared));
}

/// A floor with a box, a ball, a lamp and some voxels on it, of which one glows.
class Update : public ::testing::Test {
 protected:
  DeviceScene::Changes update() { return built.update(scene, UpAxis::y, false); }

  VoxelGrid some_voxels() {
    VoxelGrid made;
    made.block_types = {{glow}};
    made.fill({}, {8, 1, 8}, [](Int3) { return Voxel::color(9, 9, 9); });
    made.set({0, 1, 0}, Voxel::block(0));
    return made;
  }

  /// Where the top of what is at this place was, by the motion of the source that a ray finds there.
  Double3 earlier(double x, double z) {
    render::RayQuery rays;
    rays.add(Float3(Double3{x, 20, z}), {0, -1, 0});
    rays.run(built, layout::Query::closest, false);
    const layout::Scene& view = built.view();
    const layout::Motion& motion = rays.source[0] >= 0
                                       ? view.instance_motions[rays.source[0]]
                                       : view.grid_motions[layout::hit_first_grid - rays.source[0]];
    return render::from_layout(motion.to_previous).point({x, 20 - rays.t[0], z});
  }

  Scene scene;
  Id<Material> paint = scene.add(Material{}), glow = scene.add(Material{.emission = {1, 1, 1}});
  Id<Mesh> cube = scene.add(box_mesh());
  Id<VoxelGrid> grid = scene.add(some_voxels());
  Id<Object> floor = scene.add(Object{
                 scene.add(sheet(40)), {}, Transform::translate({0, -3, 0}) * Transform::scale({20, 1, 20})}),
             box = scene.add(Object{cube, paint, Transform::translate({-5, 0, 0})}),
             ball = scene.add(Object{Sphere{}, paint, Transform::translate({-10, 0, 0})}),
             lamp = scene.add(Object{cube, glow, Transform::translate({-15, 0, 0})}),
             blocks = scene.add(Object{grid});
  Id<PointLight> light = scene.add(PointLight{.position = {0, 9, 0}});
  std::unique_ptr<device::Device> device = device::cpu_targets().back().open();
  DeviceScene built{scene, UpAxis::y, *device};
};

TEST_F(Update, AnEditThatLeavesAValueAsItWasIsNoChange) {
  scene.edit(box), scene.edit(glow), scene.edit(light);
  scene.edit(grid).set({0, 1, 0}, Voxel::block(0));
  EXPECT_FALSE(update().any);
}

TEST_F(Update, LightsHaveChangedOnlyIfEmissionHas) {
  const auto relights = [&](const auto& /*edit*/) {
    const DeviceScene::Changes changes = update();
    EXPECT_TRUE(changes.any && !changes.rebuilt);
    return changes.lights;
  };
  const auto set = [&](Int3 cell, Voxel voxel) { return scene.edit(grid).set(cell, voxel), 0; };
  EXPECT_FALSE(relights(scene.edit(box).transform.origin.y = 1));
  EXPECT_FALSE(relights(scene.edit(paint).color = {1, 0, 0}));
  EXPECT_FALSE(relights(scene.edit(glow).roughness = 1));
  EXPECT_FALSE(relights(set({5, 1, 5}, Voxel::color(1, 1, 1))));
  EXPECT_FALSE(relights(scene.add(Material{.emission = {1, 1, 1}})));
  EXPECT_TRUE(relights(set({0, 2, 0}, Voxel::color(1, 1, 1))));
  EXPECT_TRUE(relights(scene.edit(glow).emission = {2, 1, 1}));
  EXPECT_TRUE(relights(scene.edit(lamp).transform.origin.y = 1));
  EXPECT_TRUE(relights(scene.edit(lamp).visible = false));
  EXPECT_TRUE(relights(scene.edit(light).intensity = {3, 3, 3}));
  EXPECT_TRUE(relights(scene.add(DirectionalLight{})));
  // What is unlit shines, and is not among the lamps.
  EXPECT_TRUE(relights(scene.edit(glow) = {.unlit = true}));
  EXPECT_TRUE(relights(set({3, 1, 3}, Voxel::block(0))));
  EXPECT_TRUE(relights(scene.edit(glow).color = {1, 0, 0}));
}

TEST_F(Update, GlassIsInUseWhileAnObjectShowsIt) {
  const auto use = [&](const auto& /*edit*/) {
    update();
    return std::tuple{built.glass().any, built.glass().solid, built.glass().murky};
  };
  EXPECT_EQ(use(scene.edit(paint) = {.transmission = 1, .thin = true}), std::tuple(true, false, false));
  EXPECT_EQ(use(scene.edit(paint).thin = false), std::tuple(true, true, false));
  EXPECT_EQ(use(scene.edit(paint).scattering = 1), std::tuple(true, true, true));
  EXPECT_EQ(use(scene.edit(box).visible = false), std::tuple(true, true, true));
  EXPECT_EQ(use(scene.edit(ball).material = glow), std::tuple(false, false, false));
  EXPECT_EQ(use(scene.edit(box).visible = true), std::tuple(true, true, true));
  EXPECT_EQ(use(scene.edit(paint) = {}), std::tuple(false, false, false));
}

TEST_F(Update, GlassKnowsWhenALampIsInsideIt) {
  const auto is_around = [&](const auto& /*edit*/) {
    update();
    return built.materials().has(built.materials().index_of(paint), layout::material_around_lamp);
  };
  EXPECT_FALSE(is_around(scene.edit(paint).transmission = 1));
  EXPECT_TRUE(is_around(scene.edit(light).position = {-10, 0, 0}));
  EXPECT_TRUE(is_around(scene.edit(paint).roughness = 0.25f));
  EXPECT_FALSE(is_around(scene.edit(ball).transform.origin.x = -12));
  EXPECT_TRUE(is_around(scene.edit(ball).transform.origin.x = -15));
  EXPECT_TRUE(is_around(scene.edit(light).position = {-5, 0, 0}));
  EXPECT_TRUE(is_around(scene.edit(glow).emission = {}));
  EXPECT_FALSE(is_around(scene.edit(light).visible = false));
  EXPECT_THAT(built.tables().glass.solids_around({-15, 0.5, 0}), ElementsAre(ball.index));
}

TEST_F(Update, MaterialsKnowWhetherAnyIsLayeredOrAMirror) {
  const auto kinds = [&](const auto& /*edit*/) {
    update();
    return std::pair{built.materials().any_layered(), built.materials().any_mirror()};
  };
  EXPECT_EQ(kinds(scene.edit(paint) = {.roughness = 0.5f, .metallic = 1}), std::pair(true, false));
  EXPECT_EQ(kinds(scene.edit(paint).roughness = 0), std::pair(true, true));
  EXPECT_EQ(kinds(scene.edit(paint) = {}), std::pair(false, false));
}

TEST_F(Update, PlacesAreAroundWhatCameWentOrMoved) {
  using Box = std::pair<Double3, Double3>;
  const auto places = [&] {
    const DeviceScene::Changes changes = update();
    EXPECT_FALSE(changes.everywhere);
    std::vector<Box> boxes;
    boxes.reserve(changes.places.size());
    for (const Bounds& place : changes.places) boxes.emplace_back(place.lower, place.upper);
    return boxes;
  };
  scene.add(Object{grid, {}, Transform::translate({0, 0, 100})});
  EXPECT_THAT(places(), ElementsAre(Box{{0, 0, 100}, {8, 2, 108}}));
  scene.edit(grid).set({5, 0, 6}, {});
  EXPECT_THAT(places(), ElementsAre(Box{{5, 0, 6}, {6, 1, 7}}, Box{{5, 0, 106}, {6, 1, 107}}));
  scene.edit(ball).transform.origin.y = 5;
  EXPECT_THAT(places(), ElementsAre(Box{{-11, -1, -1}, {-9, 1, 1}}, Box{{-11, 4, -1}, {-9, 6, 1}}));
  scene.remove(ball);
  EXPECT_THAT(places(), ElementsAre(Box{{-11, 4, -1}, {-9, 6, 1}}));
  for (int i = 0; i < 3000; ++i) scene.add(Object{Sphere{}, paint, Transform::translate({i * 1.0, 0, 0})});
  const std::vector<Box> many = places();
  EXPECT_LE(many.size(), DeviceScene::Changes::most_places);
  EXPECT_TRUE(many.front().first.x == -1 && many.back().second.x == 3000);
  scene.edit(paint).color = {1, 0, 0};
  EXPECT_TRUE(update().everywhere);
}

TEST_F(Update, MotionsTakePointsToWhereTheyWereAndThenCease) {
  for (const Id<Object> id : {box, ball, blocks}) scene.edit(id).transform.origin.z = 2;
  built.catch_up(scene, UpAxis::y, false);
  scene.edit(box).transform = scene.get(box).transform * Transform::rotate({0, 1, 0}, 180);
  EXPECT_TRUE(update().any && built.view().has_motion);
  EXPECT_LT(length(earlier(-4.75, 2) - Double3{-5.25, 0.5, 0}), 1e-4);
  EXPECT_LT(length(earlier(-10, 2) - Double3{-10, 1, 0}), 1e-4);
  EXPECT_LT(length(earlier(4.5, 6.5) - Double3{4.5, 1, 4.5}), 1e-4);
  EXPECT_LT(length(earlier(-15, 0) - Double3{-15, 0.5, 0}), 1e-4);

  scene.edit(ball).transform.origin.y = 1;
  update();
  EXPECT_LT(length(earlier(-10, 2) - Double3{-10, 1, 2}), 1e-4);
  EXPECT_LT(length(earlier(-4.75, 2) - Double3{-4.75, 0.5, 2}), 1e-4);
  EXPECT_FALSE(update().any || built.view().has_motion);
}

TEST_F(Update, WhatHoldsSomethingRemovedIsAnErrorUntilItLetsGo) {
  scene.remove(cube);
  EXPECT_THAT([&] { update(); },
              ThrowsMessage<Error>(HasSubstr("object 1: it uses mesh 0, which was removed")));
  scene.remove(box);
  scene.remove(lamp);
  scene.remove(glow);
  EXPECT_THAT([&] { update(); }, ThrowsMessage<Error>(HasSubstr("voxel grid 0: it uses material 1")));
  scene.edit(grid).block_types.clear();
  EXPECT_THAT([&] { update(); }, ThrowsMessage<Error>(HasSubstr("no block type 0")));
  scene.edit(grid).set({0, 1, 0}, {});
  EXPECT_FALSE(update().rebuilt);
  EXPECT_EQ(built.lamps().count(), 1);
}

TEST_F(Update, RenderSpaceStaysUntilEverythingHasGoneFarAway) {
  scene.edit(ball).transform.origin.x = 1e6;
  EXPECT_FALSE(update().rebuilt);
  EXPECT_EQ(built.to_render(), Transform{});
  for (const Id<Object> id : {floor, box, lamp, blocks}) scene.remove(id);
  EXPECT_TRUE(update().rebuilt);
  EXPECT_LT(length(built.bounds().center()), 1e-6);
}

TEST_F(Update, EditsLeaveTheWorldsTreeAndTheTexelsWhereTheyAre) {
  const Texture texture{scene.add(Bitmap(64, 64))};
  scene.edit(paint).color_texture = texture;
  update();
  const std::size_t triangles = built.geometry().world.triangles.end,
                    texels = built.materials().textures.texels.size();
  scene.remove(box);
  scene.edit(lamp).transform.origin.y = 2;
  scene.edit(paint).roughness = 1;
  update();
  EXPECT_EQ(triangles, 3200 + 24);
  EXPECT_EQ(built.geometry().world.triangles.end, triangles);
  EXPECT_EQ(built.materials().textures.texels.size(), texels);
}

TEST_F(Update, MemoryIsFlatOverTenThousandFrames) {
  const Mesh patch = sheet(4);
  Id<Mesh> mesh = scene.add(patch);
  std::array<std::size_t, 2> most{};
  for (int frame = 0; frame < 10'000; ++frame) {
    scene.edit(ball).transform.origin.y = frame % 7;
    scene.edit(paint).roughness = static_cast<float>(frame % 2);
    scene.edit(light).position.x = frame % 3;
    if (frame % 32 == 0) scene.edit(grid).set({40, 0, 0}, frame % 64 == 0 ? Voxel::block(0) : Voxel{});
    if (frame % 4 == 0) {
      scene.remove(std::exchange(mesh, scene.add(patch)));
      scene.remove(box);
      box = scene.add(Object{mesh, paint});
    }
    ASSERT_FALSE(update().rebuilt);
    most[frame / 5000] =
        std::max(most[frame / 5000], built.tables().bytes() + built.lamps().bytes() + built.voxels().bytes());
  }
  EXPECT_LT(most[1], most[0] + most[0] / 20);
  EXPECT_LT(most[1], 4 << 20);
  EXPECT_LE(scene.all<Object>().size() + scene.all<Mesh>().size(), 9);
}

int depth_of(const accel::ClusterTree& tree, std::int32_t node = 0) {
  int depth = 0;
  for (const accel::Cluster& child : tree.children(node))
    depth = std::max(depth, child.link < 0 ? 0 : depth_of(tree, child.link));
  return depth + 1;
}

// Items come at one end of a strip and go at the other, as a world's lamps do, and others jump about in it.
TEST(ClusterTree, FindsItsItemsAndStaysShallowAndSmallAtAFewNodesForEachChange) {
  constexpr int count = 4096, steps = 2 * count;
  Editor editor(0);
  accel::ClusterTree tree;
  std::vector<Double3> places(count);
  const auto put = [&](int item, double x) {
    places[item] = Double3(Float3(editor.point(1) * Double3{1, 10, 200} + Double3{x / 10, 0, 0}));
    tree.put(item, {.center = Float3(places[item]), .radius = 0.5f, .power = 1});
  };
  for (int i = 0; i < count; ++i) put(i, i);
  tree.settle();
  const std::size_t first_nodes = tree.node_count();
  const int first_depth = depth_of(tree);
  std::size_t written = 0, most_written = 0;
  for (int step = 0; step < steps; ++step) {
    put(step % count, step + count);
    if (step % 4 == 0) {
      const auto offset = static_cast<int>(editor.uniform(1, count));
      put((step + offset) % count, step + offset);
    }
    const std::size_t now = tree.settle().size();
    written += now;
    most_written = std::max(most_written, now);
  }
  EXPECT_LT(written, 40 * steps);
  EXPECT_LT(most_written, first_nodes / 4);
  EXPECT_LT(tree.node_count(), first_nodes + first_nodes / 2);
  EXPECT_LE(depth_of(tree), first_depth + 4);
  for (int item = 0; item < count; ++item)
    ASSERT_TRUE(tree.any_in({places[item], places[item]}, [&](std::int32_t found) { return found == item; }));
  int held = 0;
  tree.any_in({{0, -1e3, -1e3}, {1e4, 1e3, 1e3}}, [&](std::int32_t) { return ++held < 0; });
  EXPECT_EQ(held, count);
}

/// The light on a white floor, straight under a camera that sees one point of it.
class LitFloor : public OnEachTarget {
 protected:
  LitFloor() {
    scene.add(Object{scene.add(rectangle_mesh()), scene.add(Material{.color = {1, 1, 1}}),
                     Transform::scale({9, 1, 9})});
  }

  double irradiance() {
    double sum = 0;
    for (const Color pixel : renderer.render(scene, settings).image.pixels) sum += pixel.x;
    return sum / 64 * std::numbers::pi;
  }

  Scene scene;
  Settings settings{.camera = {.eye = Double3{0, 0.1, 0.1}, .target = Double3{}, .fov_degrees = 1},
                    .film = {.width = 8, .height = 8},
                    .sampling = {.spp = 128, .bounces = 1, .denoise = Denoise::off},
                    .environment = {.radiance = Color{}},
                    .ground = {.mode = GroundMode::off}};
  Renderer renderer{target().passed_over.empty() ? target_options() : DeviceOptions{}};
};

// Paths alone would hardly ever find lamps as small as these.
TEST_P(LitFloor, AMovedEmitterIsStillSampled) {
  const Id<Material> glow =
      scene.add(Material{.color = {}, .emission = {1e4, 1e4, 1e4}, .emit_both_sides = false});
  const Id<Object> lamp = scene.add(Object{Sphere{0.01}, glow, Transform::translate({3, 1, 0})});
  irradiance();
  scene.edit(lamp).transform = Transform::translate({0, 2, 0});
  EXPECT_NEAR(irradiance(), std::numbers::pi / 4, 0.01);
  // Mirrored, so that it faces down.
  scene.edit(lamp) = {scene.add(rectangle_mesh()), glow,
                      Transform::translate({0, 2, 0}) * Transform::scale({0.01, -1, 0.01})};
  EXPECT_NEAR(irradiance(), 0.25, 0.005);
  // So near and large that paths find it as often as samples do.
  scene.edit(lamp) = {Sphere{0.8}, glow, Transform::translate({0, 1, 0})};
  EXPECT_NEAR(irradiance() / 1e4, std::numbers::pi * 0.64, 0.02);
}

TEST_P(LitFloor, AFewOfManyLampsChange) {
  Editor editor(0);
  const auto above = [&] { return editor.point(2) + Double3{0, 4, 0}; };
  for (int i = 0; i < 300; ++i) scene.add(PointLight{above()});
  irradiance();
  for (int step = 0; step < 4; ++step) {
    scene.edit(scene.id_at<PointLight>(7)) = {above(), {200, 200, 200}};
    if (step == 2) scene.remove(scene.id_at<PointLight>(0));
    if (step == 3) scene.add(PointLight{above(), {90, 90, 90}});
    double expected = 0;
    for (const PointLight& light : scene.all<PointLight>())
      expected +=
          light.visible ? light.intensity.x * light.position.y / std::pow(length(light.position), 3) : 0;
    EXPECT_NEAR(irradiance(), expected, 0.02 * expected);
  }
}

VOXLUME_TEST_ON_EACH_TARGET(LitFloor);

}  // namespace
}  // namespace voxlume::testing
