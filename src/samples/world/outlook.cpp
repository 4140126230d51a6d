#include "samples/world/outlook.hpp"

#include <map>
#include <vector>

namespace voxlume::samples {
namespace {

/// A view is judged along a fan of rays that is as wide as a 16:9 picture, out to the default distance.
constexpr int fan = 11;
constexpr double fan_slope = 0.83, lowest_slope = -0.52, view_distance = 245;

/// Cabins are sought in so many squares each way from the origin, and seen from this far back and up.
constexpr int searched_squares = 14;
constexpr double stand_back = 38, stand_above = 12;

struct Candidate {
  Outlook outlook;
  Site cabin;
  double charm = 0;

  [[nodiscard]] Double3 ahead() const { return Body{.yaw_degrees = outlook.yaw_degrees}.gaze(); }
  [[nodiscard]] Double3 right() const { return cross(ahead(), Double3{0, 1, 0}); }
};

int floor_of(double value) { return static_cast<int>(std::floor(value)); }

/// Looks over heights, which `height_at(x, z)` gives, in steps of `stride` times the distance. A fine view
/// has land in front, then water, then mountains, and no gap through which the edge of the land would show.
double charm_of_land(const Candidate& view, double stride, const auto& height_at) {
  const Double3 eye = view.outlook.eye, ahead = view.ahead(), right = view.right();
  double front = 0, water = 0, mountains = 0, peak = 0, faults = 0;
  for (int ray = 0; ray < fan; ++ray) {
    const double across = 2.0 * ray / (fan - 1) - 1, weight = (1.3 - 0.6 * across * across) / fan;
    const Double3 along = normalize(ahead + right * (fan_slope * across));
    double skyline = lowest_slope;  // The slope of the line of sight, from the bottom of the picture up.
    for (double distance = 0.1 / stride; distance < view_distance;
         distance += std::max(distance * stride, 1.0)) {
      const Double3 place = eye + along * distance;
      const int height = height_at(floor_of(place.x), floor_of(place.z));
      const double slope = (std::max(height, Terrain::sea) - eye.y) / distance;
      if (slope <= skyline) continue;
      const double share = (slope - skyline) * weight;
      skyline = slope;
      if (height < Terrain::sea) {
        water += distance < 130 ? share : 0;
      } else if (distance < 55) {
        front += share;
        faults += std::max(slope + 0.15, 0.0) * share * 30 + (distance < 14 ? 8 * share : 0);
      } else if (distance > 110 && height > 60) {
        mountains += share;
        peak = std::max(peak, height - 60.0);
      }
    }
    faults += weight * (14 * std::max(0.03 - skyline, 0.0) + 10 * std::max(skyline - 0.25, 0.0));
  }
  return 4 * std::min(front, 0.15) + 7 * std::min(water, 0.2) + 8 * std::min(mountains, 0.14) +
         std::min(peak, 50.0) / 60 - faults;
}

/// More for a view of a corner of the cabin, and most for one beside its door.
double charm_of_cabin(const Candidate& view) {
  const Double3 toward = normalize((Double3(view.cabin.foot) - view.outlook.eye) * Double3{1, 0, 1});
  return 0.8 * std::abs(toward.x * toward.z) +
         0.15 * dot(toward, Body{.yaw_degrees = 90.0 * view.cabin.quarter_turns}.gaze());
}

/// The share of the near and middle distance that the sun reaches.
double sunlit(const Terrain& terrain, const Candidate& view, double sun_yaw_degrees) {
  const Double3 sunward =
      Body{.yaw_degrees = sun_yaw_degrees, .pitch_degrees = Outlook::sun_elevation_degrees}.gaze();
  const auto ground_under = [&](Double3 place) {
    return terrain.ground(floor_of(place.x), floor_of(place.z));
  };
  double lit = 0;
  for (int i = 0; i < 9; ++i) {
    const int row = i / 3 + 1;
    Double3 place = view.outlook.eye + (view.ahead() + view.right() * (0.5 * (i % 3 - 1))) * (32.0 * row);
    place.y = std::max(ground_under(place), Terrain::sea);
    do {
      place = place + sunward * 12;
    } while (place.y < 100 && ground_under(place) < place.y);
    if (place.y >= 100) lit += 1.0 / 9;
  }
  return lit;
}

/// Views from all round each low cabin, with the cabin a third of the way across.
std::vector<Candidate> views_of_cabins(const Terrain& terrain) {
  std::vector<Candidate> views;
  for (int z = -searched_squares; z < searched_squares; ++z) {
    for (int x = -searched_squares; x < searched_squares; ++x) {
      const std::optional<Site> site = terrain.site(x, z);
      if (!site || !site->cabin || site->foot.y > Terrain::sea + 7) continue;
      for (int turn = 0; turn < 48; ++turn) {
        Candidate view{{.yaw_degrees = (turn - turn % 2) * 7.5}, *site};
        const Double3 place = Double3(site->foot) - view.ahead() * stand_back +
                              view.right() * (turn % 2 == 0 ? 0.3 * stand_back : -0.3 * stand_back);
        const int u = floor_of(place.x), v = floor_of(place.z), ground = terrain.ground(u, v);
        view.outlook.eye = {u + 0.5, site->foot.y + stand_above, v + 0.5};
        if (ground >= Terrain::sea && ground < view.outlook.eye.y - 4 && terrain.openness(u, v) <= 0)
          views.push_back(view);
      }
    }
  }
  return views;
}

/// The best of the views by a coarse map of the land, the best first.
std::vector<Candidate> shortlist(const Terrain& terrain, std::vector<Candidate> views) {
  constexpr int spacing = 12, reach = (searched_squares + 5) * Terrain::site_spacing, kept = 60;
  Raster<int> map(2 * reach / spacing + 1, 2 * reach / spacing + 1);
  const auto height_at = [&](int x, int z) {
    const int u = (x + reach) / spacing, v = (z + reach) / spacing;
    int& height = map.at(u, v);
    if (height == 0)
      height = terrain.ground(u * spacing + spacing / 2 - reach, v * spacing + spacing / 2 - reach);
    return height;
  };
  for (Candidate& view : views) view.charm = charm_of_land(view, 0.15, height_at) + charm_of_cabin(view);
  std::ranges::stable_sort(views, std::greater{}, &Candidate::charm);
  views.resize(std::min<std::size_t>(views.size(), kept));
  return views;
}

/// The land with its trees, as boxes.
class Skyline {
 public:
  explicit Skyline(const Terrain& terrain) : terrain_(terrain) {}

  /// Calls `visit` with each tree whose trunk is within `reach` in x and z.
  void each_tree(int x, int z, int reach, const auto& visit) const {
    constexpr int spacing = Terrain::tree_spacing;
    for (int v = floor_divide(z - reach, spacing); v * spacing <= z + reach; ++v) {
      for (int u = floor_divide(x - reach, spacing); u * spacing <= x + reach; ++u) {
        const auto [entry, is_new] = trees_.try_emplace({u, v});
        if (is_new) entry->second = terrain_.tree(u, v);
        const std::optional<Tree>& tree = entry->second;
        if (tree && std::max(std::abs(tree->foot.x - x), std::abs(tree->foot.z - z)) <= reach) visit(*tree);
      }
    }
  }

  int operator()(int x, int z) const {
    int top = terrain_.ground(x, z);
    each_tree(x, z, Terrain::tree_reach - 1,
              [&](const Tree& tree) { top = std::max(top, tree.foot.y + tree.height); });
    return top;
  }

 private:
  const Terrain& terrain_;
  mutable std::map<std::pair<int, int>, std::optional<Tree>> trees_;
};

/// More for trees of many kinds around the cabin, and less for any that hide it.
double charm_of_trees(const Candidate& view, const Skyline& skyline) {
  const Double3 eye = view.outlook.eye, middle = eye + view.ahead() * 65;
  std::map<Kind, int> counts;
  skyline.each_tree(floor_of(middle.x), floor_of(middle.z), 40, [&](const Tree& tree) {
    if (tree.height > 2) ++counts[tree.leaves];
  });
  double charm = 0;
  for (const auto& [kind, count] : counts) charm += 0.05 * std::min(count, 5);
  for (int step = 0; step < 8; ++step) {
    const Double3 place = eye + (Double3(view.cabin.foot) + Double3{0, 2, 0} - eye) * (step / 10.0);
    if (skyline(floor_of(place.x), floor_of(place.z)) > place.y) charm -= 0.5;
  }
  return charm;
}

}  // namespace

Outlook choose_outlook(const Terrain& terrain) {
  const Skyline skyline(terrain);
  Candidate best{{{0.5, std::max(skyline(0, 0), Terrain::sea) + stand_above, 0.5}}, {}, -Bounds::far};
  for (Candidate view : shortlist(terrain, views_of_cabins(terrain))) {
    const int x = floor_of(view.outlook.eye.x), z = floor_of(view.outlook.eye.z);
    if (skyline(x, z) > terrain.ground(x, z)) continue;
    const double charm =
        charm_of_land(view, 0.07, skyline) + charm_of_cabin(view) + charm_of_trees(view, skyline);
    // From the side and a little behind, the sun models the hills and leaves the far slopes lit.
    for (const double side : {118, 242}) {
      view.outlook.sun_yaw_degrees = view.outlook.yaw_degrees + side;
      view.charm = charm + 1.5 * sunlit(terrain, view, view.outlook.sun_yaw_degrees);
      if (view.charm > best.charm) best = view;
    }
  }
  return best.outlook;
}

}  // namespace voxlume::samples
