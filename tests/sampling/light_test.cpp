/// The samplers of lights and media.
#include <bit>
#include <numeric>

#include "sampling/lamps.hpp"
#include "support/targets.hpp"

namespace voxlume::testing {
namespace {

using std::numbers::pi;

const Material lamp{.color = {}, .emission = glow, .emit_both_sides = false};
constexpr Chart about_y{{0, 1, 0}};

Float2 pair_of(double x, double y) { return {static_cast<float>(x), static_cast<float>(y)}; }

/// Takes a cone with this 1 - cos to the unit square, evenly.
std::function<Float2(const Item&)> within_cone(Double3 axis, double versine) {
  const Double3 x = normalize(cross(axis, {1, 2, 3})), y = cross(axis, x);
  return [=](const Item& item) {
    const Double3 off = vector_of(item.direction) - axis;
    return pair_of(dot(off, off) / (2 * versine), 0.5 + std::atan2(dot(off, y), dot(off, x)) / (2 * pi));
  };
}

void expect_weights(const Stage& stage, Subject subject, const std::function<Double3(const Item&)>& wanted) {
  for (const Item& item : stage.run(subject, random_items(2000)))
    ASSERT_LT(relative_error(vector_of(item.weight), wanted(item)), 1e-3)
        << item.weight.x << " for " << wanted(item).x;
}

TEST(Pearson, GivesThePrintedTablesValues) {
  const double half = sample_count / 2.0, tenth = sample_count / 10.0;
  const double two = std::sqrt(6.635 * half / 2), ten = std::sqrt(16.919 * tenth / 2);
  EXPECT_NEAR(p_value({half + two, half - two, 0}, {0.5, 0.5, 0}), 0.01, 1e-4);
  std::vector<double> counts(10, tenth);
  counts[0] += ten;
  counts[9] -= ten;
  EXPECT_NEAR(p_value(counts, std::vector(10, 0.1)), 0.05, 1e-4);
  EXPECT_LT(p_value({2 * half - 20, 20}, {1, 0}), significance);
}

TEST(Medium, ScattersByHenyeyAndGreenstein) {
  for (const float g : {0.0f, -0.6f, 0.95f}) {
    const Stage stage({{.transmission = 1, .scattering = 1, .scattering_anisotropy = g}});
    const Fit fit = fit_directions(stage, Subject::sample_phase, Subject::eval_phase, {{{0, 0, -1}, 1 - g}});
    EXPECT_TRUE(fit.holds()) << fit << " for " << g;
    double forward = 0;
    for (const Item& item : stage.run(Subject::sample_phase, random_items(40000)))
      forward -= item.direction.z;
    EXPECT_NEAR(forward / 40000, g, 0.012);
  }
}

TEST(Medium, FreeFlightsAreExponentialInASolidAndInALayerOfFog) {
  Stage stage({{.transmission = 1, .attenuation_color = {1, 0.5f, 0.25f}, .scattering = 3}});
  constexpr int cells = 200;
  const auto survivors = [&](double begin, double density) {
    return counts_of(stage, Subject::sample_flight, cells, [&](const Item& item) {
      return static_cast<int>(std::exp(density * (begin - item.distance)) * (cells - 1e-3));
    });
  };
  std::vector shares(cells, 1.0 / cells);
  EXPECT_GT(p_value(survivors(0, 3), shares), significance);
  expect_weights(stage, Subject::sample_flight,
                 [](const Item&) { return Double3{1, 0.5, 0.25} * std::exp(-3); });

  // The ray meets the layer after half a unit, and three in four collide before they leave it.
  stage.setup.first_material = 0;
  stage.setup.frame.fog = {.density = std::log(4.0f) / 2, .bottom = -1, .top = 0.2f};
  stage.setup.position = {0, 0.5f, 0};
  stage.setup.wo = {0.8f, -0.6f, 0};
  std::fill_n(shares.begin(), cells / 4, 0);
  shares[0] = 0.25;
  EXPECT_GT(p_value(survivors(0.5, std::log(4) / 2), shares), significance);
  expect_weights(stage, Subject::sample_flight,
                 [](const Item&) { return Double3{1, 1, 1} * std::sqrt(0.5); });
}

TEST(Subsurface, RadiiFollowBurleysProfileInEachChannel) {
  const Double3 d{0.5, 0.1, 0.02};
  const Stage stage({{.subsurface = 1, .subsurface_distance = Color(d)}});
  const auto within = [](double r) { return 1 - std::exp(-r) / 4 - 0.75 * std::exp(-r / 3); };
  EXPECT_GT(fit_uniform(stage, Subject::sample_dive,
                        [&](const Item& item) {
                          const double r = item.distance;
                          return pair_of((within(r / d.x) + within(r / d.y) + within(r / d.z)) / 3,
                                         0.5 + std::atan2(item.direction.y, item.direction.x) / (2 * pi));
                        }),
            significance);
  expect_weights(stage, Subject::sample_dive, [&](const Item& item) {
    Double3 density;
    for (int c = 0; c < 3; ++c)
      density[c] = (std::exp(-item.distance / d[c]) + std::exp(-item.distance / (3 * d[c]))) / d[c];
    EXPECT_NEAR(item.direction.z, std::sqrt(0.5), 1e-5) << "only at 45 degrees is the radius the depth";
    return density * 3 / (density.x + density.y + density.z);
  });
}

TEST(Dispersion, WavelengthsAddUpToWhite) {
  EXPECT_LT(relative_error(Stage(Scene{}).mean_weight(Subject::sample_wavelength, 4096), {1, 1, 1}), 1e-4);
}

TEST(Sun, IsSampledEvenlyAtAnySize) {
  for (const float diameter : {0.5f, 90.0f}) {
    Scene scene;
    scene.settings.environment.radiance = Color{};
    scene.settings.sun = {
        .azimuth_degrees = 90, .elevation_degrees = 30, .diameter_degrees = diameter, .irradiance = glow};
    const Stage stage(scene);
    const double cosine = std::cos(radians(diameter / 2));
    EXPECT_GT(fit_uniform(stage, Subject::sample_sky, within_cone({std::sqrt(0.75), 0.5, 0}, 1 - cosine)),
              significance);
    expect_weights(stage, Subject::sample_sky, [&](const Item&) { return Double3(glow) * 2 / (1 + cosine); });
  }
}

/// Dim noise, with this many texels far brighter.
Scene under_map(int width, int height, int bright, float rotation) {
  Image map(width, height);
  std::mt19937 random(width);
  for (Color& texel : map.pixels) texel = Color{1, 1, 1} + glow * static_cast<float>(random() % 100) / 100;
  for (int i = 0; i < bright; ++i) map.pixels[random() % map.pixels.size()] = glow * 500;
  Scene scene;
  scene.settings.environment = {.map = std::make_shared<Image>(map), .rotation_degrees = rotation};
  return scene;
}

TEST(Map, IsSampledByThePdfThatItGivesADirection) {
  for (const Scene& scene : {under_map(33, 15, 1, 0), under_map(37, 15, 40, 123), under_map(7, 5, 9, -360),
                             under_map(1, 3, 1, 0), under_map(3, 2, 1, 45), under_map(64, 16, 0, 10)}) {
    const Stage stage(scene);
    SCOPED_TRACE(stage.setup.frame.sky.map.width);
    ASSERT_EQ(stage.setup.frame.sky.map_chance, 1);
    const Fit fit = fit_directions(stage, Subject::sample_map, Subject::eval_map, {about_y});
    EXPECT_TRUE(fit.holds()) << fit;
  }
}

Scene under_everything() {
  Scene scene = under_map(7, 5, 3, 70);
  scene.settings.environment.map_strength = 0.01f;
  scene.settings.sun = {.azimuth_degrees = 0, .diameter_degrees = 1, .irradiance = glow};
  scene.add(DirectionalLight{{2, 0, 0}, glow * 4});
  scene.add(DirectionalLight{{0, -1, 0}, {}});
  scene.add(DirectionalLight{{0, 0, 3}, {0, 0, 9}});
  return scene;
}

TEST(Sky, SharesItsSamplesAmongSunMapAndBeamsWithoutLosingLight) {
  const Stage stage(under_everything());
  const layout::Sky& sky = stage.setup.frame.sky;
  std::vector<Double3> light(4);
  const std::vector<double> counts = counts_of(stage, Subject::sample_sky, 4, [&](const Item& item) {
    const int kind = item.direction.x == -1 ? 0 : item.direction.z == -1 ? 1 : item.pdf > 100 ? 2 : 3;
    light[kind] = light[kind] + vector_of(item.weight) / sample_count;
    return kind;
  });
  const double first = luminance(glow * 4) / luminance(glow * 4 + Color{0, 0, 9});
  EXPECT_GT(p_value(counts,
                    {sky.beam_chance * first, sky.beam_chance * (1 - first), sky.sun_chance, sky.map_chance}),
            significance);
  for (int kind = 0; const Color wanted : {glow * 4, Color{0, 0, 9}, glow}) {
    EXPECT_LT(relative_error(light[kind], Double3(wanted)), 4 / std::sqrt(counts[kind])) << kind;
    ++kind;
  }

  // A path that is as likely as the light's sample takes half of the light.
  const std::vector<Item> samples = stage.run(Subject::sample_sky, random_items(2000)),
                          found = stage.run(Subject::eval_sky, samples);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (samples[i].pdf > 1e6 || samples[i].pdf < 1e-2) continue;
    EXPECT_LT(relative_error(vector_of(found[i].weight) * 2, vector_of(samples[i].weight)), 1e-3) << i;
  }
}

Double3 end_of(const Stage& stage, const Item& item) {
  return vector_of(stage.setup.position) + vector_of(item.direction) * item.distance;
}

Double3 flat_weight(const Item& item, Double3 normal, double area) {
  return Double3(glow) *
         (area * std::max(-dot(normal, vector_of(item.direction)), 0.0) / (item.distance * item.distance));
}

TEST(Lamp, ATriangleIsSampledEvenlyByArea) {
  Scene scene;
  scene.add(Object{scene.add(Mesh{{{0, 0, 0}, {2, 0, 0}, {0, 0.5f, 0}}, {{0, 1, 2}}}), scene.add(lamp)});
  Stage stage(scene);
  stage.setup.position = {0.3f, -0.4f, 1};
  EXPECT_GT(fit_uniform(stage, Subject::sample_lamps,
                        [&](const Item& item) {
                          const Double3 p = end_of(stage, item) * Double3{0.5, 2, 0};
                          return pair_of(std::pow(p.x + p.y, 2), p.x / (p.x + p.y));
                        }),
            significance);
  expect_weights(stage, Subject::sample_lamps,
                 [](const Item& item) { return flat_weight(item, {0, 0, 1}, 0.5); });
}

TEST(Lamp, AVoxelsFacesAreSampledEvenlyByArea) {
  Scene scene;
  VoxelGrid grid;
  grid.set({}, Voxel::color(255, 255, 255));
  scene.add(Object{scene.add(grid), scene.add(lamp)});
  scene.settings.sampling.lamps = LampSampler::power;
  Stage stage(scene);
  stage.setup.position = {3, -2, 4};
  const auto face_of = [](Double3 p) {
    const Double3 reach = max(p - Double3{0.5, 0.5, 0.5}, Double3{0.5, 0.5, 0.5} - p);
    const int axis = reach.x == max_component(reach) ? 0 : reach.y > reach.z ? 1 : 2;
    return std::pair{axis, p[axis] > 0.5 ? 1 : 0};
  };
  EXPECT_GT(fit_uniform(stage, Subject::sample_lamps,
                        [&](const Item& item) {
                          const Double3 p = end_of(stage, item);
                          const auto [axis, side] = face_of(p);
                          return pair_of((axis + p[(axis + 1) % 3]) / 3, (side + p[(axis + 2) % 3]) / 2);
                        }),
            significance);
  expect_weights(stage, Subject::sample_lamps, [&](const Item& item) {
    const auto [axis, side] = face_of(end_of(stage, item));
    Double3 normal;
    normal[axis] = 2 * side - 1;
    return flat_weight(item, normal, 6);
  });
}

TEST(Lamp, ASphereIsSampledEvenlyByItsCone) {
  Stage stage({{.emission = glow}});
  const Double3 axis = normalize(Double3{2, -1, 0.5});
  for (const double distance : {0.6, 1.01, 300.0}) {
    stage.setup.position = triple_of(axis * -distance);
    const double versine = distance < 1 ? 2 : 1 - std::sqrt(1 - 1 / (distance * distance));
    EXPECT_GT(fit_uniform(stage, Subject::sample_lamps, within_cone(axis, versine)), significance)
        << distance;
    expect_weights(stage, Subject::sample_lamps, [&](const Item& item) {
      // It stops just short of the sphere.
      const double gap = (length(end_of(stage, item)) - 1) * (distance < 1 ? -1 : 1);
      EXPECT_TRUE(gap > 0 && gap < 1e-5 * (1 + distance)) << gap << " from " << distance;
      return Double3(glow) * (2 * pi * versine);
    });
  }
}

class Samplers : public OnEachTarget {};
VOXLUME_TEST_ON_EACH_TARGET(Samplers);

TEST_P(Samplers, AgreeWithTheFastestTarget) {
  const auto expect_same = [&](Stage stage, Subject subject) {
    stage.setup.position = {0.4f, 0.2f, 1.5f};
    const std::vector<Item> numbers = random_items(1000), wanted = stage.run(subject, numbers);
    stage.target = GetParam();
    int strays = 0;
    for (std::size_t i = 0; const Item& found : stage.run(subject, numbers)) {
      const Item& other = wanted[i++];
      const double error = std::max({relative_error(vector_of(found.weight), vector_of(other.weight)),
                                     relative_error(vector_of(found.direction), vector_of(other.direction)),
                                     relative_error({found.pdf}, {other.pdf}),
                                     relative_error({found.distance}, {other.distance})});
      strays += error > 1e-2 ? 1 : 0;
    }
    // Rounding may tip a choice.
    EXPECT_LE(strays, 5) << "subject " << static_cast<int>(subject);
  };
  const Stage medium(
      {{.transmission = 1, .subsurface_distance = glow, .scattering = 2, .scattering_anisotropy = 0.7f}});
  for (const Subject subject :
       {Subject::sample_phase, Subject::sample_flight, Subject::sample_dive, Subject::sample_wavelength})
    expect_same(medium, subject);
  expect_same(Stage(under_everything()), Subject::sample_sky);
  for (const LampSampler sampler : {LampSampler::power, LampSampler::tree})
    expect_same(Stage(many_lamps(30, sampler)), Subject::sample_lamps);
}

}  // namespace
}  // namespace voxlume::testing
