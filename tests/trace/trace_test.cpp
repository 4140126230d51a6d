#include <random>

#include "brute_force.hpp"
#include "device/targets.hpp"
#include "render/ray_query.hpp"
#include "render/upload/device_scene.hpp"
#include "support/targets.hpp"

namespace voxlume::testing {
namespace {

/// More than two batches, and no multiple of any lane count.
constexpr int many_rays = 2101;

constexpr Voxel red = Voxel::color(255, 0, 0), blue = Voxel::color(0, 0, 255);

class Trace : public OnEachTarget {
 protected:
  device::Device& target_device() {
    if (!device_) device_ = device::all_targets()[GetParam()].open();
    return *device_;
  }

  double between(double low, double high) { return low + (high - low) * 0x1p-32 * random_(); }
  int below(int n) { return static_cast<int>(random_() % n); }
  Double3 within(double r) { return {between(-r, r), between(-r, r), between(-r, r)}; }
  Double3 within(const Bounds& box) { return box.center() + within(0.5) * box.size(); }
  Double3 direction() { return normalize(within(1)); }
  Transform turned_within(double r) {
    const Transform turn{Transform::rotate(direction(), 130)};
    return Transform::translate(within(r)) * turn;
  }
  /// Turned, stretched, and mirrored half of the time.
  Transform stretched_within(double r) {
    const Double3 scale{between(0.5, 1.5) * (below(2) == 0 ? 1 : -1), between(0.5, 1.5), between(0.5, 1.5)};
    return turned_within(r) * Transform::scale(scale);
  }

  /// Loose triangles in the cube from -1 to 1.
  Id<Mesh> soup(std::uint32_t count) {
    Mesh mesh;
    for (std::uint32_t i = 0; i < count; ++i) {
      const Double3 center = within(1);
      const double size = between(0.5, 3) / std::sqrt(count);
      for (int k = 0; k < 3; ++k) {
        mesh.positions.push_back(Float3(center + within(size)));
        mesh.uvs.push_back({static_cast<float>(between(0, 2)), static_cast<float>(between(0, 2))});
      }
      mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    return scene.add(mesh);
  }

  /// The cube from -1 to 1 with `n` by `n` squares a side, or that cube blown up to a ball.
  Id<Mesh> closed_mesh(int n, bool round) {
    Mesh mesh;
    for (int square = 0; square < 6 * n * n; ++square) {
      const int face = square % 6, axis = face % 3, row = square / 6 / n, column = square / 6 % n;
      const auto first = static_cast<std::uint32_t>(mesh.positions.size());
      for (int k = 0; k < 4; ++k) {
        Int3 p;
        p[axis] = face < 3 ? -n : n;
        p[(axis + 1) % 3] = 2 * (row + k % 2) - n;
        p[(axis + 2) % 3] = 2 * (column + k / 2) - n;
        mesh.positions.push_back(Float3(round ? normalize(Double3(p)) : Double3(p) / n));
      }
      mesh.triangles.push_back({first, first + 1, first + 3});
      mesh.triangles.push_back({first, first + 3, first + 2});
    }
    return scene.add(mesh);
  }

  Id<Material> leaves() {
    Bitmap holes(3, 3);
    for (int i = 0; i < 9; i += 2) holes.pixels[i].a = 0;
    return scene.add(
        Material{.alpha_cutoff = 0.5f, .color_texture = {.bitmap = scene.add(holes), .nearest = true}});
  }

  Id<VoxelGrid> grid(const Edits& edits) {
    VoxelGrid made;
    made.set(edits);
    grids.push_back(edits);
    return scene.add(made);
  }
  void edit(Id<VoxelGrid> id, const Edits& edits) {
    for (const PlacedVoxel& e : edits) scene.edit(id).set(e.cell, e.voxel);
    grids[id.index].insert(grids[id.index].end(), edits.begin(), edits.end());
  }
  Edits scattered(int count, Int3 lower, Int3 size) {
    Edits edits;
    for (int i = 0; i < count; ++i)
      edits.push_back(
          {lower + Int3{below(size.x), below(size.y), below(size.z)}, below(4) == 0 ? blue : red});
    return edits;
  }
  static Edits filled(Int3 lower, Int3 size, Voxel voxel) {
    Edits edits;
    for (int i = 0; i < size.x * size.y * size.z; ++i)
      edits.push_back({lower + Int3{i % size.x, i / size.x % size.y, i / size.x / size.y}, voxel});
    return edits;
  }

  /// From inside and around the scene, of any length; some end early, and some have a zero component or two.
  void add_scattered_rays(int count = many_rays) {
    const Bounds box = scene.summary().bounds;
    for (int i = 0; i < count; ++i) {
      const Double3 origin = box.center() + within(0.8) * box.size();
      Ray ray{origin, (within(box) - origin) * between(0.1, 2)};
      if (i % 7 == 0) ray.direction[below(3)] = below(2) == 0 ? 0.0 : -0.0;
      if (i % 21 == 0) ray.direction[ray.direction.x == 0 ? 1 : 0] = 0;
      if (i % 3 == 1) ray.t_max = between(0, 1.5);
      rays.push_back(ray);
    }
  }

  /// A picture of the scene from `distance` times its size away.
  void add_camera_rays(double distance = 1) {
    const Bounds box = scene.summary().bounds;
    const Transform view = Transform::translate(box.center()) * turned_within(0);
    const double size = length(box.size());
    for (int y = -12; y < 12; ++y) {
      for (int x = -16; x < 16; ++x)
        rays.push_back({view.point({0, 0, distance * size}), view.vector({x / 48.0, y / 48.0, -distance})});
    }
  }

  /// At voxels of the placed grids, from up to `reach` cells away.
  void add_rays_at_voxels(double reach, int count = many_rays) {
    for (int i = 0; i < count; ++i) {
      const Object& object = scene.all<Object>()[below(scene.all<Object>().size())];
      const Edits& edits = grids[std::get<Id<VoxelGrid>>(object.shape).index];
      const Double3 aim = Double3(edits[below(edits.size())].cell) + Double3{0.5, 0.5, 0.5} + within(0.8);
      const Double3 offset = within(reach);
      rays.push_back({object.transform.point(aim + offset), object.transform.vector(-offset)});
    }
  }

  /// From near the object's origin, at every corner and at a point of every edge.
  void add_rays_at_seams(const Object& object, double spread) {
    const Mesh& mesh = scene.get(std::get<Id<Mesh>>(object.shape));
    for (const auto& triangle : mesh.triangles) {
      for (int k = 0; k < 3; ++k) {
        const Double3 a(mesh.positions[triangle[k]]), b(mesh.positions[triangle[(k + 1) % 3]]);
        for (const double along : {0.0, below(2) == 0 ? 0.5 : between(0, 1)}) {
          const Double3 origin = within(spread);
          rays.push_back(
              {object.transform.point(origin), object.transform.vector(a + (b - a) * along - origin)});
        }
      }
    }
  }

  Verdict expect_agreement() {
    Verdict verdict = judge(target_device(), scene, grids, rays);
    EXPECT_TRUE(verdict.faults.empty()) << verdict.faults;
    EXPECT_GT(verdict.hits, rays.size() / 100) << "too few rays hit anything to prove much";
    rays.clear();
    return verdict;
  }
  void expect_agreement_all_round() {
    add_scattered_rays();
    add_camera_rays();
    expect_agreement();
  }
  void expect_no_leak() { EXPECT_EQ(expect_agreement().leaks, 0); }

  Scene scene;
  std::vector<Edits> grids;
  std::vector<Ray> rays;

 private:
  std::unique_ptr<device::Device> device_;
  std::mt19937 random_{1};
};
VOXLUME_TEST_ON_EACH_TARGET(Trace);

TEST_P(Trace, NothingIsHitInAnEmptyScene) {
  scene.add(Object{scene.add(Mesh{})});
  scene.add(Object{grid({})});
  rays = {{{}, {0, 0, 1}}, {{1, 2, 3}, {-1, -2, -3}}};
  EXPECT_EQ(judge(target_device(), scene, grids, rays).leaks, 8);
}

TEST_P(Trace, TriangleSoupsOfEverySize) {
  for (const int count : {1, 3, 16, 17, 64, 65, 300, 8000}) {
    SCOPED_TRACE(count);
    scene = {};
    scene.add(Object{soup(count)});
    expect_agreement_all_round();
  }
}

TEST_P(Trace, AnyNumberOfRays) {
  scene.add(Object{soup(200)});
  scene.add(Object{grid(scattered(9, {}, {3, 3, 3}))});
  for (const int count : {0, 1, 15, 16, 17, 33, 1023, 1024, 1025}) {
    rays.clear();
    add_scattered_rays(count);
    EXPECT_EQ(judge(target_device(), scene, grids, rays).faults, "") << count;
  }
}

TEST_P(Trace, TrianglesOfVeryDifferentSizesAndCollapsedOnes) {
  const Id<Mesh> mesh = soup(40);
  for (int i = 0; i < 30; ++i)
    scene.add(Object{mesh, {}, Transform::scale(Double3{1, 1, 1} * std::pow(0.8, i)) * turned_within(1)});
  scene.add(Object{scene.add(Mesh{{{0, 0, 0}, {1, 1, 1}}, {{0, 0, 0}, {0, 1, 1}, {0, 1, 0}}})});
  expect_agreement_all_round();
}

TEST_P(Trace, ManyCopiesOfOneTriangle) {
  Mesh mesh{{{0, 0, 0}, {1, 0, 1}, {0, 1, 0}}};
  mesh.triangles.assign(500, {0, 1, 2});
  scene.add(Object{scene.add(mesh)});
  expect_agreement_all_round();
}

TEST_P(Trace, Instances) {
  const Id<Mesh> meshes[] = {soup(700), soup(500)};
  for (int i = 0; i < 24; ++i) scene.add(Object{meshes[i % 2], {}, stretched_within(3)});
  ASSERT_EQ(render::DeviceScene(scene, UpAxis::y, target_device()).geometry().instances.size(), 25);
  expect_agreement_all_round();
}

TEST_P(Trace, Spheres) {
  for (const int count : {1, 20, 400}) {
    SCOPED_TRACE(count);
    for (int i = 0; i < count; ++i) scene.add(Object{Sphere{between(0.1, 1)}, {}, turned_within(5)});
    add_camera_rays(300);
    expect_agreement_all_round();
  }
}

TEST_P(Trace, Ellipsoids) {
  for (const int count : {1, 100}) {
    SCOPED_TRACE(count);
    for (int i = 0; i < count; ++i) scene.add(Object{Sphere{between(0.3, 1)}, {}, stretched_within(4)});
    expect_agreement_all_round();
  }
}

TEST_P(Trace, CutOuts) {
  const Id<Material> materials[] = {leaves(), {}, scene.add(Material{.opacity = 0})};
  for (const auto& [triangles, copies] : {std::pair{10, 3}, {300, 3}, {600, 9}}) {
    SCOPED_TRACE(triangles);
    const Id<Mesh> mesh = soup(triangles);
    for (int i = 0; i < copies; ++i) scene.add(Object{mesh, materials[i % 3], stretched_within(1)});
    expect_agreement_all_round();
  }
}

TEST_P(Trace, PartialCoverageStopsItsShareOfRaysInEveryKindOfQuery) {
  scene.add(Object{closed_mesh(4, true), scene.add(Material{.opacity = 0.3f})});
  const render::DeviceScene device(scene, UpAxis::y, target_device());
  render::RayQuery query;
  constexpr int count = 20000;
  for (int i = 0; i < count; ++i) query.add({}, Float3(direction()));
  query.run(device, layout::Query::closest, true);
  const std::vector<std::int32_t> sources = query.source;
  EXPECT_NEAR(std::count(sources.begin(), sources.begin() + count, 0), 0.3 * count,
              4 * std::sqrt(0.3 * 0.7 * count));
  for (const bool coherent : {true, false}) {
    query.run(device, layout::Query::any, coherent);
    EXPECT_TRUE(std::equal(sources.begin(), sources.begin() + count, query.source.begin()));
  }
}

TEST_P(Trace, EveryKindOfShapeTogether) {
  const Id<Mesh> instanced = soup(900);
  const Id<VoxelGrid> voxels = grid(scattered(300, {-6, -6, -6}, {12, 12, 12}));
  const Id<Material> cut = leaves();
  for (int i = 0; i < 7; ++i) {
    scene.add(Object{instanced, i % 2 == 0 ? cut : Id<Material>{}, stretched_within(3)});
    scene.add(Object{soup(50), i % 2 == 0 ? cut : Id<Material>{}, stretched_within(3)});
    scene.add(Object{Sphere{0.6}, {}, turned_within(3)});
    scene.add(Object{Sphere{0.6}, {}, stretched_within(3)});
    scene.add(Object{voxels, {}, stretched_within(3) * Transform::scale({0.15, 0.15, 0.15})});
  }
  expect_agreement_all_round();
}

TEST_P(Trace, NoRayPassesThroughAnEdgeOrCornerOfAClosedMesh) {
  for (const int n : {1, 2, 7}) {
    for (const bool round : {false, true}) {
      for (const Transform& transform : {Transform{}, stretched_within(5)}) {
        SCOPED_TRACE(::testing::Message() << n << (round ? " round" : " square"));
        scene = {};
        const Object object{closed_mesh(n, round), {}, transform};
        scene.add(object);
        add_rays_at_seams(object, 0);
        add_rays_at_seams(object, 0.3);
        expect_no_leak();
      }
    }
  }
}

TEST_P(Trace, NoRayPassesThroughAnEdgeOrCornerOfAnInstance) {
  const Id<Mesh> mesh = closed_mesh(6, true);
  for (int i = 0; i < 12; ++i) scene.add(Object{mesh, {}, stretched_within(30)});
  for (int i = 0; i < 2; ++i) add_rays_at_seams(scene.all<Object>()[i], 0.3);
  expect_no_leak();
}

TEST_P(Trace, NoRayAlongAnAxisPassesThroughAClosedMesh) {
  for (const int n : {2, 8}) {
    scene = {};
    scene.add(Object{closed_mesh(n, false)});
    for (int i = 0; i < many_rays; ++i) {
      const double zero = i % 4 < 2 ? 0.0 : -0.0;
      Ray ray{Double3(Int3{below(7) - 3, below(7) - 3, below(7) - 3}) / 4, {zero, zero, zero}};
      ray.direction[i % 3] = i % 2 == 0 ? 1 : -1;
      if (i % 5 == 0) ray.origin[i % 3] = -3 * ray.direction[i % 3];
      rays.push_back(ray);
    }
    expect_no_leak();
  }
}

TEST_P(Trace, OneVoxel) {
  for (const Int3 cell : {Int3{0, 0, 0}, {-1, 31, 32}, {29'000'000, -5, -29'000'000}}) {
    scene = {};
    grids.clear();
    scene.add(Object{grid({{cell, red}})});
    expect_agreement_all_round();
  }
}

TEST_P(Trace, DenseVoxelsAcrossChunkBorders) {
  scene.add(Object{grid(scattered(5000, {-9, -10, 23}, {21, 19, 18}))});
  expect_agreement_all_round();
}

TEST_P(Trace, SparseVoxelsInManyChunks) {
  for (const int count : {40, 3000}) {
    scene = {};
    grids.clear();
    scene.add(Object{grid(scattered(count, {-300, -70, -200}, {620, 170, 330}))});
    add_rays_at_voxels(300);
    add_rays_at_voxels(20);
    expect_agreement_all_round();
  }
}

TEST_P(Trace, HillsOfVoxels) {
  Edits hills;
  for (int z = -40; z < 40; ++z) {
    for (int x = -50; x < 50; ++x)
      hills.push_back({{x, static_cast<int>(25 * std::sin(x / 17.0) * std::cos(z / 13.0)), z}, red});
  }
  scene.add(Object{grid(hills)});
  expect_agreement_all_round();
}

TEST_P(Trace, ManyTurnedAndScaledGrids) {
  const Id<VoxelGrid> ids[] = {grid(scattered(150, {-5, -5, -5}, {9, 9, 9})),
                               grid(filled({}, {3, 2, 5}, red)),
                               grid(scattered(100, {20, -40, 0}, {40, 12, 12}))};
  for (const int count : {1, 60}) {
    for (int i = 0; i < count; ++i) scene.add(Object{ids[i % 3], {}, stretched_within(30)});
    add_rays_at_voxels(30);
    expect_agreement_all_round();
  }
}

TEST_P(Trace, VoxelsFromFarAway) {
  scene.add(Object{grid(scattered(2000, {-20, -20, -20}, {70, 40, 40}))});
  add_camera_rays(100);
  add_rays_at_voxels(10'000);
  expect_agreement();
}

TEST_P(Trace, VoxelsAfterEdits) {
  const Id<VoxelGrid> id = grid(filled({-10, -4, -10}, {20, 6, 20}, red));
  scene.add(Object{id});
  expect_agreement_all_round();
  edit(id, filled({-10, -4, -10}, {10, 4, 10}, {}));  // Empties a chunk.
  edit(id, filled({2, -4, 3}, {5, 6, 2}, {}));
  edit(id, scattered(200, {0, -3, -12}, {45, 20, 20}));
  expect_agreement_all_round();
}

TEST_P(Trace, ARayFromInsideVoxelsEndsWhereTheirKindDoes) {
  const Id<VoxelGrid> id = grid(filled({-9, -5, 25}, {18, 10, 14}, red));
  edit(id, filled({-9, -5, 25}, {18, 3, 14}, blue));
  edit(id, filled({2, 0, 30}, {3, 2, 4}, {}));
  scene.add(Object{id});
  for (int i = 0; i < many_rays; ++i)
    rays.push_back({within(scene.summary().bounds), direction(), i % 3 == 0 ? between(0, 9) : Bounds::far});
  expect_agreement();
}

TEST_P(Trace, NoRayPassesBetweenVoxelsThatShareOnlyAnEdge) {
  // No two voxels of an octahedron's shell share a face.
  for (const int radius : {1, 6, 37}) {
    Edits shell;
    for (int x = -radius; x <= radius; ++x) {
      for (int y = std::abs(x) - radius; y <= radius - std::abs(x); ++y) {
        for (const int side : {-1, 1})
          shell.push_back({{x, y, side * (radius - std::abs(x) - std::abs(y))}, red});
      }
    }
    scene = {};
    grids.clear();
    scene.add(Object{grid(shell), {}, radius == 6 ? stretched_within(9) : Transform{}});
    const Transform& place = scene.all<Object>()[0].transform;
    for (int i = 0; i < 1100; ++i) {
      const Double3 origin = Double3{0.5, 0.5, 0.5} + within(i % 2 == 0 ? 0 : 0.3 * radius);
      Double3 aim = Double3(shell[below(shell.size())].cell + Int3{below(2), below(2), below(2)});
      if (i % 3 == 0) aim[below(3)] += 0.5;
      if (length(aim - origin) > 0) rays.push_back({place.point(origin), place.vector(aim - origin)});
    }
    expect_no_leak();
  }
}

TEST_P(Trace, NarrowBeamsAmongVoxels) {
  Edits edits = scattered(1500, {-40, -9, -35}, {90, 40, 70});
  edits.append_range(filled({-9, -9, -6}, {14, 10, 11}, red));
  for (const Transform& place : {Transform{}, stretched_within(9)}) {
    scene = {};
    grids.clear();
    scene.add(Object{grid(edits), {}, place});
    // They spread from a point or run side by side. Some start in voxels, and some aim at corners.
    for (int beam = 0; beam < 16; ++beam) {
      const Double3 aim(edits[below(edits.size())].cell), offset = within(beam % 4 < 2 ? 80 : 5);
      for (int i = 0; i < 128; ++i) {
        const Double3 aside =
            i % 2 == 0 ? within(1.5) : Double3(Int3{below(3), below(3), below(3)} - Int3{1, 1, 1});
        const Double3 origin = aim + offset + (beam % 2 == 0 ? Double3{} : aside);
        rays.push_back({place.point(origin), place.vector(aim + aside - origin),
                        i % 5 == 0 ? between(0, 2) : Bounds::far});
      }
    }
    expect_agreement();
  }
}

TEST_P(Trace, RaysAlongGridLines) {
  scene.add(Object{grid(scattered(2500, {-36, -4, -36}, {72, 8, 72}))});
  const Double3 directions[] = {{0, 0, 1},    {-1, -0.0, 0}, {-0.0, -1, -0.0},
                                {1, 0, -0.0}, {1, 0, 1},     {-1, 1, -1}};
  for (int i = 0; i < 1200; ++i)
    rays.push_back({Double3(Int3{below(81) - 40, below(11) - 5, below(81) - 40}), directions[i % 6]});
  expect_agreement();
}

TEST(Terrain, OfAQuarterBillionCellsTakesUnder100Megabytes) {
  Scene scene;
  const Id<VoxelGrid> id = scene.add(layered_terrain({1024, 256, 1024}));
  scene.add(Object{id});
  ASSERT_GT(scene.get(id).count(), 120'000'000);
  const std::size_t grid = scene.get(id).memory_bytes();
  const std::size_t tables =
      render::DeviceScene(scene, UpAxis::y, *device::cpu_targets().back().open()).voxels().bytes();
  EXPECT_LT(grid + tables, 100'000'000) << grid << " in the grid and " << tables << " in the tables";
}

}  // namespace
}  // namespace voxlume::testing
