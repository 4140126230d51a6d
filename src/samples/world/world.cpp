#include "samples/world/world.hpp"

#include <map>
#include <memory>

#include "samples/world/terrain.hpp"

namespace voxlume::samples {
namespace {

constexpr float fov_degrees = 50;

/// A view is judged along a fan of rays that is as wide as a 16:9 picture, out to the default distance.
constexpr int fan = 11;
constexpr double fan_slope = 0.83, view_distance = 245;

struct Outlook {
  Body body;
  double charm = 0;
};

/// Looks over heights, which `height_at(x, z)` gives, in steps of `stride` times the distance. A fine view
/// has water, mountains behind it, nothing in the way, and no gap through which the edge of the land would
/// show.
double charm_of(const Body& body, double stride, const auto& height_at) {
  const Double3 eye = body.eye(), ahead = body.gaze(), right{-ahead.z, 0, ahead.x};
  double water = 0, mountains = 0, peak = 0, faults = 0;
  for (int ray = 0; ray < fan; ++ray) {
    const double across = 2.0 * ray / (fan - 1) - 1, weight = (1.3 - 0.6 * across * across) / fan;
    const Double3 along = normalize(ahead + right * (fan_slope * across));
    double skyline = -0.42;  // The slope of the line of sight, from the bottom of the picture up.
    for (double distance = 0.1 / stride; distance < view_distance;
         distance += std::max(distance * stride, 1.0)) {
      const Double3 place = eye + along * distance;
      const int height =
          height_at(static_cast<int>(std::floor(place.x)), static_cast<int>(std::floor(place.z)));
      const double slope = (std::max(height, Terrain::sea) - eye.y) / distance;
      if (slope <= skyline) continue;
      const double share = (slope - skyline) * weight;
      skyline = slope;
      if (height < Terrain::sea) water += share;
      if (distance > 90 && height > 60) mountains += share;
      if (distance > 90) peak = std::max(peak, height - 60.0);
      if (distance < 40) faults += std::max(slope + 0.2, 0.0) * share * 40;
    }
    faults += weight * (12 * std::max(0.02 - skyline, 0.0) + 6 * std::max(skyline - 0.33, 0.0));
  }
  return 7 * std::min(water, 0.15) + 8 * std::min(mountains, 0.14) + std::min(peak, 45.0) / 70 - faults;
}

Body standing(int x, int y, int z, double yaw_degrees) {
  return {.feet = {x + 0.5, static_cast<double>(y), z + 0.5}, .yaw_degrees = yaw_degrees, .on_ground = true};
}

/// The best views from a coarse map of the land around the origin, the best first.
std::vector<Outlook> survey(const Terrain& terrain) {
  constexpr int spacing = 12, searched = 56, mapped = searched + 22, kept = 40;
  Raster<int> map(2 * mapped + 1, 2 * mapped + 1);
  for (int z = -mapped; z <= mapped; ++z) {
    for (int x = -mapped; x <= mapped; ++x)
      map.at(x + mapped, z + mapped) = terrain.ground(x * spacing, z * spacing);
  }
  const auto height_at = [&](int x, int z) {
    return map.at((x + spacing / 2 + mapped * spacing) / spacing,
                  (z + spacing / 2 + mapped * spacing) / spacing);
  };
  std::vector<Outlook> outlooks;
  for (int z = -searched * spacing; z <= searched * spacing; z += spacing) {
    for (int x = -searched * spacing; x <= searched * spacing; x += spacing) {
      const int y = height_at(x, z);
      if (y < Terrain::sea + 9 || y > Terrain::sea + 26 || terrain.openness(x, z) > 0) continue;
      for (int yaw = 0; yaw < 360; yaw += 30) {
        const Body body = standing(x, y, z, yaw);
        const Double3 below = body.feet + body.gaze() * 30;
        if (height_at(static_cast<int>(below.x), static_cast<int>(below.z)) > y - 7) continue;
        outlooks.push_back({body, charm_of(body, 0.2, [&](int u, int v) {
                              // The map is too coarse for the ground at one's feet.
                              return std::abs(u - x) + std::abs(v - z) < 20 ? 0 : height_at(u, v);
                            })});
      }
    }
  }
  std::ranges::stable_sort(outlooks, std::greater{}, &Outlook::charm);
  outlooks.resize(std::min<std::size_t>(outlooks.size(), kept));
  return outlooks;
}

/// The land with its trees, as boxes.
class Skyline {
 public:
  explicit Skyline(const Terrain& terrain) : terrain_(terrain) {}

  int operator()(int x, int z) const {
    int top = terrain_.ground(x, z);
    constexpr int reach = Terrain::tree_reach, spacing = Terrain::tree_spacing;
    for (int v = floor_divide(z - reach, spacing); v * spacing <= z + reach; ++v) {
      for (int u = floor_divide(x - reach, spacing); u * spacing <= x + reach; ++u) {
        const auto [entry, is_new] = trees_.try_emplace({u, v});
        if (is_new) entry->second = terrain_.tree(u, v);
        if (const auto& tree = entry->second;
            tree && std::max(std::abs(tree->foot.x - x), std::abs(tree->foot.z - z)) <=
                        std::min(tree->height, reach - 1))
          top = std::max(top, tree->foot.y + tree->height);
      }
    }
    return top;
  }

 private:
  const Terrain& terrain_;
  mutable std::map<std::pair<int, int>, std::optional<Tree>> trees_;
};

/// More for a cabin in the middle distance.
double charm_of_cabins(const Terrain& terrain, const Body& body) {
  const Int3 feet(body.feet);
  double charm = 0;
  for (int i = 0; i < 25; ++i) {
    const auto site = terrain.site(floor_divide(feet.x, Terrain::site_spacing) + i % 5 - 2,
                                   floor_divide(feet.z, Terrain::site_spacing) + i / 5 - 2);
    if (!site || !site->cabin) continue;
    const Double3 offset = Double3(site->foot) - body.feet;
    if (dot(normalize(offset), body.gaze()) > 0.84)
      charm = std::max(charm, 0.6 - std::abs(length(offset) - 50) / 120);
  }
  return charm;
}

/// On top of whatever is at the body's place.
Body landed(const Terrain& terrain, Body body) {
  Int3 cell{static_cast<int>(std::floor(body.feet.x)), Terrain::height,
            static_cast<int>(std::floor(body.feet.z))};
  Column column(floor_divide(cell.x, Column::side), floor_divide(cell.z, Column::side), Terrain::height, 0);
  terrain.make(column);
  while (!column.get(cell - Int3{0, 1, 0})) --cell.y;
  body.feet.y = cell.y;
  return body;
}

}  // namespace

Generator world_generator(Scene& scene) {
  return {.name = "world",
          .version = Terrain::version,
          .height = Terrain::height,
          .blocks = add_blocks(scene),
          .make = [](Column& column) { Terrain(column.seed()).make(column); }};
}

Body world_spawn(std::int64_t seed) {
  const Terrain terrain(seed);
  const Skyline skyline(terrain);
  Outlook best{standing(0, 0, 0, 0), -Bounds::far};
  for (const Outlook& rough : survey(terrain)) {
    // Steps toward the view, to the brow of the hill and out from behind trees.
    for (const int steps : {0, 3, 6}) {
      const Double3 place = rough.body.feet + rough.body.gaze() * steps;
      const int x = static_cast<int>(std::floor(place.x)), z = static_cast<int>(std::floor(place.z));
      const int y = terrain.ground(x, z);
      if (skyline(x, z) > y || terrain.openness(x, z) > 0) continue;
      const Body body = standing(x, y, z, rough.body.yaw_degrees);
      const double charm = charm_of(body, 0.07, skyline) + charm_of_cabins(terrain, body);
      if (charm > best.charm) best = {body, charm};
    }
  }
  return landed(terrain, best.body);
}

World open_world(Scene& scene, const Options& options) {
  World world(scene, world_generator(scene),
              {.seed = options.world_seed, .distance = options.world_distance});
  if (!options.world_save.empty()) {
    world.load(options.world_save);
    scene.sources.push_back(options.world_save);
  }
  const Body spawn = world_spawn(world.options().seed);
  if (options.world_save.empty()) world.player() = spawn;
  const Body& player = world.player();
  Settings& settings = scene.settings;
  settings.camera = {
      .eye = player.eye(), .target = player.eye() + player.gaze() * 64, .fov_degrees = fov_degrees};
  // From the side and a little behind, it models the hills and leaves the far slopes lit.
  settings.sun.azimuth_degrees = static_cast<float>(std::fmod(spawn.yaw_degrees + 290, 360));
  settings.sun.elevation_degrees = 27;
  settings.ground.mode = GroundMode::off;
  settings.fog.distance = static_cast<float>(options.world_distance);
  return world;
}

AnimatedScene world(const Options& options) {
  AnimatedScene made;
  made.follow = [endless = std::make_shared<World>(open_world(made.scene, options))](
                    Scene& scene, Double3 eye) { endless->settle(scene, eye); };
  made.follow(made.scene, *made.scene.settings.camera.eye);
  return made;
}

}  // namespace voxlume::samples
