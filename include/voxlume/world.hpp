/// Endless worlds of blocks, of which only the part around the eye is in memory.
///
///     const auto grass = scene.add(Material{.color = {0.2f, 0.5f, 0.1f}});
///     World world(scene, {.name = "plain", .blocks = {{"grass", grass}}, .make = [](Column& column) {
///                           column.fill(column.lower(), column.lower() + Int3{32, 4, 32}, Voxel::block(0));
///                         }});
///     world.player().feet = {0, 4, 0};
///     world.settle(scene, world.player().eye());
///     // For each frame:
///     world.walk({.forward = 1}, seconds);
///     world.page(scene, world.player().eye());
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <voxlume/scene.hpp>
#include <voxlume/walking.hpp>

namespace voxlume {

/// The part of a world that a generator makes at once: 32 by 32 cells, from y = 0 up. It starts empty. Cells
/// have the world's coordinates, and those outside it are passed over, so each column that a tree touches can
/// simply draw the whole tree.
class Column {
 public:
  static constexpr int side = 32;

  /// `x` and `z` count in columns.
  Column(int x, int z, int height, std::int64_t seed)
      : lower_{x * side, 0, z * side},
        upper_(lower_ + Int3{side, height, side}),
        seed_(seed),
        cells_(std::size_t{side} * side * height) {}

  [[nodiscard]] Int3 lower() const { return lower_; }
  /// Just past its last cell.
  [[nodiscard]] Int3 upper() const { return upper_; }
  [[nodiscard]] std::int64_t seed() const { return seed_; }

  [[nodiscard]] bool contains(Int3 cell) const {
    return cell.x >= lower_.x && cell.x < upper_.x && cell.z >= lower_.z && cell.z < upper_.z &&
           cell.y >= 0 && cell.y < upper_.y;
  }
  [[nodiscard]] Voxel get(Int3 cell) const { return contains(cell) ? cells_[index(cell)] : Voxel{}; }
  void set(Int3 cell, Voxel voxel) {
    if (contains(cell)) cells_[index(cell)] = voxel;
  }
  /// Sets each cell from `from` up to, but not including, `to`. Upright runs are the quickest.
  void fill(Int3 from, Int3 to, Voxel voxel);

 private:
  friend VoxelGrid::Chunks chunks_of(const Column& column);

  [[nodiscard]] std::ptrdiff_t index(Int3 cell) const {
    return ((cell.z - lower_.z) * side + (cell.x - lower_.x)) * upper_.y + cell.y;
  }

  Int3 lower_, upper_;
  std::int64_t seed_;
  std::vector<Voxel> cells_;
};

struct Block {
  std::string name{};  ///< A save knows it by this.
  Id<Material> material{};
  bool liquid = false;  ///< Bodies swim in it, picking passes through it, and a placed block replaces it.
};

struct Generator {
  /// A save holds only the edits, and so is refused by a generator with another name or version.
  std::string name{};
  std::uint32_t version = 1;
  int height = 128;             ///< Of its columns.
  std::vector<Block> blocks{};  ///< `Voxel::block(i)` is entry i. Entries may be added or moved later.
  /// Called on many threads at once. Its result must depend on the column's place and seed alone.
  std::function<void(Column&)> make{};
};

struct WorldOptions {
  std::int64_t seed = 1;
  int distance = 256;        ///< How far from the eye it is there, as seen from above: 1 to 2048 cells.
  int columns_per_page = 1;  ///< What a call of `page` brings in and takes out, while it is keeping up.
};

/// Use it from one thread at a time. Only its constructor, `page` and `settle` touch a scene, so all else may
/// go on while another thread renders.
class World {
 public:
  /// Cells have an x and z from `-limit`, and a y from 0, up to but not including `limit` and `ceiling`.
  static constexpr int limit = 32'000'000, ceiling = 1024;

  /// Adds an empty grid and its object to the scene, which holds the blocks' materials. Throws `Error` if an
  /// option is out of range or two blocks have one name.
  World(Scene& scene, Generator generator, const WorldOptions& options = {});
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  /// Edit its voxels through the world, which undoes any other change to them.
  [[nodiscard]] Id<VoxelGrid> grid() const;
  [[nodiscard]] const std::vector<Block>& blocks() const;
  [[nodiscard]] const WorldOptions& options() const;
  void set_distance(int distance);

  /// For each frame of an interactive program. It asks background threads for the columns near the eye, takes
  /// a few that are ready, drops a few far ones, and brings the scene, or a copy of it, up to date with those
  /// and with the edits. Returns how far from the eye nothing is missing, up to the distance. Throws `Error`
  /// at an eye beyond the limit, and whatever the generator throws.
  double page(Scene& scene, Double3 eye);
  /// The same, but waits: afterwards the grid has exactly the columns within the distance of this eye.
  void settle(Scene& scene, Double3 eye);

  /// Whether the cell's column is in memory.
  [[nodiscard]] bool is_resident(Int3 cell) const;
  /// Nothing where it is not resident.
  [[nodiscard]] Voxel get(Int3 cell) const;
  /// Edits any cell, resident or not. Returns the edit that undoes it. Throws `Error` at a cell outside the
  /// world, and at a block that it does not have.
  PlacedVoxel set(Int3 cell, Voxel voxel);

  Body& player();
  [[nodiscard]] const Body& player() const;
  /// Moves the player. What is not resident is solid, and so is all below y = 0.
  void walk(const Stride& stride, double seconds);
  /// The block that the player looks at.
  [[nodiscard]] std::optional<Pick> aim(double reach = 8) const;
  /// Takes away that block. Returns the edit that undoes it, or nothing if none is in reach.
  std::optional<PlacedVoxel> dig(double reach = 8);
  /// Puts a block on that block's face, unless a solid one would be inside the player. Returns as `dig` does.
  std::optional<PlacedVoxel> place(Voxel voxel, double reach = 8);

  /// Whether a cell was edited since the last load or successful save. Moving about is no edit.
  [[nodiscard]] bool has_unsaved_edits() const;
  /// Writes the seed, the edits and the player's place, whole or not at all. It replaces no file but a
  /// save that this world loaded or wrote. Throws `Error`, and then loses nothing.
  void save(const std::filesystem::path& path);
  /// Saves the world as it is now on another thread, after waiting for an earlier save. `get` on the result
  /// throws what `save` would.
  [[nodiscard]] std::shared_future<void> save_in_background(const std::filesystem::path& path);
  /// Takes a save's seed, edits and player in place of its own; then nothing is resident. Throws `Error`, and
  /// changes nothing, if the save is damaged, newer, or another generator's.
  void load(const std::filesystem::path& path);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace voxlume
