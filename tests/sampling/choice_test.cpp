/// Choosing one of many lamps.
#include <gtest/gtest.h>

#include <bit>
#include <numeric>

#include "sampling/lamps.hpp"

namespace voxlume::testing {
namespace {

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

}  // namespace
}  // namespace voxlume::testing
