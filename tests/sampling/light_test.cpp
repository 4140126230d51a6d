/// The samplers of lights and media.
#include <bit>
#include <numeric>
#include <random>

#include "sampling/fit.hpp"
#include "support/targets.hpp"

namespace voxlume::testing {
namespace {

using std::numbers::pi;

constexpr Color glow{3, 2, 1};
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

std::vector<double> counts_of(const Stage& stage, Subject subject, std::size_t size,
                              const std::function<int(const Item&)>& index) {
  std::vector<double> counts(size);
  stage.draw(subject, [&](const std::vector<Item>& items) {
    for (const Item& item : items) ++counts.at(index(item));
  });
  return counts;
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

/// Lamps of every kind, size and power: in a cluster, on a wall, and in one place.
Scene many_lamps(int count, LampSampler sampler) {
  Scene scene;
  scene.settings.sampling.lamps = sampler;
  std::mt19937 random(count);
  const auto number = [&] { return 0x1p-31 * static_cast<double>(random()) - 1; };
  const auto vector = [&] { return Double3{number(), number(), number()}; };
  const Id<Mesh> triangle = scene.add(Mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}});
  VoxelGrid grid;
  grid.set({}, Voxel::color(255, 255, 255));
  const Id<VoxelGrid> voxel = scene.add(grid);
  for (int i = 0; i < count; ++i) {
    const Color light = glow * static_cast<float>(std::exp2(5 * number()));
    const Double3 place = vector() * (i % 3 == 0   ? Double3{5, 5, 0}
                                      : i % 3 == 1 ? Double3{1, 1, 1}
                                                   : Double3{}),
                  axis = vector();
    const double size = std::exp2(3 * number() - 3), degrees = i % 3 == 0 ? 0 : 180 * number();
    const Transform transform =
        Transform::translate(place) * Transform::rotate(axis, degrees) * Transform::scale({size, size, size});
    const Id<Material> material = scene.add(Material{.emission = light, .emit_both_sides = i % 11 == 5});
    if (i % 7 == 6) {
      scene.add(PointLight{place, light, i % 2 == 0 ? std::optional(axis) : std::nullopt, 0,
                           static_cast<float>(91 + 89 * number())});
    } else {
      scene.add(Object{i % 7 == 5    ? Shape{Sphere{}}
                       : i % 50 == 4 ? Shape{voxel}
                                     : Shape{triangle},
                       material, transform});
    }
  }
  return scene;
}

TEST(Alias, ChoosesLampsByPowerAndLeavesAnEvenNumber) {
  for (const int count : {3, 70'001}) {
    Scene scene;
    std::vector<double> shares(count);
    for (int i = 0; i < count; ++i) {
      shares[i] = 1 + i * 7 % 11 + (i == 2 ? 0.5 * count : 0);
      scene.add(PointLight{{1.0 * i}, glow * static_cast<float>(shares[i])});
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    scene.settings.sampling.lamps = LampSampler::power;
    const Stage stage(scene);
    // Neighbours share a cell, so that cells expect enough.
    std::vector<double> cells(std::min(count, 1009));
    for (int i = 0; i < count; ++i) {
      ASSERT_NEAR(stage.setup.scene.lamps.lamps[i].chance * total / shares[i], 1, 1e-5);
      cells[i * cells.size() / count] += shares[i] / total / 4;
    }
    std::vector<double> quarters;
    for (const double share : cells) quarters.insert(quarters.end(), 4, share);
    const auto cell_of = [&](const Item& item) {
      return static_cast<int>(item.index * cells.size() / count * 4) + static_cast<int>(item.distance * 4);
    };
    EXPECT_GT(p_value(counts_of(stage, Subject::choose_by_alias, quarters.size(), cell_of), quarters),
              significance)
        << count;
  }
}

/// Each lamp's chance, by walking the whole tree.
void walk(const Stage& stage, int node, double chance, std::vector<double>& chances) {
  const Item item = stage.run(Subject::eval_node, {{.index = node}})[0];
  const double worth[] = {item.weight.x, item.weight.y, item.weight.z, item.pdf};
  for (int i = 0; i < 4; ++i) {
    if (worth[i] == 0) continue;
    const double share = chance * worth[i] / std::reduce(worth, worth + 4);
    const int link = stage.setup.scene.lamps.nodes[node].links[i];
    if (link >= 0) {
      walk(stage, link, share, chances);
      continue;
    }
    // Lamps that have gone leave gaps.
    chances.resize(std::max<std::size_t>(chances.size(), ~link + 1));
    chances[~link] += share;
  }
}

std::vector<double> tree_chances(const Stage& stage) {
  std::vector<double> chances(stage.setup.scene.lamps.count);
  walk(stage, 0, 1, chances);
  return chances;
}

TEST(LampTree, ChoosesEachLampAsOftenAsItSays) {
  for (const int count : {1, 6, 3000}) {
    Stage stage(many_lamps(count, LampSampler::tree));
    stage.setup.position = {0.4f, 0.2f, 1.5f};
    stage.setup.normal = count == 6 ? layout::Triple{} : layout::Triple{0, 0.6f, -0.8f};
    const std::vector<double> chances = tree_chances(stage);
    // Each lamp's cell is halved by the number that is left, and the last is for finding none.
    std::vector<double> halves;
    for (const double chance : chances) halves.insert(halves.end(), 2, chance / 2);
    halves.push_back(1 - std::reduce(chances.begin(), chances.end()));
    double error = 0;
    const auto counts = counts_of(stage, Subject::choose_by_tree, halves.size(), [&](const Item& item) {
      if (item.pdf == 0) return static_cast<int>(halves.size()) - 1;
      error = std::max(error, std::abs(item.pdf / chances[item.index] - 1));
      return 2 * item.index + (item.distance < 0.5f ? 0 : 1);
    });
    EXPECT_LT(error, 1e-3) << count;
    EXPECT_GT(p_value(counts, halves), significance) << count;
  }
}

bool can_light(const Stage& stage, const layout::Lamp& one) {
  const Double3 toward = vector_of(one.corner) - vector_of(stage.setup.position),
                up = vector_of(stage.setup.normal);
  const Double3 a = vector_of(one.edge_a), b = vector_of(one.edge_b);
  const auto above = [&](Double3 p) { return up == Double3{} || dot(p, up) > 1e-5; };
  const int kind = one.bits % (1 << layout::lamp_material_shift);
  if (kind == layout::lamp_sphere) return above(toward + up * a.x);
  if (kind == layout::lamp_point)
    return above(toward) && std::bit_cast<float>(one.triangle) > dot(b, normalize(toward));
  const int bits = stage.setup.scene.materials[one.bits >> layout::lamp_material_shift].base.bits;
  return ((bits & layout::material_emits_behind) != 0 || dot(normalize(cross(a, b)), toward) < -1e-5) &&
         (above(toward) || above(toward + a) || above(toward + b) ||
          (kind == layout::lamp_face && above(toward + a + b)));
}

TEST(LampTree, LeavesOutNoLampThatCanGiveLight) {
  Stage stage(many_lamps(300, LampSampler::tree));
  const std::vector<Item> numbers = random_items(2 * affordable(320));
  int left_out = 0;
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    const auto centred = [&](std::size_t at) {
      return vector_of(numbers[at].direction) - Double3{0.5, 0.5, 0.5};
    };
    stage.setup.position =
        triple_of(centred(i) * (i % 3 == 0 ? Double3{12, 12, 0.01} : Double3{1, 1, 1} * std::exp2(i % 13)));
    stage.setup.normal = triple_of(i % 10 == 0 ? Double3{} : normalize(centred(i + 1)));
    for (int index = 0; const double chance : tree_chances(stage)) {
      ASSERT_TRUE(chance > 0 || !can_light(stage, stage.setup.scene.lamps.lamps[index]))
          << "lamp " << index << ", place " << i;
      left_out += chance == 0 ? 1 : 0;
      ++index;
    }
  }
  EXPECT_GT(left_out, 30 * numbers.size()) << "it should leave out many that cannot";
}

/// The lamps that can light the place and may be chosen.
std::size_t count_useful(const Stage& stage) {
  std::size_t count = 0;
  for (int index = 0; const double chance : tree_chances(stage))
    count += can_light(stage, stage.setup.scene.lamps.lamps[index++]) && chance > 0 ? 1 : 0;
  return count;
}

TEST(LampTree, AfterEditsOfEveryKindOfLampGivesTheLightOfAFreshOne) {
  Scene scene = many_lamps(200, LampSampler::tree);
  Stage edited(scene);
  for (int step = 0; const Item& item : random_items(600)) {
    const Double3 place = vector_of(item.direction) * 6 - Double3{3, 3, 3};
    const Id<Object> object = scene.id_at<Object>(step * 7 % scene.all<Object>().size());
    const Id<Material> material = scene.id_at<Material>(step * 11 % 200);
    switch (step++ % 6) {
      case 0: scene.edit(scene.id_at<PointLight>(step / 6 % 28)).position = place; break;
      case 1: scene.edit(material).emission = glow * (step % 5 == 0 ? 0 : 9 * item.direction.x); break;
      case 2: scene.edit(material).emit_both_sides = step % 4 == 1; break;
      case 3: scene.edit(object).visible = step % 4 == 0; break;
      default: scene.edit(object).transform = Transform::rotate(place, step) * scene.get(object).transform;
    }
    edited.follow(scene);
  }
  Stage fresh(scene);
  ASSERT_EQ(edited.setup.scene.lamps.count, fresh.setup.scene.lamps.count);
  EXPECT_NEAR(edited.setup.scene.lamps.density / fresh.setup.scene.lamps.density, 1, 1e-4);
  EXPECT_NEAR(edited.setup.scene.lamps.reach / fresh.setup.scene.lamps.reach, 1, 1e-4);
  for (const Item& item : random_items(20)) {
    const Double3 outward = normalize(vector_of(item.direction) - Double3{0.5, 0.5, 0.5});
    edited.setup.position = fresh.setup.position = triple_of(outward * 9);
    edited.setup.normal = fresh.setup.normal = triple_of(normalize(Double3{0, 1, 0} - outward));
    EXPECT_EQ(count_useful(edited), count_useful(fresh));
  }
  edited.setup.normal = fresh.setup.normal = {};
  EXPECT_LT(relative_error(edited.mean_weight(Subject::sample_lamps, 1 << 17),
                           fresh.mean_weight(Subject::sample_lamps, 1 << 17)),
            0.01);
}

/// The light that point lights give a place from all sides, and the mean square of one sample of it.
std::pair<double, double> light_and_square(Stage& stage, Double3 place) {
  stage.setup.position = triple_of(place);
  stage.setup.normal = {};
  double light = 0, square = 0;
  for (int index = 0; const double chance : tree_chances(stage)) {
    const layout::Lamp& one = stage.setup.scene.lamps.lamps[index++];
    if (chance == 0) continue;
    const double given = one.edge_a.x / std::pow(length(vector_of(one.corner) - place), 2);
    light += given;
    square += given * given / chance;
  }
  return {light, square};
}

TEST(LampTree, AfterEveryLampHasMovedIsAboutAsQuietAsAFreshOne) {
  constexpr int count = 2000;
  std::mt19937 random(1);
  const auto number = [&] { return 0x1p-32 * static_cast<double>(random()); };
  const auto point = [&] { return Double3{100 * number() - 50, 10 * number(), 100 * number() - 50}; };
  const std::function<Double3(Double3)> jump = [&](Double3) { return point(); },
                                        wander = [&](Double3 p) { return p + (point() - point()) / 10; },
                                        page = [](Double3 p) { return p + Double3{100, 0, 0}; };
  for (const auto& move : {jump, wander, page}) {
    Scene scene;
    for (int i = 0; i < count; ++i) {
      const Double3 place{100.0 * i / count - 50, point().y, point().z};
      scene.add(PointLight{place, glow * static_cast<float>(std::exp2(5 * number()))});
    }
    Stage edited(scene);
    for (int i = 0; i < 5 * count / 2; ++i) {
      Double3& position = scene.edit(scene.id_at<PointLight>(i % count)).position;
      position = move(position);
      if (i % 2 == 1) edited.follow(scene);
    }
    Stage fresh(scene);
    double excess = 0;
    constexpr int places = 40;
    for (int i = 0; i < places; ++i) {
      const Double3 place = scene.all<PointLight>()[i * count / places].position + Double3{1, -2, 0};
      double wanted = 0;
      for (const PointLight& light : scene.all<PointLight>())
        wanted += light.intensity.x / std::pow(length(light.position - place), 2);
      const auto [light, square] = light_and_square(edited, place);
      ASSERT_NEAR(light / wanted, 1, 1e-3);
      excess += std::log(square / light_and_square(fresh, place).second) / places;
    }
    EXPECT_LT(std::exp(excess), 1.1);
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
