/// What a world looks like, and the land of the built-in one.
#include <voxlume/renderer.hpp>

#include "samples/world/terrain.hpp"
#include "samples/world/world.hpp"
#include "support/files.hpp"
#include "world/hillocks.hpp"

namespace voxlume::testing {
namespace {

using samples::Kind;
using samples::Terrain;
using samples::voxel_of;

Settings looking_from(Double3 eye, Mode mode) {
  return {.camera = {.eye = eye, .target = eye + Double3{-3, -4, -5}, .fov_degrees = 50},
          .film = {.width = 48, .height = 32},
          .sampling = {.mode = mode,
                       .spp = mode == Mode::direct ? 1
                              : mode == Mode::path ? 64
                                                   : 16,
                       .denoise = Denoise::off,
                       .mipmaps = Mipmaps::off},
          .sun = {.azimuth_degrees = 70},
          .ground = {.mode = GroundMode::off}};
}

/// The sum of the pixels' distances, as a share of the sum of their lengths. Sparks count as white.
double difference(const Image& a, const Image& b) {
  constexpr Color white{1, 1, 1};
  double apart = 0, all = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    apart += length(min(a.pixels[i], white) - min(b.pixels[i], white));
    all += length(min(a.pixels[i], white));
  }
  return apart / all;
}

class WorldPicture : public ::testing::TestWithParam<Mode> {
 protected:
  Renderer renderer{{.device = DeviceKind::cpu}};
};

// Far away, the borders between chunks also cross the island in other places, so a seam would differ.
TEST_P(WorldPicture, IsTheSame29MillionBlocksFromTheOrigin) {
  const auto picture = [&](Int3 origin, int seed) {
    Scene scene;
    World world(scene, hillocks(scene, origin, 20), {.distance = 32});
    Settings settings = looking_from(Double3(origin) + Double3{7.3, 10.1, 4.7}, GetParam());
    settings.sampling.seed = seed;
    world.settle(scene, *settings.camera.eye);
    return renderer.render(scene, settings).image;
  };
  const Image near = picture({}, 0);
  const double noise = difference(near, picture({}, 1));
  ASSERT_LT(noise, 0.2);
  EXPECT_LT(difference(near, picture({29'000'013, 0, -28'999'978}, 0)), 1.2 * noise + 0.002);
}

INSTANTIATE_TEST_SUITE_P(Modes, WorldPicture,
                         ::testing::Values(Mode::path, Mode::realtime, Mode::texel, Mode::direct));

TEST(WorldPictures, AfterPagingAndEditsAreThoseOfANewRenderer) {
  Scene scene;
  World world(scene, hillocks(scene), {.distance = 24});
  Renderer renderer({.device = DeviceKind::cpu});
  Double3 eye{0.3, 12.1, 0.7};
  for (int frame = 0; frame < 8; ++frame) {
    eye = eye + (frame == 4 ? Double3{29e6, 0, -29e6} : Double3{23, 0, -11});
    const Settings settings = looking_from(eye, Mode::direct);
    world.settle(scene, eye);
    const Image before = renderer.render(scene, settings).image;
    world.set(Int3(*settings.camera.target), Voxel::color(255, 0, 255));
    world.settle(scene, eye);
    const Image after = renderer.render(scene, settings).image;
    EXPECT_GT(difference(before, after), 0.005) << frame;
    EXPECT_LT(difference(after, Renderer({.device = DeviceKind::cpu}).render(scene, settings).image), 0.002)
        << frame;
  }
}

/// The built-in land within 64 of a place.
VoxelGrid land(std::int64_t seed, Double3 place) {
  Scene scene;
  World world(scene, samples::world_generator(scene), {.seed = seed, .distance = 64});
  world.settle(scene, place);
  return scene.get(world.grid());
}

TEST(BuiltInWorld, HasHillsCavesWaterTreesAndLampsNearAndFar) {
  const Terrain terrain(1);
  for (const int out : {0, 29'000'000}) {
    std::map<std::uint32_t, int> counts;
    int lowest = Terrain::height, highest = 0, hollow = 0;
    // Columns far apart, as one stretch of land may be all lake or all hill.
    for (int i = 0; i < 36; ++i) {
      Column column(out / Column::side + i % 6 * 5, i / 6 * 5 - out / Column::side, Terrain::height, 1);
      terrain.make(column);
      for (int run = 0; run < Column::side * Column::side; run += 13) {
        Int3 cell = column.lower() + Int3{run % Column::side, 0, run / Column::side};
        const int ground = terrain.ground(cell.x, cell.z);
        lowest = std::min(lowest, ground);
        highest = std::max(highest, ground);
        ASSERT_TRUE(column.get(cell)) << "nobody falls out of the world";
        for (; cell.y < ground + 8; ++cell.y) {
          const Voxel voxel = column.get(cell);
          if (cell.y >= ground) ++counts[voxel.bits];
          if (cell.y < ground - 4 && !voxel) ++hollow;
        }
      }
    }
    EXPECT_GT(highest - lowest, 40);
    EXPECT_GT(hollow, 500);
    for (const Kind kind : {Kind::water, Kind::log, Kind::leaves}) EXPECT_GT(counts[voxel_of(kind).bits], 0);

    std::optional<samples::Site> post;
    for (int x = out / Terrain::site_spacing; !post || post->cabin; ++x) post = terrain.site(x, 0);
    EXPECT_EQ(land(1, Double3(post->foot)).get(post->foot + Int3{0, 2, 0}), voxel_of(Kind::lantern));
  }
}

TEST(BuiltInWorld, HasNoWallOfWaterAndNoHalfTreeAtTheBordersOfColumns) {
  const Terrain terrain(3);
  int shores = 0, crowns = 0;
  for (int x = 0; shores < 100 || crowns < 3; ++x) {
    ASSERT_LT(x, 200);
    Column west(3 * x - 1, 0, Terrain::height, 3), east(3 * x, 0, Terrain::height, 3);
    terrain.make(west);
    terrain.make(east);
    for (Int3 cell = east.lower(); cell.z < Column::side; ++cell.z) {
      for (cell.y = 0; cell.y < Terrain::height; ++cell.y) {
        const Voxel here = east.get(cell), there = west.get(cell - Int3{1, 0, 0});
        const Voxel above = east.get(cell + Int3{0, 1, 0});
        const bool is_wet = here == voxel_of(Kind::water) || there == voxel_of(Kind::water);
        const bool is_in_crown = here == voxel_of(Kind::log) && above == voxel_of(Kind::leaves);
        shores += is_wet ? 1 : 0;
        crowns += is_in_crown ? 1 : 0;
        ASSERT_TRUE(!(is_wet || is_in_crown) || (here && there)) << cell.x << " " << cell.y << " " << cell.z;
      }
    }
  }
}

// Saves hold only edits, so this number may change only together with the version.
TEST(BuiltInWorld, KeepsTheLandOfItsVersion) {
  const auto fingerprint = [](std::int64_t seed) {
    std::uint64_t sum = 0;
    for (const int x : {0, -7, 11, 906'250}) {
      Column column(x, -x, Terrain::height, seed);
      Terrain(seed).make(column);
      for (int i = 0; i < Column::side * Column::side * Terrain::height; i += 5)
        sum = sum * 31 + column.get(column.lower() + Int3{i & 31, i >> 10, i >> 5 & 31}).bits;
    }
    return sum;
  };
  static_assert(Terrain::version == 1);
  EXPECT_EQ(fingerprint(1), 5'559'918'540'687'727'006u);
  EXPECT_NE(fingerprint(1), fingerprint(2));
}

TEST(BuiltInWorld, PaintsEachFaceWith16By16Texels) {
  Scene scene;
  for (const Block& block : samples::world_generator(scene).blocks) {
    const Material& material = scene.get(block.material);
    if (material.transmission > 0) continue;
    const Bitmap& bitmap = scene.get(material.color_texture.bitmap);
    EXPECT_EQ(bitmap.height, 16) << block.name;
    EXPECT_EQ(bitmap.width, material.color_texture.second_uvs ? 6 * 16 : 16) << block.name;
  }
}

TEST(BuiltInWorld, StartsOnDryGroundAndShowsASave) {
  const Scratch scratch;
  Scene scene;
  World world = samples::open_world(scene, {.world_seed = 7, .world_distance = 16});
  const Body start = world.player();
  world.settle(scene, start.eye());
  world.walk({}, 1);
  EXPECT_EQ(world.player(), start);

  world.player().pitch_degrees = -90;
  const std::optional<PlacedVoxel> dug = world.dig();
  ASSERT_TRUE(dug);
  world.save(scratch / "save");
  const Scene shown = samples::world({.world_distance = 16, .world_save = scratch / "save"}).scene;
  EXPECT_EQ(shown.settings.camera.eye, start.eye());
  EXPECT_FALSE(shown.all<VoxelGrid>().back().get(dug->cell));
  EXPECT_EQ(shown.summary().voxels, scene.summary().voxels - 1);
}

}  // namespace
}  // namespace voxlume::testing
