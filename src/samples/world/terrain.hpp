/// The land of `world`. A save holds only edits, so a change to any block that a seed gives must raise
/// `Terrain::version`.
#pragma once

#include <optional>

#include <voxlume/world.hpp>

#include "samples/world/blocks.hpp"
#include "samples/world/noise.hpp"

namespace voxlume::samples {

struct Tree {
  Int3 foot;
  Kind leaves;
  int height;
};

/// A cabin, or else a lantern on a post.
struct Site {
  Int3 foot;
  bool cabin;
  int quarter_turns;
};

class Terrain {
 public:
  static constexpr std::uint32_t version = 1;
  static constexpr int height = 128;
  static constexpr int sea = 32;  ///< Water fills the cells below this.
  /// A square of this side has at most one tree, and one of that side at most one site.
  static constexpr int tree_spacing = 6, site_spacing = 64;
  static constexpr int tree_reach = 4;  ///< From its trunk.

  explicit Terrain(std::int64_t seed) : noise_(seed) {}

  /// The lowest cell above the ground, were there no caves.
  [[nodiscard]] int ground(int x, int z) const;
  /// Above 0, caves may come up to the surface, so nothing is put there.
  [[nodiscard]] double openness(int x, int z) const;
  /// `x` and `z` count in squares. A tree that is too near a site is not drawn.
  [[nodiscard]] std::optional<Tree> tree(int x, int z) const;
  [[nodiscard]] std::optional<Site> site(int x, int z) const;

  void make(Column& column) const;

 private:
  enum Use {
    warp_x,
    warp_z,
    continents,
    hills,
    ranges,
    ridges,
    rivers,
    mouths,
    woods,
    species,
    trees,
    sites,
    patches,
    specks,
    tunnels_a,
    tunnels_b,
    caverns,
    ores,
    crystals,
    foliage
  };
  class Relief;

  [[nodiscard]] Noise noise(Use use) const { return noise_.other(use); }
  /// About 0 at the edge of a wood, and above that within it.
  [[nodiscard]] double wooded(int x, int z) const { return noise(woods).layered(x / 110.0, z / 110.0, 2); }

  void lay_ground(Column& column, const Relief& relief) const;
  void seed_ores(Column& column) const;
  void carve_caves(Column& column, const Relief& relief) const;
  void hang_crystal(Column& column, const Relief& relief) const;
  void plant_and_build(Column& column) const;

  Noise noise_;
};

constexpr int floor_divide(int value, int by) { return value / by - (value % by < 0 ? 1 : 0); }

}  // namespace voxlume::samples
