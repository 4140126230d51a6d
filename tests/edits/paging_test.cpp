/// Grids whose chunks come and go, near the origin and far from it.
#include <cmath>
#include <random>

#include <voxlume/voxlume.hpp>

#include "device/targets.hpp"
#include "editor.hpp"
#include "render/ray_query.hpp"
#include "support/targets.hpp"

namespace voxlume::testing {
namespace {

using render::DeviceScene;

constexpr int side = 32, far_away = 29'000'000;

Int3 cell_of(Double3 p) { return Int3(Double3{std::floor(p.x), std::floor(p.y), std::floor(p.z)}); }

/// A grid, and a plain array that is edited alike.
class Twins {
 public:
  static constexpr Int3 chunks{20, 2, 2}, size{chunks.x * side, chunks.y * side, chunks.z * side};

  explicit Twins(Int3 first) : corner(first) {
    scene.edit(grid).block_types.resize(3);
    scene.add(Object{grid});
  }

  [[nodiscard]] static bool holds(Int3 c) {
    return c.x >= 0 && c.y >= 0 && c.z >= 0 && c.x < size.x && c.y < size.y && c.z < size.z;
  }
  Voxel& at(Int3 c) { return cells_[(c.x * size.y + c.y) * size.z + c.z]; }

  void set(Int3 cell, Voxel voxel) {
    at(cell) = voxel;
    scene.edit(grid).set(corner + cell, voxel);
  }

  /// `model` has one chunk or none, and `contents` are its cells in the array's order.
  void page(Int3 chunk, const VoxelGrid& model, const std::vector<Voxel>& contents) {
    for (int row = 0; row < side * side; ++row)
      std::copy_n(&contents[std::size_t{side} * row], side,
                  &at(chunk * side + Int3{row / side, row % side, 0}));
    const Int3 key = corner / side + chunk;
    scene.edit(grid).put(
        {{{key.x, key.y, key.z}, model.chunks().empty() ? nullptr : model.chunks().begin()->second}});
  }

  /// How far a ray goes from an empty cell to the first voxel.
  std::optional<double> distance(Double3 from, Double3 way) {
    double t = 0;
    for (Int3 cell = cell_of(from); holds(cell);) {
      if (at(cell)) return t;
      const auto leaves = [&](int a) { return (cell[a] + (way[a] > 0 ? 1 : 0) - from[a]) / way[a]; };
      const int axis = std::ranges::min({0, 1, 2}, {}, leaves);
      t = leaves(axis);
      cell[axis] += way[axis] > 0 ? 1 : -1;
    }
    return std::nullopt;
  }

  Int3 corner;
  Scene scene;
  Id<VoxelGrid> grid = scene.add(VoxelGrid{});

 private:
  std::vector<Voxel> cells_ = std::vector<Voxel>(std::size_t{1} * size.x * size.y * size.z);
};

/// Chunks that are empty, of one block, full of two, flat, and of sparse colours.
struct Models {
  Models() {
    const auto noise = [](Int3 c) { return (c.x * 7919 + c.y * 104'729 + c.z * c.x * 31 + c.z * 613) % 997; };
    add([](Int3) { return Voxel{}; });
    add([](Int3) { return Voxel::block(1); });
    add([&](Int3 c) { return Voxel::block(noise(c) % 2); });
    add([](Int3 c) { return c.y < 6 ? Voxel::block(2) : Voxel{}; });
    add([&](Int3 c) { return noise(c) < 3 ? Voxel::color(c.x, c.y, c.z) : Voxel{}; });
  }

  void add(const std::function<Voxel(Int3)>& voxel_at) {
    grids.emplace_back().fill({}, {side, side, side}, voxel_at);
    std::vector<Voxel>& cells = contents.emplace_back(side * side * side);
    for (int i = 0; i < std::ssize(cells); ++i)
      cells[i] = voxel_at({i / side / side, i / side % side, i % side});
  }

  std::vector<VoxelGrid> grids;
  std::vector<std::vector<Voxel>> contents;
};

const Models& models() {
  static const Models made;
  return made;
}

class Paging : public OnEachTarget {
 protected:
  static std::unique_ptr<device::Device> open() { return device::all_targets()[GetParam()].open(); }

  int below(int count) { return static_cast<int>(editor.uniform(0, count)); }

  /// Pages the slices from `first` on in and those behind out, and edits both chunks and cells.
  void edit(Twins& twins, int first) {
    const auto page = [&](Int3 chunk, int model) {
      twins.page(chunk, models().grids[model], models().contents[model]);
    };
    for (int i = 0; i < 4 && first > 0; ++i) page({first - 1, i / 2, i % 2}, 0);
    for (int i = 0; i < 3; ++i) page({first + below(5), below(2), below(2)}, below(5));
    for (int i = 0; i < 4; ++i) {
      const Int3 cell{first * side + below(5 * side), below(2 * side), below(2 * side)};
      twins.set(cell, twins.at(cell) ? Voxel{} : Voxel::block(0));
      edited.push_back(cell);
    }
  }

  /// Half of the rays aim at cells that were edited. Returns how many hit.
  int expect_same_hits(Twins& twins, const DeviceScene& built, int first) {
    render::RayQuery rays;
    std::vector<std::optional<double>> expected;
    while (rays.size() < 64) {
      const Double3 from = Double3{first + 2.5, 1, 1} * side + editor.point(side) * Double3{2.5, 1, 1};
      const Int3 cell = edited[edited.size() - 1 - below(4)];
      const Double3 to =
          rays.size() % 2 == 0 ? Double3(cell) + Double3{0.5, 0.5, 0.5} : from + editor.point(1);
      EXPECT_EQ(twins.scene.get(twins.grid).get(twins.corner + cell_of(from)), twins.at(cell_of(from)));
      if (twins.at(cell_of(from))) continue;
      rays.add(Float3(built.to_render().point(Double3(twins.corner) + from)), Float3(normalize(to - from)));
      expected.push_back(twins.distance(from, normalize(to - from)));
    }
    rays.run(built, layout::Query::closest, false);
    int hits = 0;
    for (std::size_t i = 0; i < rays.size(); ++i) {
      EXPECT_EQ(rays.hit(i), expected[i].has_value());
      if (!rays.hit(i)) continue;
      EXPECT_NEAR(rays.t[i], expected[i].value_or(0), 0.02);
      ++hits;
    }
    return hits;
  }

  Editor editor{7};
  std::vector<Int3> edited;
};

TEST_P(Paging, RandomEditsAndPagingAgreeWithAPlainArray) {
  const auto device = open();
  for (const Int3 corner : {Int3{-320, -32, -32}, Int3{far_away, 0, -far_away}}) {
    Twins twins(corner);
    DeviceScene built(twins.scene, UpAxis::y, *device);
    int hits = 0;
    for (int step = 0; step < 32 && !HasFailure(); ++step) {
      SCOPED_TRACE(::testing::Message() << "x from " << corner.x << ", step " << step);
      edit(twins, step / 2);
      built.update(twins.scene, UpAxis::y, false);
      hits += expect_same_hits(twins, built, step / 2);
    }
    EXPECT_GT(hits, 32 * 24);
  }
}

TEST_P(Paging, ManyGridsComeGoAndMove) {
  const auto device = open();
  Scene scene;
  const Id<VoxelGrid> cube = scene.add(VoxelGrid{});
  scene.edit(cube).set({}, Voxel::color(9, 9, 9));
  // Each has a line of its own, which a ray goes down.
  const auto place = [&](int i) {
    return Transform::translate({i % 16 * 2.0, editor.uniform(0, 40), (i >> 4) * 2.0});
  };
  constexpr int count = 160;
  for (int i = 0; i < count; ++i) scene.add(Object{cube, {}, place(i), i % 3 == 0});
  DeviceScene built(scene, UpAxis::y, *device);
  for (int step = 0; step < 90 && !HasFailure(); ++step) {
    for (int n = 0; n <= step % 16; ++n) {
      const int i = below(count);
      scene.edit(scene.id_at<Object>(i)) = {cube, {}, place(i), below(30) > std::abs(step - 30) / 2};
    }
    built.update(scene, UpAxis::y, false);
    render::RayQuery rays;
    for (const Object& object : scene.all<Object>())
      rays.add(Float3(built.to_render().point(object.transform.point({0.5, 9, 0.5}))), {0, -1, 0});
    rays.run(built, layout::Query::closest, false);
    for (int i = 0; i < count; ++i) {
      ASSERT_EQ(rays.hit(i), scene.all<Object>()[i].visible) << "step " << step;
      if (!rays.hit(i)) continue;
      EXPECT_EQ(built.voxels().sources[layout::hit_first_grid - rays.source[i]].object, i);
    }
  }
}

VOXLUME_TEST_ON_EACH_TARGET(Paging);

TEST(GridTree, AMoveRefitsTheNodesAboveOneLeaf) {
  accel::GridTree tree;
  const auto box_at = [](float x, float y) { return layout::Box{{x, y, 0}, {x + 1, y + 1, 1}}; };
  for (int i = 0; i < 4096; ++i) tree.put(i, box_at(2.0f * static_cast<float>(i), 0));
  tree.finish();
  tree.nodes.take_changes();
  tree.put(1000, box_at(5, 70));
  tree.finish();
  std::size_t written = 0;
  for (const auto part : tree.nodes.take_changes()) written += part.size();
  EXPECT_LT(written, tree.nodes.bytes() / 16);
  EXPECT_EQ(tree.nodes[0].bounds.upper.y, 71);
}

TEST(Flight, KeepsMemoryFlatAndWhatStaysWhereItIsAndTheOriginNear) {
  constexpr int length = 10, steps = 600;
  const auto device = device::cpu_targets().back().open();
  Scene scene;
  const Id<VoxelGrid> grid = scene.add(VoxelGrid{});
  scene.edit(grid).block_types.resize(3);
  scene.add(Object{grid});
  scene.add(Object{Sphere{}});
  DeviceScene built(scene, UpAxis::y, *device);
  // Where a chunk's bricks and words are.
  const auto rooms_at = [&](int x) {
    const layout::GridInstance& instance = built.voxels().instances[0];
    const int page = instance.first_page + x - instance.first_x / side;
    return std::pair{built.voxels().pools.pages[page], built.voxels().pools.chunk_starts[page]};
  };
  std::minstd_rand random(1);
  std::array<std::size_t, 2> most{};
  int shifts = 0;
  for (int x = 0; x < steps; ++x) {
    const auto before = x > 0 ? rooms_at(x - 1) : std::pair{0, 0};
    for (int z = 0; z < 3; ++z) {
      const VoxelGrid& model = models().grids[1 + random() % 4];
      scene.edit(grid).put({{{x, 0, z}, model.chunks().begin()->second}, {{x - length, 0, z}, nullptr}});
    }
    const Double3 origin = built.to_render().origin;
    const DeviceScene::Changes changes = built.update(scene, UpAxis::y, false);
    ASSERT_EQ(changes.shift.value_or(Double3{}), built.to_render().origin - origin);
    ASSERT_EQ(changes.rebuilt, changes.shift.has_value());
    shifts += changes.rebuilt ? 1 : 0;
    ASSERT_TRUE(x == 0 || rooms_at(x - 1) == before) << x;
    ASSERT_LT(std::abs(built.to_render().point({1.0 * x * side, 0, 0}).x), 4096 + length * side);
    most[2 * x / steps] = built.voxels().bytes();
  }
  EXPECT_EQ(shifts, 4);
  EXPECT_LT(most[1], most[0] + most[0] / 10);
  EXPECT_LT(most[1], 1'000'000);
}

/// A yard with a roof, a lamp and a pool of water. A ball stays near the origin, wherever the yard goes.
class Yard : public ::testing::TestWithParam<Mode> {
 protected:
  Yard() {
    scene.edit(grid).block_types = {{scene.add(Material{.color = {0.7f, 0.6f, 0.5f}})},
                                    {scene.add(Material{.emission = {9, 6, 3}})},
                                    {scene.add(Material{.color = {0.8f, 0.9f, 1}, .transmission = 1})}};
    scene.add(Object{grid});
    scene.add(Object{Sphere{}, {}, Transform::translate({0, -900, 0})});
  }

  static Voxel voxel_at(Int3 c) {
    if (c == Int3{11, 4, 11}) return Voxel::block(1);
    if (c.y == 1 && c.x > 13 && c.x < 20 && c.z > 13 && c.z < 20) return Voxel::block(2);
    return c.y < 2 || (c.x % 5 == 0 && c.z % 5 == 0) || (c.y == 6 && c.x < 13) ? Voxel::block(0) : Voxel{};
  }

  /// Pages out the yard that was there.
  void move_to(Int3 corner) {
    VoxelGrid::Chunks gone = scene.get(grid).chunks();
    for (auto& [key, chunk] : gone) chunk = nullptr;
    scene.edit(grid).put(gone);
    scene.edit(grid).fill(corner, corner + Int3{24, 7, 24}, [&](Int3 c) { return voxel_at(c - corner); });
    settings.camera = {.eye = Double3(corner) + Double3{22.3, 5.2, 21.4},
                       .target = Double3(corner) + Double3{11, 1, 11}};
  }

  Image picture(Mode mode, int frames) {
    settings.sampling = {
        .mode = mode, .spp = frames, .denoise = mode == Mode::path ? Denoise::off : Denoise::automatic};
    return renderer.render(scene, settings).image;
  }

  /// Of 4x4 squares.
  std::vector<double> means_at(Int3 corner) {
    move_to(corner);
    const Image image = picture(GetParam(), 48);
    std::vector<double> means(16);
    for (int i = 0; i < 32 * 32; ++i) means[i / 256 * 4 + i % 32 / 8] += image.pixels[i].y / 64;
    return means;
  }

  Scene scene;
  Id<VoxelGrid> grid = scene.add(VoxelGrid{});
  Settings settings{.film = {.width = 32, .height = 32}, .ground = {.mode = GroundMode::off}};
  Renderer renderer{{.device = DeviceKind::cpu}};
};

// The first lies within one chunk, and the others across the corner of eight.
TEST_P(Yard, LooksTheSameAcrossChunksAndAfterALeapOf29MillionBlocks) {
  const std::vector<double> whole = means_at({2, 2, 2});
  for (const Int3 corner : {Int3{-12, -4, -12}, Int3{far_away - 12, -4, -far_away - 12}}) {
    const std::vector<double> parted = means_at(corner);
    for (int i = 0; i < 16; ++i) EXPECT_NEAR(parted[i], whole[i], 0.06 * whole[i]) << corner.x << ", " << i;
  }
}

INSTANTIATE_TEST_SUITE_P(Modes, Yard,
                         ::testing::Values(Mode::path, Mode::realtime, Mode::texel, Mode::direct));

class YardHistory : public Yard {
 protected:
  /// Of a frame after `edit` from the one before it, over that of a first frame. The camera creeps, so that
  /// frames are not simply blended.
  double share_of_noise(Mode mode, const std::function<void()>& edit) {
    const auto frame = [&] {
      settings.camera.eye->y += 1e-3;
      return picture(mode, 1);
    };
    const Image first = frame();
    picture(mode, 32);
    for (int i = 0; i < 8; ++i) frame();
    const Image settled = frame();
    const auto error = [&](const Image& image) {
      double sum = 0;
      for (int i = 0; i < 32 * 32; ++i) sum += std::abs(std::log(image.pixels[i].y / settled.pixels[i].y));
      return sum;
    };
    edit();
    return error(frame()) / error(first);
  }
};

TEST_F(YardHistory, OfTexelsOutlastsAShiftOfRenderSpace) {
  move_to({5000, 0, 0});
  scene.edit(grid).set({}, Voxel::block(0));
  EXPECT_LT(share_of_noise(Mode::texel, [&] { scene.edit(grid).set({}, {}); }), 0.5);
}

TEST_F(YardHistory, OfRealTimeOutlastsALampThatIsPagedInFarAway) {
  move_to({});
  settings.fog.distance = 100;
  settings.realtime.antialias = false;
  const auto with_lamp_at = [&](int x) {
    renderer.forget();
    return share_of_noise(Mode::realtime, [&] { scene.edit(grid).set({x, -50, 0}, Voxel::block(1)); });
  };
  EXPECT_LT(with_lamp_at(120), 0.5 * with_lamp_at(10));
}

}  // namespace
}  // namespace voxlume::testing
