/// Sizes, threads, switches, memory and errors.

#include <malloc.h>

#include "sets.hpp"

#if defined(__SANITIZE_ADDRESS__)
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace voxlume::testing {
namespace {

using ::testing::Contains;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::ThrowsMessage;

class Frames : public TakeOnTargets {};
VOXLUME_TEST_ON_EACH_TARGET(Frames);

/// Any light that is lost or read beyond an edge shows in a picture that should be even.
TEST_P(Frames, OfAnySizeAndScaleAreEvenToTheirEdges) {
  place(rectangle_mesh(), {.color = white * 0.5f}, at({}, {4000, 1, 4000}));
  scene.add(DirectionalLight{.irradiance = white * static_cast<float>(2 * pi)});
  settings.sampling.bounces = 1;
  look_down(1);
  for (const auto& [width, height] : {std::pair{1, 1}, {131, 7}, {2, 37}, {17, 16}}) {
    for (const float scale : {1.0f, 0.6f, 0.1f}) {
      resize(width, height);
      settings.sampling.scale = scale;
      settings.film.filter = scale == 0.6f ? Filter::gaussian : Filter::box;
      settings.realtime.antialias = scale != 0.1f || width != 17;
      use(width == 131 ? all_reuse : usual_reuse);
      const Image even(width, height, white);
      EXPECT_LT(largest_difference(next(2), even), 1e-3) << width << "x" << height << " at " << scale;
      EXPECT_LT(largest_difference(arrive(3, {0.01, 0, 0.02}), even), 1e-3)
          << width << "x" << height << " at " << scale << ", moving";
    }
  }
}

TEST_P(Frames, HaveTheSameBytesOnAnyNumberOfThreads) {
  const auto film = [&](int threads) {
    Take take(options);
    take.options.threads = threads;
    build_room(take);
    hang_panels(take);
    const Id<Object> ball = take.scene.add(Object{Sphere{}, take.scene.add(glass())});
    take.use(all_reuse);
    take.settings.realtime.cache = Switch::on;
    take.resize(80 / leniency, 24 / leniency);
    take.settings.sampling.scale = 0.9f;
    take.next(8);
    take.scene.edit(ball).transform.origin.x += 0.1;
    return take.arrive(2, {0.02, 0, 0}).pixels;
  };
  const std::vector<Color> alone = film(1), shared = film(5);
  EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(alone)), std::as_bytes(std::span(shared))));
}

class Stages : public TakeOnFastest {
 protected:
  Stages() { build_showroom(*this); }

  Image shown(Shown what, int frames = 1) {
    settings.realtime.show = what;
    renderer().forget();
    return next(frames);
  }
};

TEST_F(Stages, AreTimedAndCanBeSwitchedOff) {
  scene = {};
  build_room(*this);
  scene.add(PointLight{{0, 2, 0}});
  place(Sphere{}, glass());
  const Realtime all{.restir_di = Switch::on, .restir_gi = Switch::on, .cache = Switch::on};
  const auto with = [&](const std::function<void(Realtime&)>& change) {
    change(settings.realtime = all);
    return draw(12);
  };
  const Frame whole = with([](Realtime&) {});
  EXPECT_EQ(whole.samples_per_pixel, 12);
  const auto named = [](const char* name) { return Contains(Field(&PassTime::name, name)); };
  for (const char* name : {"visibility", "shading", "upscale"}) EXPECT_THAT(whole.passes, named(name));
  const std::pair<const char*, void (*)(Realtime&)> switches[] = {
      {"restir_di", [](Realtime& r) { r.restir_di = Switch::off; }},
      {"restir_gi", [](Realtime& r) { r.restir_gi = Switch::off; }},
      {"cache", [](Realtime& r) { r.cache = Switch::off; }},
      {"glass", [](Realtime& r) { r.glass = false; }},
      {"denoiser", [](Realtime& r) { r.denoiser = false; }}};
  for (const auto& [name, turn_off] : switches) {
    SCOPED_TRACE(name);
    const Frame without = with(turn_off);
    EXPECT_THAT(whole.passes, named(name));
    EXPECT_THAT(without.passes, Not(named(name)));
    EXPECT_GT(largest_difference(without.image, whole.image), 0);
    EXPECT_NEAR(level(without.image) / level(whole.image), 1, 0.1);
  }
}

TEST_F(Stages, TheDenoiserLowersTheError) {
  resize(48, 32);
  const Image wanted = truth(affordable(256)).image;
  const auto error = [&](bool denoiser) {
    settings.realtime.denoiser = denoiser;
    const Image image = arrive(8, {0.01, 0, 0});
    double sum = 0;
    for (std::size_t i = 0; i < image.pixels.size(); ++i)
      sum += std::abs(luminance(image.pixels[i] - wanted.pixels[i]));
    return sum;
  };
  EXPECT_LT(error(true), 0.8 * error(false));
}

TEST_F(Stages, AntialiasingGivesAnEdgeItsCoverage) {
  scene = {};
  // It covers three tenths of column 8.
  place(rectangle_mesh(), {.color = white, .unlit = true}, at({0.3 / 8 - 2, 0, 0}, {4, 1, 4}));
  settings.environment.radiance = black;
  look_down(1);
  resize(16, 16);
  EXPECT_NEAR(next(40).at(8, 5).x, 0.3, 0.05);
  settings.realtime.antialias = false;
  EXPECT_EQ(next(3).at(8, 5).x, 0);
}

/// A traced pixel is two of the film's, and the edge slides by a third of one in each frame.
TEST_P(Frames, KeepAnEdgeSharpWhileTheCameraMoves) {
  // It covers half of column 17.
  place(rectangle_mesh(), {.color = white}, at({1.5 / 16 - 2, 0, 0}, {4, 1, 4}));
  scene.add(DirectionalLight{.irradiance = white * static_cast<float>(pi)});
  settings.environment.radiance = black;
  look_down(1);
  resize(32, 32);
  settings.sampling.scale = 0.5f;
  const Camera end = settings.camera;
  Image last;
  for (int left = 12; left >= 0; --left) {
    const Double3 shift{left / 48.0, 0, 0};
    settings.camera.eye = *end.eye + shift;
    settings.camera.target = *end.target + shift;
    last = next();
  }
  for (int x = 12; x < 23; ++x) {
    const double coverage = std::clamp(17.5 - x, 0.0, 1.0);
    EXPECT_NEAR(last.at(x, 9).x, coverage, x == 17 ? 0.15 : 0.08) << "column " << x;
  }
}

TEST_F(Stages, ShowWhatTheyHaveMade) {
  // Inside a ball, with a point light in its middle, each is known.
  constexpr float albedo = 0.5f;
  constexpr double direct = albedo / pi, all = direct / (1 - albedo);
  scene = {};
  place(Sphere{}, {.color = white * albedo});
  scene.add(PointLight{});
  look({}, {0, 0, -1}, 2);
  const std::pair<Shown, double> known[] = {{Shown::picture, all},
                                            {Shown::direct, direct},
                                            {Shown::indirect, all - direct},
                                            {Shown::albedo, albedo},
                                            {Shown::diffuse, all / albedo},
                                            {Shown::specular, 0},
                                            {Shown::glass, 0},
                                            {Shown::depth, 0.25}};
  for (const auto& [what, value] : known)
    EXPECT_NEAR(level(shown(what, 8)), value, 0.03 * value) << static_cast<int>(what);
  EXPECT_LT(largest_error(mean(shown(Shown::normal)), {0.5, 0.5, 1}), 1e-3);
  settings.realtime.antialias = false;
  EXPECT_NEAR(level(shown(Shown::history, 15)), 0.5, 0.01) << "in seconds";

  // Only bounces fill the cache, so it takes many paths to reach most of what is in view.
  look({0, 0, 0.9}, {}, 40);
  resize(60, 40);
  const Image cache = shown(Shown::cache, 40);
  EXPECT_NEAR(level(cache, [&](int x, int y) { return cache.at(x, y).x > 0; }), all, 0.05 * all);
}

TEST_F(Stages, ShowGlossGlassAndIdsWhereTheyAre) {
  settings.realtime.antialias = false;
  for (const Shown what : {Shown::specular, Shown::glass}) {
    const Image image = shown(what, 4);
    EXPECT_GT(level(image), 0) << static_cast<int>(what);
    EXPECT_EQ(image.at(23, 15), black) << static_cast<int>(what) << " on the bare floor";
  }
  const Image ids = shown(Shown::ids);
  EXPECT_EQ(ids.at(23, 15), ids.at(23, 14));
  EXPECT_NE(ids.at(23, 15), ids.at(23, 0));
}

TEST_F(Stages, ShowGivesTheDevelopedFrame) {
  settings.film.exposure_ev = 1;
  const Frame frame = draw(2);
  renderer().forget();
  for (int i = 0; i < 2; ++i) EXPECT_TRUE(renderer().advance(scene, settings).image.pixels.empty());
  Bitmap bitmap(3, 3);
  renderer().show(bitmap);
  EXPECT_EQ(bitmap.pixels, renderer().develop(frame, settings.film).pixels);
}

TEST_F(Stages, ATimeLimitSetsTheScale) {
  resize(48, 32);
  const auto rays_after = [&](int frames, float limit) {
    settings.sampling.time_limit_seconds = limit;
    for (int i = 1; i < frames; ++i) renderer().advance(scene, settings);
    const Frame frame = draw();
    EXPECT_EQ(frame.image.width, 48);
    return static_cast<double>(frame.rays);
  };
  constexpr float generous = 1000, impossible = 1e-6f;
  const double whole = rays_after(1, generous);
  EXPECT_GT(rays_after(10, generous), 0.6 * whole);
  EXPECT_LT(rays_after(10, impossible), 0.2 * whole);
  EXPECT_GT(rays_after(12, generous), 0.6 * whole);
  settings.sampling.scale = 1;
  EXPECT_GT(rays_after(10, impossible), 0.6 * whole) << "a scale that is asked for holds";
}

TEST_F(Stages, ProgressCanEndAPicture) {
  settings.sampling.spp = 10;
  EXPECT_EQ(render([](const Progress& progress) { return progress.fraction < 0.25; }).samples_per_pixel, 3);
}

TEST_F(Stages, RefuseWhatTheyCannotDoAndGoOn) {
  Bitmap bitmap;
  EXPECT_THAT([&] { renderer().show(bitmap); }, ThrowsMessage<Error>(HasSubstr("no real-time frame")));
  const Image first = next();
  const std::pair<const char*, void (*)(Settings&)> faults[] = {
      {"shadow catcher", [](Settings& s) { s.ground.mode = GroundMode::shadow; }},
      {"Open Image Denoise", [](Settings& s) { s.sampling.denoise = Denoise::oidn; }},
      {"pixels", [](Settings& s) { s.film.width = s.film.height = 16000; }},
      {"scale", [](Settings& s) { s.sampling.scale = 2; }},
      {"fps", [](Settings& s) { s.sampling.fps = 0; }},
      {"must differ", [](Settings& s) { s.camera.target = s.camera.eye; }}};
  for (const auto& fault : faults) {
    Settings wrong = settings;
    fault.second(wrong);
    EXPECT_THAT([&] { renderer().advance(scene, wrong); }, ThrowsMessage<Error>(HasSubstr(fault.first)));
  }

  const Id<Material> gone = scene.add(Material{});
  const Id<Object> holder = scene.add(Object{Sphere{}, gone});
  scene.remove(gone);
  EXPECT_THAT([&] { next(); }, ThrowsMessage<Error>(HasSubstr("removed")));
  scene.remove(holder);
  EXPECT_NEAR(level(next(4)) / level(first), 1, 0.15);
}

/// A large buffer is mapped apart, but has a record here.
double heap_bytes() {
#if defined(__SANITIZE_ADDRESS__)
  return static_cast<double>(__sanitizer_get_current_allocated_bytes());
#else
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
#endif
}

TEST(Memory, IsFlatOverTenThousandFramesWithEditsAndResizes) {
  Take take({.device = DeviceKind::cpu, .threads = 1});
  Scene& scene = take.scene;
  take.place(rectangle_mesh(), {}, at({}, {4, 1, 4}));
  const Id<PointLight> light = scene.add(PointLight{{0, 2, 0}});
  const Id<VoxelGrid> voxels = scene.add(VoxelGrid{});
  scene.edit(voxels).set({0, 0, 0}, Voxel::color(9, 9, 9));
  take.place(voxels, {}, at({}, grey(0.1)));
  take.look_down(1);
  take.use(all_reuse);
  // Journals of edits grow, up to a limit.
  for (int i = 0; i < 20'000; ++i) scene.edit(voxels).set({1, 0, 0}, Voxel::color(i % 2, 0, 0));

  Bitmap bitmap;
  const auto run = [&](int frames) {
    for (int left = std::max(affordable(affordable(frames)), 1); left > 0; --left)
      take.renderer().advance(scene, take.settings);
    take.renderer().show(bitmap);
  };
  // A hundred frames, after which the scene is as it was.
  const auto round = [&](int n) {
    const Id<Mesh> mesh = scene.add(box_mesh());
    const Id<Material> material = scene.add(n % 2 == 0 ? glass() : lamp(white));
    const Id<Object> thing = scene.add(Object{mesh, material, at({}, grey(0.5))});
    take.resize(3 + n % 7, 2 + n % 3);
    run(10);
    scene.edit(thing).transform.origin.x = 0.2;
    scene.edit(light).intensity = white * static_cast<float>(1 + n % 5);
    const Int3 cell{n % 2 * 1000, n % 5 * 100, 100 + n * 7 % 20 * 50};
    scene.edit(voxels).set(cell, Voxel::color(1, 2, 3));
    run(10);
    scene.edit(voxels).set(cell, {});
    scene.remove(thing);
    scene.remove(material);
    scene.remove(mesh);
    take.resize(4, 2);
    run(80);
  };
  constexpr int rounds = 100 / leniency;
  std::vector<double> bytes(rounds);
  for (int n = 0; n < rounds; ++n) {
    round(n);
    bytes[n] = heap_bytes();
  }
  // Pools grow a little until they are tidied, so the peaks are compared. The bound is 26 bytes a frame, and
  // less than one frame's buffers in ten resizes.
  const auto middle = bytes.begin() + rounds / 2;
  EXPECT_LT(*std::max_element(middle, bytes.end()) - *std::max_element(bytes.begin(), middle), 128 * 1024);
}

}  // namespace
}  // namespace voxlume::testing
