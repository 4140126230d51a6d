/// Every lobe and preset: how it is sampled, how much it returns, and its closed forms.
#include "sampling/fit.hpp"
#include "support/extremes.hpp"
#include "support/optics.hpp"
#include "support/targets.hpp"

namespace voxlume::testing {
namespace {

using std::numbers::pi;

constexpr Color white{1, 1, 1}, orange{0.9f, 0.5f, 0.2f};
const Double3 tilted = normalize(Double3{0.3, -0.2, 1});

/// Each is rough enough for even cells to resolve.
const std::vector<Material> lobes{
    {.name = "diffuse"},
    {.name = "rough_diffuse", .diffuse_roughness = 1},
    {.name = "metal", .roughness = 0.5f, .metallic = 1},
    {.name = "complex_metal",
     .roughness = 0.8f,
     .metallic = 1,
     .metal_eta = {0.2f, 1, 3},
     .metal_k = {3, 2, 1}},
    {.name = "anisotropic_metal", .roughness = 0.4f, .metallic = 1, .anisotropy = 0.8f},
    {.name = "gloss", .roughness = 0.4f, .specular = 1},
    {.name = "tinted_gloss", .roughness = 0.6f, .specular = 1, .specular_color = {9, 1, 0}},
    {.name = "anisotropic_gloss", .roughness = 0.4f, .specular = 1, .anisotropy = 0.6f},
    {.name = "rough_glass", .roughness = 0.6f, .transmission = 1},
    {.name = "tinted_glass",
     .roughness = 0.7f,
     .specular = 1,
     .transmission = 0.7f,
     .specular_color = {9, 1, 0}},
    {.name = "rough_sheet", .roughness = 0.5f, .transmission = 1, .thin = true},
    {.name = "coat", .coat = 1, .coat_roughness = 0.4f},
    {.name = "tilted_coat", .coat = 1, .coat_roughness = 0.5f, .coat_ior = 2.5f},
    {.name = "sheen", .sheen = 1, .sheen_roughness = 0.3f},
    {.name = "film_on_gloss", .roughness = 0.4f, .specular = 1, .iridescence = 1, .film_ior = 2},
    {.name = "film_on_metal", .roughness = 0.4f, .metallic = 1, .iridescence = 0.8f},
    {.name = "film_on_glass", .roughness = 0.6f, .transmission = 1, .iridescence = 1, .film_ior = 2},
    {.name = "film_on_sheet", .roughness = 0.5f, .transmission = 1, .thin = true, .iridescence = 1},
    {.name = "subsurface", .roughness = 0.5f, .specular = 1, .subsurface = 0.5f},
    {.name = "leaf", .thin = true, .subsurface = 0.4f},
    {.name = "all_on_a_solid",
     .roughness = 0.6f,
     .metallic = 0.2f,
     .specular = 0.8f,
     .transmission = 0.4f,
     .diffuse_roughness = 0.5f,
     .coat = 0.7f,
     .coat_roughness = 0.4f,
     .sheen = 0.5f,
     .iridescence = 0.5f,
     .subsurface = 0.3f},
    {.name = "all_on_a_sheet",
     .roughness = 0.5f,
     .metallic = 0.2f,
     .specular = 0.8f,
     .transmission = 0.4f,
     .thin = true,
     .diffuse_roughness = 0.5f,
     .coat = 0.7f,
     .coat_roughness = 0.4f,
     .sheen = 0.5f,
     .iridescence = 0.5f,
     .subsurface = 0.3f}};

Material colored(Material material, Color color) {
  material.color = color;
  return material;
}

bool is_solid(const Material& material) { return material.transmission > 0 && !material.thin; }

Fit fit_bsdf(const Stage& stage, const std::vector<Chart>& charts = {{}}) {
  return fit_directions(stage, Subject::sample_bsdf, Subject::eval_bsdf, charts);
}

/// Measured ever more finely, until its red is clearly above `low` and all of it clearly under `high`.
Double3 albedo_of(const Stage& stage, double low, double high) {
  for (const auto& [count, noise] : {std::pair{1 << 11, 0.002}, {1 << 15, 0.0005}}) {
    const Double3 albedo = stage.mean_weight(Subject::sample_bsdf, count);
    if (albedo.x > low + noise && max_component(albedo) < high - noise) return albedo;
  }
  return stage.mean_weight(Subject::sample_bsdf, 1 << 19);
}

class Lobe : public ::testing::TestWithParam<std::size_t> {
 protected:
  static Stage stage_of(const std::vector<Material>& materials) {
    Stage stage(materials);
    stage.setup.material_count = 1;
    if (lobes[GetParam()].name == "tilted_coat") stage.setup.coat_normal = triple_of(tilted);
    return stage;
  }

  /// Ends of the range are as likely as its inside, and low values likelier than high ones.
  float between(float low, float high) {
    const float u = std::clamp(1.2f * 0x1p-32f * static_cast<float>(random()) - 0.1f, 0.0f, 1.0f);
    return std::lerp(low, high, random() % 2 == 0 ? u : u * u * u);
  }

  /// White, with any roughness, and indices within `indices`.
  Material varied(Float2 indices) {
    const auto index = [&] { return between(indices.x, indices.y); };
    Material m = colored(lobes[GetParam()], white);
    m.roughness = between(0, 1);
    m.ior = index();
    if (m.diffuse_roughness > 0) m.diffuse_roughness = between(0, 1);
    if (m.anisotropy > 0) m.anisotropy = 1 - between(0, 1);
    if (m.coat > 0) std::tie(m.coat_roughness, m.coat_ior) = std::pair{between(0, 1), index()};
    if (m.sheen > 0) m.sheen_roughness = between(0, 1);
    if (m.iridescence > 0)
      std::tie(m.film_ior, m.film_nanometers) = std::pair{between(1, 5), between(0, 1500)};
    return m;
  }

  /// Searches for the material and view whose albedo is farthest from 1, as the tables are interpolated.
  void expect_white(Float2 cosines, Float2 indices, double most_loss = 0.005, double most_gain = 0.005) {
    std::vector<Material> materials(256);
    std::ranges::generate(materials, [&] { return varied(indices); });
    Stage stage = stage_of(materials);
    // These absorb: a metal with an index, and a film on a metal.
    const Material& lobe = lobes[GetParam()];
    const bool lossless = lobe.metal_k == Color{} && lobe.metallic * lobe.iridescence == 0;
    // As in glTF, the base loses in every channel what a tinted gloss takes in its brightest.
    const bool tinted = lobe.specular_color != white;
    double worst = -1;  // In multiples of what is allowed.
    std::string where;
    for (const Material& material : std::span(materials).first(affordable(256))) {
      const double cosine = between(cosines.x, cosines.y), azimuth = between(0, 360);
      stage.setup.wo = triple_of(direction_at(cosine, azimuth));
      stage.setup.behind = random() % 2 == 0;
      stage.setup.least_chance = random() % 4 == 0 ? 0.25f : 0;
      const double beaten = std::max(worst, 1.0);
      const Double3 albedo = albedo_of(stage, lossless ? 1 - most_loss * beaten : -1, 1 + most_gain * beaten);
      ASSERT_TRUE(is_finite(albedo)) << describe(material);
      for (int c = 0; c < 3; ++c) {
        const double loss = lossless && (!tinted || c == 0) ? 1 - albedo[c] : 0;
        const double error = std::max(loss / most_loss, (albedo[c] - 1) / most_gain);
        if (error <= worst) continue;
        worst = error;
        where = std::to_string(albedo[c]) + " for " + describe(material) + "cosine " +
                std::to_string(cosine) + ", azimuth " + std::to_string(azimuth) +
                (stage.setup.behind ? ", from behind" : "");
      }
      ++stage.setup.first_material;
    }
    RecordProperty("worst", where);
    EXPECT_LE(worst, 1) << where;
  }

  std::mt19937 random{1};
};
INSTANTIATE_TEST_SUITE_P(, Lobe, ::testing::Range(std::size_t{0}, lobes.size()),
                         [](const auto& test) { return lobes[test.param].name; });

TEST_P(Lobe, IsSampledByItsPdf) {
  Stage stage = stage_of({colored(lobes[GetParam()], orange)});
  for (const bool behind : {false, true}) {
    if (behind && !is_solid(lobes[GetParam()])) continue;
    // From behind, about half of the facets are past the critical angle.
    stage.setup.wo = triple_of(direction_at(behind ? 0.75 : 0.4, 35));
    stage.setup.behind = behind;
    const Fit fit = fit_bsdf(stage);
    EXPECT_TRUE(fit.holds()) << fit << (behind ? " from behind" : "");
  }
}

TEST_P(Lobe, ReturnsAllOfTheLight) { expect_white({0.1f, 1}, {1.1f, 5}); }
// These corners have the limits that docs/materials.md states.
TEST_P(Lobe, ReturnsAllOfTheLightAtAGrazingAngle) { expect_white({0.02f, 0.1f}, {1.1f, 5}, 0.008); }
TEST_P(Lobe, ReturnsAllOfTheLightWhereIndicesNearlyMatch) { expect_white({0.1f, 1}, {1, 1.1f}, 0.008); }
TEST_P(Lobe, ReturnsAllOfTheLightAtTheHorizon) { expect_white({0.002f, 0.02f}, {1, 5}, 0.06, 0.007); }

TEST(FirstVertex, FavoursReflectionsAndIsStillSampledByItsPdf) {
  const Material materials[] = {{.roughness = 0.1f, .specular = 1},
                                {.roughness = 0.6f, .transmission = 1},
                                {.roughness = 0.2f, .specular = 1, .coat = 1, .coat_roughness = 0.05f}};
  for (const Material& material : materials) {
    Stage stage({material});
    stage.setup.wo = triple_of(direction_at(0.8));
    stage.setup.least_chance = 0.25f;
    const Fit fit = fit_bsdf(stage, {{direction_at(0.8, 180), material.transmission > 0 ? 1e3 : 0.005}});
    EXPECT_TRUE(fit.holds()) << fit << " for " << describe(material);
  }
}

class Preset : public ::testing::TestWithParam<std::size_t> {};
INSTANTIATE_TEST_SUITE_P(, Preset, ::testing::Range(std::size_t{0}, material_presets().size()),
                         [](const auto& test) { return material_presets()[test.param].name; });

TEST_P(Preset, IsSampledByItsPdfAndReturnsNoMoreThanItIsGiven) {
  const Material& preset = material_presets()[GetParam()];
  Stage stage({preset});
  for (const bool behind : {true, false}) {
    for (const double cosine : {0.01, 0.1, 0.4, 1.0, 0.8}) {
      stage.setup.wo = triple_of(direction_at(cosine, 35));
      stage.setup.behind = behind;
      const double albedo = max_component(albedo_of(stage, -1, 1.005));
      EXPECT_LE(albedo, preset.color == Color{} || preset.unlit ? 0 : 1.005) << cosine;
    }
  }
  // Those give no samples, and a cloud has no surface.
  if (preset.color == Color{} || preset.unlit || preset.ior == 1) return;

  const Double3 mirrored = direction_at(0.8, 215);
  const double bent = preset.thin ? 0.8 : std::sqrt(1 - 0.36 / (preset.ior * preset.ior));
  std::vector<Chart> charts{{}};
  stage.setup.least_chance = 0.25f;
  if (preset.coat > 0 || preset.roughness < 0.3f) charts = {{mirrored, preset.coat > 0 ? 2e-4 : 0.05}};
  if (preset.transmission > 0) charts = {{mirrored, 2e-4, 0.5}, {direction_at(-bent, 215), 1e-4, 0.5}};
  const Fit fit = fit_bsdf(stage, charts);
  EXPECT_TRUE(fit.holds()) << fit;
}

/// What a smooth material sends to one side.
Double3 mirror_share(Stage& stage, double cosine, double side = 1) {
  stage.setup.wo = triple_of(direction_at(cosine));
  stage.spoil = [side](Item& item) {
    item.weight = item.direction.z * side > 0 ? item.weight : layout::Triple{};
  };
  return stage.mean_weight(Subject::sample_bsdf, 1 << 14);
}

TEST(Smooth, MetalsGlossesCoatsAndGlassFollowFresnel) {
  const auto expect = [](const Material& material, bool behind,
                         const std::function<double(double, int)>& share) {
    Stage stage({material});
    stage.setup.behind = behind;
    for (const double cosine : {1.0, 0.8, 0.7, 0.3, 0.05}) {
      const Double3 found = mirror_share(stage, cosine);
      for (int c = 0; c < 3; ++c)
        EXPECT_NEAR(found[c], share(cosine, c), 1e-3) << describe(material) << cosine;
    }
  };
  for (Material metal : material_presets()) {
    metal.roughness = 0;
    if (metal.metal_k != Color{})
      expect(metal, false,
             [&](double cosine, int c) { return fresnel(cosine, {metal.metal_eta[c], metal.metal_k[c]}); });
  }
  expect({.color = orange, .roughness = 0, .metallic = 1}, false,
         [](double cosine, int c) { return std::lerp<double>(orange[c], 1, std::pow(1 - cosine, 5)); });
  const auto face = [](double cosine, int /*channel*/) { return fresnel(cosine, 1.5); };
  expect({.color = {}, .roughness = 0, .specular = 1}, false, face);
  expect({.color = {}, .roughness = 0, .specular = 1}, true, face);
  expect({.color = {}, .coat = 1}, false, face);
  expect(material_preset("glass"), false, face);
  expect(material_preset("glass"), true, [](double cosine, int) { return fresnel(cosine, 1 / 1.5); });
  expect(material_preset("thin_glass"), true,
         [&](double cosine, int) { return 2 / (1 + 1 / face(cosine, 0)); });
}

TEST(Smooth, AFilmOfAQuarterWaveCancelsGreenAndOneOfNothingChangesNothing) {
  const auto film = [](float ior, float nanometers) {
    Stage stage({{.color = {},
                  .roughness = 0,
                  .specular = 1,
                  .iridescence = 1,
                  .film_ior = ior,
                  .film_nanometers = nanometers}});
    return mirror_share(stage, 1);
  };
  const float matched = std::sqrt(1.5f);
  EXPECT_LT(film(matched, 540 / (4 * matched)).y, 0.002);
  EXPECT_NEAR(film(matched, 540 / (2 * matched)).y, 0.04, 0.002);
  EXPECT_NEAR(film(2, 540.0f / (4 * 2)).y, std::pow((4 - 1.5) / (4 + 1.5), 2), 0.005);
  for (const float ior : {1.0f, 1.3f, 2.0f})
    EXPECT_LT(relative_error(film(ior, 0), {0.04, 0.04, 0.04}), 0.05) << ior;
}

/// Equations 20, 21, 33 and 34 of Walter et al. (2007), times the cosine. Transmission is for importance,
/// which no change of index scales.
double walter(Double3 wo, Double3 wi, double alpha_x, double alpha_y, double eta) {
  const Double3 sum = wo + wi * (wi.z < 0 ? eta : 1), h = normalize(sum) * (sum.z < 0 ? -1 : 1);
  if (dot(wo, h) <= 0 || dot(wi, h) * wi.z <= 0) return 0;
  const auto g1 = [&](Double3 w) {
    return 2 / (1 + length(w * Double3{alpha_x, alpha_y, 1}) / std::abs(w.z));
  };
  const double d =
      1 / (pi * alpha_x * alpha_y * std::pow(length(h * Double3{1 / alpha_x, 1 / alpha_y, 1}), 4));
  const double f = eta > 0 ? fresnel(dot(wo, h), eta) : 1;
  return d * g1(wo) * g1(wi) / wo.z *
         (wi.z > 0 ? f / 4 : (1 - f) * eta * eta * -dot(wi, h) * dot(wo, h) / dot(sum, sum));
}

TEST(Rough, GlassAndMetalAreWaltersModelTimesOneGain) {
  const auto expect = [](const Material& material, bool behind, double alpha_x, double eta) {
    Stage stage({material});
    const Double3 wo = direction_at(0.7, 35);
    stage.setup.wo = triple_of(wo);
    stage.setup.behind = behind;
    double gain = 0;
    for (const Item& item : stage.run(Subject::sample_bsdf, random_items(1000))) {
      if (item.weight.x == 0) continue;
      const double ratio =
          item.weight.x * item.pdf / walter(wo, vector_of(item.direction), alpha_x, 0.25, eta);
      if (gain == 0) gain = ratio;
      ASSERT_NEAR(ratio / gain, 1, 5e-3) << describe(material) << item.direction.z;
    }
    EXPECT_GT(gain, 1);
  };
  expect({.color = white, .roughness = 0.5f, .transmission = 1}, false, 0.25, 1.5);
  expect({.color = white, .roughness = 0.5f, .transmission = 1}, true, 0.25, 1 / 1.5);
  expect({.color = white, .roughness = 0.5f, .metallic = 1, .anisotropy = 0.5f}, false, 0.25 + 0.75 * 0.25,
         0);
}

TEST(Proof, CatchesAGainAWrongPdfAndAWrongWeight) {
  Stage stage({colored(lobes[2], white)});
  stage.setup.wo = triple_of(direction_at(0.6));
  stage.spoil = [](Item& item) { item.weight.y *= 1.02f; };
  EXPECT_GT(albedo_of(stage, 0.995, 1.005).y, 1.005);
  stage.spoil = [](Item& item) { item.pdf *= 1.02f; };
  EXPECT_FALSE(fit_bsdf(stage).holds());
  // This one has the right integral, and agrees with itself.
  stage.spoil = [](Item& item) { item.pdf *= 1 + 0.02f * leniency * (item.direction.y > 0 ? 1.0f : -1.0f); };
  EXPECT_LT(fit_bsdf(stage).p_value, significance);
  stage.spoil = [count = 0](Item& item) mutable { item.weight.x *= ++count % 97 == 0 ? 1.003f : 1; };
  EXPECT_FALSE(fit_bsdf(stage).holds());
}

// A picture cannot show this, since it drops a sample that is not finite.
TEST(Extremes, GiveOnlyFiniteWeightsThatAreNotNegative) {
  std::mt19937 random(1);
  std::vector<Material> materials(affordable(4096));
  for (Material& material : materials) take_to_extremes(material, random);
  Stage stage(materials);
  stage.setup.material_count = 1;
  std::vector<Item> numbers = random_items(64);
  const float ends[] = {0, 0.5f, 1 - 0x1p-24f};
  for (int i = 0; i < 27; ++i) numbers[i].direction = {ends[i % 3], ends[i / 3 % 3], ends[i / 9]};
  for (const Material& material : materials) {
    stage.setup.wo = triple_of(direction_at(extreme_in({1e-5, 1}, random), 45.0 * (random() % 8)));
    stage.setup.behind = random() % 2 == 0;
    stage.setup.least_chance = random() % 2 == 0 ? 0.25f : 0;
    const std::vector<Item> samples = stage.run(Subject::sample_bsdf, numbers);
    for (const std::vector<Item>& items : {samples, stage.run(Subject::eval_bsdf, samples)}) {
      for (const Item& item : items) {
        const Double3 weight = vector_of(item.weight);
        ASSERT_TRUE(
            is_finite(weight) && max_component(-weight) <= 0 &&
            (weight == Double3{} || (is_finite(vector_of(item.direction)) && std::isfinite(item.pdf))))
            << weight.x << " " << weight.y << " " << weight.z << " with pdf " << item.pdf << " for "
            << describe(material) << "cosine " << stage.setup.wo.z << ", behind " << stage.setup.behind
            << ", item " << &item - items.data();
      }
    }
    ++stage.setup.first_material;
  }
}

class Bsdfs : public OnEachTarget {};
VOXLUME_TEST_ON_EACH_TARGET(Bsdfs);

TEST_P(Bsdfs, AreTheSameAmongOtherMaterialsAsAloneOnTheFastestTarget) {
  std::vector<Material> materials = lobes;
  for (Material& material : materials) material.color = orange;
  Stage mixed(materials);
  const std::vector<Item> numbers = random_items(100 * static_cast<int>(lobes.size()));
  for (const bool behind : {false, true}) {
    mixed.setup.wo = triple_of(direction_at(0.6, 35));
    mixed.setup.behind = behind;
    Stage alone = mixed, target = mixed;
    target.target = GetParam();
    alone.setup.material_count = 1;
    const std::vector<Item> samples = target.run(Subject::sample_bsdf, numbers);
    for (std::size_t m = 0; m < lobes.size(); ++m, ++alone.setup.first_material) {
      std::vector<Item> own;
      for (std::size_t i = m; i < numbers.size(); i += lobes.size()) own.push_back(numbers[i]);
      for (std::size_t i = m; const Item& wanted : alone.run(Subject::sample_bsdf, own)) {
        const Item& found = samples[std::exchange(i, i + lobes.size())];
        ASSERT_LT(relative_error(vector_of(found.weight), vector_of(wanted.weight), 1), 1e-3)
            << lobes[m].name;
        if (vector_of(wanted.weight) == Double3{} || wanted.index != 0) continue;
        ASSERT_LT(relative_error(vector_of(found.direction), vector_of(wanted.direction)), 1e-3)
            << lobes[m].name;
        ASSERT_NEAR(found.pdf, wanted.pdf, 1e-3 * (1 + wanted.pdf)) << lobes[m].name;
      }
    }
  }
}

}  // namespace
}  // namespace voxlume::testing
