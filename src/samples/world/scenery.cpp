/// What stands on the ground: trees, cabins and lanterns.
#include <cstdlib>

#include "samples/world/terrain.hpp"

namespace voxlume::samples {
namespace {

constexpr int tree_line = 78;

/// No trunk stands this near a site. Sites keep so far within their squares that a column knows of every one
/// that matters to it by looking at its own square.
constexpr int clearing = 9, site_margin = clearing + Terrain::tree_reach;
static_assert(Terrain::site_spacing % Column::side == 0);

/// A ragged, level disc of leaves, in the air only.
void draw_disc(Column& column, Int3 middle, double radius, Kind leaves, const Noise& random) {
  const int reach = std::min(static_cast<int>(std::lround(radius)), Terrain::tree_reach);
  for (int z = -reach; z <= reach; ++z) {
    for (int x = -reach; x <= reach; ++x) {
      const Int3 cell = middle + Int3{x, 0, z};
      if (!column.contains(cell) || column.get(cell)) continue;
      const double edge = radius + 0.5 * random.chance(cell.x, cell.y, cell.z);
      if (x * x + z * z < edge * edge) column.set(cell, voxel_of(leaves));
    }
  }
}

void draw_tree(Column& column, const Tree& tree, const Noise& random) {
  const auto disc = [&](int below_top, double radius) {
    draw_disc(column, tree.foot + Int3{0, tree.height - 1 - below_top, 0}, radius, tree.leaves, random);
  };
  const auto crown = [&](std::initializer_list<double> radii, double scale) {
    int layer = 0;
    for (const double radius : radii) disc(layer++, radius * scale);
  };
  const bool birch = tree.leaves == Kind::birch_leaves || tree.leaves == Kind::autumn_leaves;
  if (tree.height <= 2) {
    crown({0.9, 1.5}, tree.height / 2.0);
  } else if (tree.leaves == Kind::needles) {
    for (int layer = 0; layer < tree.height - 2; ++layer)
      disc(layer, layer < 2 ? 0.4 : layer % 2 == 0 ? 0.7 + 0.22 * layer : 0.2 + 0.12 * layer);
  } else if (birch) {
    crown({0.9, 1.5, 2.1, 2.4, 2.3, 1.6}, tree.height / 9.0);
  } else {
    crown({1.5, 2.6, 3.1, 3.1, 2.1}, tree.height / 8.5);
  }
  if (tree.height > 2) {
    column.fill(tree.foot, tree.foot + Int3{1, tree.height - 3, 1},
                voxel_of(birch ? Kind::birch_log : Kind::log));
  }
}

void draw_site(Column& column, const Site& site) {
  // A box by its first and last cells, about the foot. The door is toward +Z before it is turned.
  const auto box = [&](Int3 first, Int3 last, Voxel voxel) {
    for (int turn = 0; turn < site.quarter_turns; ++turn) {
      first = {first.z, first.y, -first.x};
      last = {last.z, last.y, -last.x};
    }
    column.fill(site.foot + min(first, last), site.foot + max(first, last) + Int3{1, 1, 1}, voxel);
  };
  const auto lantern_post = [&](int x, int z) {
    box({x, -3, z}, {x, 0, z}, voxel_of(Kind::cobblestone));
    box({x, 1, z}, {x, 1, z}, voxel_of(Kind::log));
    box({x, 2, z}, {x, 2, z}, voxel_of(Kind::lantern));
  };
  if (!site.cabin) return lantern_post(0, 0);

  box({-3, -4, -4}, {3, -1, 6}, voxel_of(Kind::cobblestone));
  box({-3, 0, 5}, {3, 3, 6}, {});
  box({-3, 0, -4}, {3, 3, 4}, voxel_of(Kind::planks));
  for (int step = 0; step <= 4; ++step) {
    box({step - 4, 3 + step, -5}, {4 - step, 3 + step, 5}, voxel_of(Kind::bricks));
    if (step == 4) continue;
    box({step - 3, 3 + step, -5}, {3 - step, 3 + step, 5}, {});
    box({step - 3, 3 + step, -4}, {3 - step, 3 + step, 4}, voxel_of(Kind::planks));
  }
  box({-2, 0, -3}, {2, 3, 3}, {});
  box({0, 0, 4}, {0, 1, 4}, {});
  for (const int x : {-3, 3}) {
    for (const int z : {-4, 4}) box({x, 0, z}, {x, 3, z}, voxel_of(Kind::log));
    for (const int z : {-2, 2}) box({x, 1, z}, {x, 1, z}, voxel_of(Kind::window));
  }
  for (const int z : {-4, 4}) box({0, 4, z}, {0, 4, z}, voxel_of(Kind::window));
  box({2, 0, -3}, {2, 8, -3}, voxel_of(Kind::cobblestone));
  lantern_post(3, 7);
}

}  // namespace

std::optional<Tree> Terrain::tree(int x, int z) const {
  const Noise random = noise(trees);
  Int3 foot{x * tree_spacing + random.choice(tree_spacing - 1, x, 0, z), 0,
            z * tree_spacing + random.choice(tree_spacing - 1, x, 1, z)};
  const double crowding = 0.1 + 0.7 * ramp(-0.12, 0.25, wooded(foot.x, foot.z)),
               luck = random.chance(x, 2, z);
  const bool bush = luck > 0.93;
  if ((luck > crowding && !bush) || openness(foot.x, foot.z) > 0) return std::nullopt;
  foot.y = ground(foot.x, foot.z);
  if (foot.y < sea + 3 || foot.y > tree_line - random.choice(14, x, 3, z)) return std::nullopt;
  for (const Int3 step : {Int3{1, 0, 0}, Int3{0, 0, 1}}) {
    if (std::abs(ground(foot.x + step.x, foot.z + step.z) - ground(foot.x - step.x, foot.z - step.z)) > 2)
      return std::nullopt;
  }

  const int growth = random.choice(4, x, 4, z);
  if (bush) return Tree{foot, Kind::leaves, 1 + growth % 2};
  const double grove =
      noise(species).smooth(foot.x / 70.0, foot.z / 70.0) + 0.3 * (random.chance(x, 5, z) - 0.5);
  if (foot.y > sea + 13 + random.choice(12, x, 6, z)) return Tree{foot, Kind::needles, 9 + 2 * growth};
  if (grove > 0.36) return Tree{foot, Kind::blossom, 7 + growth};
  if (grove > -0.1) return Tree{foot, Kind::leaves, 7 + growth};
  return Tree{foot, grove > -0.3 ? Kind::birch_leaves : Kind::autumn_leaves, 8 + growth};
}

std::optional<Site> Terrain::site(int x, int z) const {
  const Noise random = noise(sites);
  const bool settled = random.chance(x, 0, z) < 0.6;
  std::optional<Site> post;
  for (int attempt = 1; attempt <= 6; ++attempt) {
    const auto place = [&](int square, int what) {
      return square * site_spacing + site_margin +
             random.choice(site_spacing - 2 * site_margin, x, 2 * attempt + what, z);
    };
    Int3 foot{place(x, 0), 0, place(z, 1)};
    foot.y = ground(foot.x, foot.z);
    if (foot.y <= sea || foot.y > tree_line || openness(foot.x, foot.z) > -0.1) continue;
    post = Site{foot, false, 0};
    if (!settled) break;
    bool level = true;
    for (int corner = 0; corner < 4 && level; ++corner) {
      const int rise = ground(foot.x + (corner % 2 == 0 ? -5 : 5), foot.z + (corner < 2 ? -5 : 5)) - foot.y;
      level = rise >= -2 && rise <= 1;
    }
    if (level) return Site{foot + Int3{0, 1, 0}, true, random.choice(4, x, 1, z)};
  }
  return post;
}

void Terrain::plant_and_build(Column& column) const {
  const Int3 lower = column.lower(), upper = column.upper();
  const std::optional<Site> near =
      site(floor_divide(lower.x, site_spacing), floor_divide(lower.z, site_spacing));
  const auto is_cleared = [&](Int3 foot) {
    return near && std::max(std::abs(foot.x - near->foot.x), std::abs(foot.z - near->foot.z)) <=
                       (near->cabin ? clearing : tree_reach);
  };
  // Every column draws trees in the same order, so they agree where crowns overlap.
  for (int z = floor_divide(lower.z - tree_reach, tree_spacing); z * tree_spacing < upper.z + tree_reach;
       ++z) {
    for (int x = floor_divide(lower.x - tree_reach, tree_spacing); x * tree_spacing < upper.x + tree_reach;
         ++x) {
      if (const std::optional<Tree> found = tree(x, z); found && !is_cleared(found->foot))
        draw_tree(column, *found, noise(foliage));
    }
  }
  if (near) draw_site(column, *near);
}

}  // namespace voxlume::samples
