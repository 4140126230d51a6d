/// Shapes, the voxeliser, and the files that scenes are saved as.
#include <fmt/core.h>

#include <random>
#include <set>

#include <voxlume/convert.hpp>
#include <voxlume/files.hpp>
#include <voxlume/palette.hpp>
#include <voxlume/shapes.hpp>

#include "base/file.hpp"
#include "base/parallel.hpp"
#include "scene/chunk_cells.hpp"
#include "scene/srgb.hpp"
#include "support/files.hpp"

namespace voxlume {
namespace {

using std::numbers::pi;
using ::testing::ElementsAre;
using testing::fails_with;
using ::testing::HasSubstr;

constexpr Voxel red = Voxel::color(255, 0, 0), green = Voxel::color(0, 255, 0),
                blue = Voxel::color(0, 0, 255);

const VoxelGrid& grid_of(const Scene& scene) { return scene.all<VoxelGrid>().front(); }

const Material& material_at(const Scene& scene, Int3 cell) {
  return scene.get(grid_of(scene).block_types.at(grid_of(scene).get(cell).bits - 1).material);
}

Voxel shown_at(const Scene& scene, Int3 cell) {
  const Voxel voxel = grid_of(scene).get(cell);
  return !voxel || is_color(voxel) ? voxel : voxel_of(material_at(scene, cell).color);
}

template <class Visit>
void each_voxel(const VoxelGrid& grid, const Visit& visit) {
  for (const auto& entry : grid.chunks())
    each_voxel(*entry.second,
               [&](Int3 cell, Voxel voxel) { visit(chunk_at(entry.first) * 32 + cell, voxel); });
}

void expect_same_voxels(const Scene& actual, const Scene& expected) {
  ASSERT_EQ(grid_of(actual).count(), grid_of(expected).count());
  int wrong = 0;
  each_voxel(grid_of(expected),
             [&](Int3 cell, Voxel) { wrong += shown_at(actual, cell) != shown_at(expected, cell); });
  EXPECT_EQ(wrong, 0);
}

Scene scene_of(VoxelGrid grid, Scene scene = {}) {
  scene.add(Object{scene.add(std::move(grid))});
  return scene;
}

class Art : public ::testing::Test {
 protected:
  Scene through(const Scene& scene, const char* name) {
    warnings = save_scene(scene, scratch / name);
    return load_scene(scratch / name);
  }
  Scene load_shapes(std::string_view members) {
    return load_scene(scratch.write(
        "a.json", fmt::format(R"({{"version": 1, "objects": [{{"type": "voxels", {}}}]}})", members)));
  }
  int below(int limit) { return static_cast<int>(random() % limit); }
  Int3 any_cell(int side) { return {below(side) - side / 2, below(side) - side / 2, below(side) - side / 2}; }

  testing::Scratch scratch;
  std::vector<std::string> warnings;
  std::mt19937 random{1};
};

TEST_F(Art, ShapesHaveTheVolumesOfTheirSolids) {
  const std::vector<std::pair<VoxelShape, double>> solids{
      {shapes::sphere({1, 2, 3}, 2), 32 * pi / 3},
      {shapes::box({0, 0, 0}, {4, 1, 2}), 8},
      {shapes::cylinder({}, 1, 2), 2 * pi},
      {shapes::cone({}, 1, 2), 2 * pi / 3},
      {shapes::pyramid({}, 2, 1.7), 4 * 1.7 / 3},
      {shapes::height_field({}, {1, 1, 1}, [](double x, double z) { return x * z; }), 0.25},
      {Transform::rotate({1, 2, 3}, 40) * Transform::scale({-1, 2, 1}) * shapes::cone({}, 1, 1), 2 * pi / 3}};
  for (const auto& [shape, volume] : solids) {
    Canvas canvas;
    canvas.paint(shape);
    EXPECT_NEAR(canvas.grid(72).count() * canvas.transform(72).determinant() / volume, 1, 0.01) << volume;
  }
}

TEST_F(Art, StrokesAgreeWithAskingEachShapeInOrder) {
  Canvas canvas({{-20, -20, -20}, {20, 20, 20}});
  std::vector<std::pair<VoxelShape, Brush>> strokes;
  for (int i = 0; i < 9; ++i) {
    const Double3 center(any_cell(30));
    const auto striped = [=](Double3 p) {
      return p.x + p.y > i - 20 ? std::optional(Voxel::color(i, 0, 0)) : std::nullopt;
    };
    strokes.emplace_back(
        i % 2 == 0 ? shapes::sphere(center, 17.3, striped) : shapes::pyramid(center, 30.1, 20, striped),
        static_cast<Brush>(i % 3));
    canvas.apply(strokes.back().first, strokes.back().second);
  }
  const VoxelGrid grid = canvas.grid(40);
  EXPECT_GT(grid.count(), 5000);
  for (int i = 0; i < 4000; ++i) {
    const Int3 cell = any_cell(40);
    Voxel expected;
    for (const auto& [shape, brush] : strokes) {
      const Voxel voxel = shape.at(Double3(cell) + Double3{0.5, 0.5, 0.5});
      if (voxel && (brush == Brush::paint || expected)) expected = brush == Brush::carve ? Voxel{} : voxel;
    }
    ASSERT_EQ(grid.get(cell + Int3{20, 20, 20}), expected);
  }
}

TEST_F(Art, ThePageOfArtHasThisExample) {
  Canvas canvas;
  canvas.paint(shapes::box({-1, -1, -1}, {1, 1, 1}, Voxel::color(230, 90, 60)));
  canvas.carve(shapes::sphere({0, 0, 0}, 1.3));
  canvas.tint([](Double3 p) { return p.y > 0.8 ? Voxel::color(250, 220, 120) : Voxel{}; });
  Scene scene;
  canvas.add_to(scene, 64);

  EXPECT_EQ(scene.summary().bounds.upper, (Double3{1, 1, 1}));
  EXPECT_EQ(grid_of(scene).get({0, 63, 0}), Voxel::color(250, 220, 120));
  EXPECT_FALSE(grid_of(scene).get({32, 63, 32}));
}

TEST_F(Art, AGridIsPaintedInPlace) {
  VoxelGrid grid;
  paint(grid, shapes::box({-40, -40, -40}, {40, 0, 40}, red));
  paint(grid, [](Double3 p) { return p.x > 0; }, Brush::carve);
  EXPECT_EQ(grid.count(), 40 * 40 * 80);
  EXPECT_THAT([&] { paint(grid, red); }, fails_with("at most"));
}

TEST_F(Art, TheSceneFilePaintsAsCodeDoes) {
  Canvas canvas;
  canvas.paint(shapes::box({-2, -0.5, -2}, {2, 0.5, 2}, red));
  canvas.paint(shapes::cone({1, 0, 0}, 1, 3, green));
  canvas.carve(shapes::sphere({}, 0.9));
  canvas.tint(shapes::cylinder({0, -1, 0}, 1.5, 2, blue));
  expect_same_voxels(load_shapes(R"("resolution": 32, "shapes": [
      {"type": "box", "size": [4, 1, 4], "color": "#ff0000"},
      {"type": "cone", "height": 3, "translate": [1, 0, 0], "material": {"color": [0, 1, 0]}},
      {"type": "sphere", "radius": 0.9, "brush": "carve"},
      {"type": "cylinder", "radius": 1.5, "height": 2, "translate": [0, -1, 0], "brush": "tint", "color": [0, 0, 1]}])"),
                     scene_of(canvas.grid(32)));
  const Scene ramp =
      load_shapes(R"("resolution": 8, "shapes": [{"type": "height_field", "heights": [[0.01, 1.01]]}])");
  EXPECT_EQ(ramp.summary().voxels, 8 * 36);
}

TEST_F(Art, MistakesAmongShapesAreNamed) {
  for (const auto& [members, message] : std::vector<std::pair<std::string, std::string>>{
           {R"("shapes": [{"type": "cube"}])", "shapes[0].type: unknown shape"},
           {R"("shapes": [{"type": "box", "radius": 1}])", "shapes[0].radius: unknown key"},
           {R"("shapes": [{"type": "height_field", "heights": [[1], [1, 2]]}])", "heights[1]"},
           {R"("shapes": [], "resolution": 0.5)", "resolution: expected a whole number"},
           {R"("shapes": [{"type": "box"}], "resolution": 4000)", "lower the resolution"}})
    EXPECT_THAT(([this, text = members] { load_shapes(text); }), fails_with(message));
}

TEST_F(Art, APaletteKeepsFewColoursAndPartsGroups) {
  std::vector<Swatch> swatches(512);
  for (int i = 0; i < 512; ++i) swatches[i] = {{static_cast<std::uint8_t>(i / 2)}, 1, i % 2u};
  for (const int most : {512, 64}) {
    const Palette palette = quantize(swatches, most);
    for (int i = 0; i < 512; ++i) {
      ASSERT_EQ(palette.entries[palette.indices[i]].group, swatches[i].group);
      ASSERT_NEAR(palette.entries[palette.indices[i]].color.r, swatches[i].color.r, 256.0 / most);
    }
  }
}

TEST_F(Art, ABoxBecomesItsShellOrItsSolid) {
  Scene scene;
  const Transform place = Transform::translate({1e5, 0, 7}) * Transform::scale({-0.4, 0.3, 0.1});
  scene.add(Object{scene.add(box_mesh()), scene.add(Material{.color = {1, 0, 0}}), place});
  const Scene shell = voxelize(scene, {.resolution = 40});
  EXPECT_EQ(shell.summary().voxels, 40 * 30 * 10 - 38 * 28 * 8);
  EXPECT_LT(length(shell.summary().bounds.lower - scene.summary().bounds.lower), 1e-9);
  const Scene solid = voxelize(scene, {.resolution = 40, .solid = true});
  EXPECT_EQ(solid.summary().voxels, 40 * 30 * 10);
  EXPECT_EQ(shown_at(solid, {20, 15, 5}), red);
}

TEST_F(Art, AMeshOfASphereTakesTheCellsThatItPassesThrough) {
  Scene scene;
  scene.add(Object{scene.add(sphere_mesh())});
  const Scene shell = voxelize(scene, {.resolution = 40});
  // A surface of every slope crosses one and a half cells for each unit of its area.
  EXPECT_NEAR(shell.summary().voxels / (4 * pi * 20 * 20), 1.5, 0.04);
  each_voxel(grid_of(shell), [](Int3 cell, Voxel) {
    ASSERT_NEAR(length(Double3(cell) - Double3{19.5, 19.5, 19.5}), 20, 0.9);
  });
  EXPECT_NEAR(voxelize(scene, {.resolution = 40, .solid = true}).summary().voxels,
              4 * pi / 3 * 8000 + shell.summary().voxels / 2.0, 400);
}

TEST_F(Art, FillingAgreesWithAFlood) {
  constexpr int side = 14;
  VoxelGrid grid;
  std::set<std::tuple<int, int, int>> open;
  each_cell({-side, 0, 26}, {0, side, 26 + side}, [&](Int3 cell) {
    if (below(100) < 66) return;
    open.insert(key_at(cell + Int3{5, 0, 0}));
  });
  const Int3 lower{5 - side, 0, 26}, upper = lower + Int3{side, side, side};
  grid.fill(lower, upper, [&](Int3 cell) { return open.contains(key_at(cell)) ? Voxel{} : red; });
  int reached = 0;
  const std::function<void(Int3)> flood = [&](Int3 cell) {
    if (open.erase(key_at(cell)) == 0) return;
    ++reached;
    for (const Int3 step : {Int3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) flood(cell + step), flood(cell - step);
  };
  each_cell(lower, upper, [&](Int3 cell) {
    if (max_component(max(lower - cell, cell - upper + Int3{1, 1, 1})) == 0) flood(cell);
  });
  EXPECT_GT(open.size(), 50);
  EXPECT_EQ(voxelize(scene_of(grid), {.solid = true}).summary().voxels, side * side * side - reached);
}

TEST_F(Art, VoxelsTakeTheMeanOfTexturesAndLeaveOutCutOuts) {
  Bitmap picture(64, 64);
  each_cell({}, {64, 64, 1}, [&](Int3 p) {
    const std::uint8_t level = (p.x + p.y) % 2 * 255;
    picture.at(p.x, p.y) = p.x < 32 ? (p.y < 32 ? Rgba8{255, 0, 0} : Rgba8{level, level, level})
                                    : (p.y < 32 ? Rgba8{0, 255, 255} : Rgba8{0, 0, 0, 0});
  });
  Scene scene;
  Mesh mesh = rectangle_mesh();
  mesh.colors.assign(4, {1, 1, 0});
  scene.add(Object{scene.add(mesh),
                   scene.add(Material{.color = {1, 1, 1}, .color_texture = {scene.add(picture)}})});
  const Scene voxels = voxelize(scene, {.resolution = 8});
  EXPECT_EQ(voxels.summary().voxels, 48);
  EXPECT_EQ(shown_at(voxels, {1, 0, 1}), red);
  EXPECT_EQ(shown_at(voxels, {6, 0, 1}), green);
  float sum = 0;
  each_cell({0, 0, 4}, {4, 1, 8}, [&](Int3 cell) { sum += linear_of(color_of(shown_at(voxels, cell))).x; });
  EXPECT_NEAR(sum / 16, 0.5, 0.06);
}

TEST_F(Art, LampsMetalAndGlassKeepTheirKindOnAnyNumberOfThreads) {
  Scene scene;
  double x = 0;
  for (const Material& material :
       {Material{.emission = {8, 0, 8}}, material_preset("gold"), material_preset("glass")})
    scene.add(Object{scene.add(box_mesh()), scene.add(material), Transform::translate({x++, 0, 0})});
  const Scene voxels = voxelize(scene, {.resolution = 48});
  for (const Scene& result : {voxels, through(voxels, "a.vox")}) {
    const Int3 corner(grid_of(result).bounds().lower);
    EXPECT_LT(length(material_at(result, corner).emission - Color{8, 0, 8}), 1e-3);
    EXPECT_EQ(material_at(result, corner + Int3{24, 0, 0}).metallic, 1);
    EXPECT_EQ(material_at(result, corner + Int3{40, 0, 0}).transmission, 1);
  }
  for (const int threads : {1, 3})
    with_threads(threads, [&] { save_scene(scene, scratch / fmt::format("{}.vox", threads)); });
  EXPECT_EQ(read_file(scratch / "1.vox"), read_file(scratch / "3.vox"));
}

TEST_F(Art, GridsAreJoinedCellForCellOrResampled) {
  VoxelGrid bar;
  bar.fill({}, {40, 2, 1}, [](Int3 cell) { return cell.x < 20 ? red : blue; });
  Scene scene = scene_of(bar);
  scene.add(Object{
      scene.id_at<VoxelGrid>(0), {}, Transform::translate({0, 5, 0}) * Transform::rotate({0, 1, 0}, 90)});
  const Scene joined = through(scene, "a.vox");
  EXPECT_EQ(joined.summary().voxels, 160);
  EXPECT_EQ(shown_at(joined, {0, 6, -40}), blue);
  EXPECT_EQ(voxelize(scene_of(bar), {.resolution = 120}).summary().voxels, 80 * 27);
  EXPECT_EQ(voxelize(scene_of(bar), {.resolution = 4}).summary().voxels, 4);
}

TEST_F(Art, TooManyVoxelsAreRefusedAndNothingIsWritten) {
  Scene scene;
  EXPECT_THAT([&] { save_scene(scene, scratch / "a.vox"); }, fails_with("a.vox: there are no voxels"));
  scene.add(Object{Sphere{}});
  EXPECT_THAT([&] { voxelize(scene, {.resolution = 4096}); }, fails_with("lower resolution"));
  EXPECT_THAT([&] { save_scene(scene, scratch / "a.obj"); }, fails_with(".vox or .json"));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.folder()));
}

TEST_F(Art, SavedVoxelsReadBackTheSame) {
  for (const int side : {1, 7, 256, 257, 600}) {
    std::vector<PlacedVoxel> voxels{{{-side / 2, 0, 0}, red}, {{side - 1 - side / 2, 0, 0}, red}};
    for (int i = 0; i < 250; ++i) voxels.push_back({any_cell(side), Voxel::color(i, below(256), 0)});
    VoxelGrid grid;
    grid.set(voxels);
    const Scene scene = scene_of(grid);
    for (const char* name : {"a.json", "a.VOX"}) {
      expect_same_voxels(through(scene, name), scene);
      EXPECT_THAT(warnings, ElementsAre());
    }
    const std::string bytes = read_file(scratch / "a.VOX");
    EXPECT_EQ(bytes.find("SIZE") == bytes.rfind("SIZE"), side <= 256);
  }
}

TEST_F(Art, ManyColoursAndMaterialsAreReducedToNearOnes) {
  Scene scene;
  VoxelGrid grid;
  for (int i = 0; i < 300; ++i)
    grid.block_types.push_back({scene.add(Material{.roughness = i / 300.0f, .metallic = 1})});
  grid.fill({}, {64, 64, 1}, [](Int3 cell) { return Voxel::color(4 * cell.x, 4 * cell.y, 9); });
  grid.fill({0, 0, 1}, {300, 1, 2}, [](Int3 cell) { return Voxel::block(cell.x); });
  const Scene read = through(scene_of(grid, scene), "a.vox");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("4396 colours")));
  ASSERT_EQ(read.summary().voxels, 4396);
  each_voxel(grid, [&](Int3 cell, Voxel voxel) {
    ASSERT_EQ(material_at(read, cell).metallic, cell.z);
    if (cell.z == 1)
      ASSERT_NEAR(material_at(read, cell).roughness, cell.x / 300.0, 0.02);
    else
      ASSERT_NEAR(color_of(shown_at(read, cell)).g, color_of(voxel).g, 16);
  });
}

TEST_F(Art, AVoxFileKeepsTheCamera) {
  Scene scene;
  scene.add(Object{scene.add(box_mesh()), {}, Transform::scale({8, 8, 8})});
  scene.settings.camera = {.eye = Double3{10, 6, -20}, .target = Double3{1, 0, 0}, .up = {0.3, 1, 0}};
  const Camera read = through(voxelize(scene, {.resolution = 16}), "a.vox").cameras.at(0).camera;
  EXPECT_LT(length(*read.eye - Double3{20, 20, -40}), 1e-5);
  EXPECT_LT(length(*read.target - Double3{2, 8, 0}), 1e-5);
  const Double3 back = *read.eye - *read.target;
  EXPECT_LT(length(normalize(cross(read.up, back)) - normalize(cross(scene.settings.camera.up, back))), 1e-5);
}

TEST_F(Art, ASceneFileHoldsAllOfAScene) {
  Scene scene;
  Bitmap picture(3, 2, {1, 2, 3, 4});
  picture.at(2, 1) = {250, 0, 7};
  const Texture texture{scene.add(picture), Wrap::mirror, Wrap::clamp, true, {1, 2}, {3, 4}, {5, 6}};
  Material first = material_preset("gold");
  first.name = "a \"name\"";
  first.color_texture = first.textures["coat"] = texture;
  const Id<Material> id = scene.add(first);
  scene.add(Material{.name = first.name, .abbe = 31.7f});
  const Id<Material> blend = scene.add(Material{.name = "blend", .layers = {{id, 0.25f, texture}, {id}}});
  scene.add(Object{scene.add(sphere_mesh()), blend, Transform::rotate({1, 2, 3}, 10)});
  scene.add(Object{Sphere{0.1}, id, Transform::translate({29e6 + 0.1, 0, 0}), false});
  scene.add(PointLight{.position = {1, 2, 3}, .direction = Double3{0, 1, 0}, .inner_degrees = 5});
  scene.add(DirectionalLight{.irradiance = {0.1f, 2, 3}});
  scene.settings.sun.hour = 7.3f;
  scene.settings.environment.map = std::make_shared<Image>(2, 1, Color{0.1f, 1e4f, 0});
  scene.cameras = {{"near", {.eye = Double3{1, 1, 1}, .target = Double3{}, .lens = {.f_number = 2.8f}}}};

  const Scene read = through(scene, "a.json");
  EXPECT_TRUE(std::ranges::equal(read.all<Material>(), scene.all<Material>()));
  EXPECT_TRUE(std::ranges::equal(read.all<Object>(), scene.all<Object>()));
  EXPECT_TRUE(std::ranges::equal(read.all<PointLight>(), scene.all<PointLight>()));
  EXPECT_TRUE(std::ranges::equal(read.all<DirectionalLight>(), scene.all<DirectionalLight>()));
  EXPECT_TRUE(read.all<Bitmap>()[0].pixels == picture.pixels);
  const Mesh &mesh = read.all<Mesh>()[0], &original = scene.all<Mesh>()[0];
  EXPECT_TRUE(mesh.positions == original.positions && mesh.triangles == original.triangles &&
              mesh.uvs == original.uvs);
  EXPECT_TRUE(read.settings.sun == scene.settings.sun &&
              read.cameras.at(0).camera == scene.cameras[0].camera);
  EXPECT_TRUE(read.settings.environment.map->pixels == scene.settings.environment.map->pixels);
}

TEST_F(Art, DamagedDataIsRefused) {
  for (const auto& [entry, message] :
       std::vector<std::pair<std::string, std::string>>{{R"("chunks": "AQAAAAAA")", "damaged"},
                                                        {R"("chunks": [0, 0, 0, 9])", "cut short"},
                                                        {R"("chunks": [0, 0, 0, 1, 5])", "do not fill"}}) {
    const auto path = scratch.write(
        "a.json",
        fmt::format(
            R"({{"version": 1, "objects": [{{"type": "grid", "data": "g"}}], "data": {{"g": {{{}}}}}}})",
            entry));
    EXPECT_THAT([&] { load_scene(path); }, fails_with(message));
  }
}

TEST_F(Art, RealVoxFilesKeepTheirVoxelsAndMaterials) {
  VOXLUME_NEEDS_CORPUS();
  for (const char* name : {"bevy_cloud", "dotvox_axes", "dotvox_metal-material", "godot_vox-icon"}) {
    const Scene scene = load_scene(testing::corpus() / "vox" / (name + std::string(".vox"))),
                read = through(scene, "a.vox");
    expect_same_voxels(read, scene);
    for (const Material& material : scene.all<Material>()) {
      const auto same = std::ranges::find(read.all<Material>(), material.name, &Material::name);
      if (same == read.all<Material>().end()) continue;  // Other voxels cover all of its own.
      EXPECT_LT(length(same->emission - material.emission) +
                    length(same->scattering_color - material.scattering_color),
                1e-3);
      EXPECT_NEAR(same->scattering + same->transmission + same->metallic,
                  material.scattering + material.transmission + material.metallic, 1e-5);
    }
  }
}

}  // namespace
}  // namespace voxlume
