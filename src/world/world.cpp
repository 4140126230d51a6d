#include <voxlume/world.hpp>

#include <algorithm>
#include <atomic>
#include <set>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/parallel.hpp"
#include "world/columns.hpp"
#include "world/save.hpp"

namespace voxlume {
namespace {

namespace fs = std::filesystem;

constexpr int most_distance = 2048;
constexpr std::size_t most_blocks = 65'535;

// Beyond the distance: a column is asked for before it is needed, and kept a while after, so that pacing to
// and fro costs nothing. The farthest go all at once, which keeps the grid's box small after a leap.
constexpr double asked_margin = 16, kept_margin = 48, farthest_margin = 128;

/// While columns within the distance are missing, a call takes this many times as many.
constexpr int haste = 4;

/// To the nearest point of the column, as seen from above.
double distance_to(ColumnKey key, Double3 eye) {
  const auto gap = [](int column, double place) {
    return std::max({column * Column::side - place, place - (column + 1) * Column::side, 0.0});
  };
  return length(Double3{gap(key.first, eye.x), 0, gap(key.second, eye.z)});
}

void check_eye(Double3 eye) {
  if (!(std::abs(eye.x) <= World::limit && std::abs(eye.z) <= World::limit))
    fail("the eye is outside the world, which reaches {} from the origin", World::limit);
}

void check(const Generator& generator) {
  if (!generator.make) fail("a world's generator needs a function that makes columns");
  if (generator.height < 1 || generator.height > World::ceiling)
    fail("a world's height must be 1 to {}, not {}", World::ceiling, generator.height);
  if (generator.blocks.size() > most_blocks) fail("a world may have at most {} blocks", most_blocks);
  std::set<std::string_view> names;
  for (const Block& block : generator.blocks) {
    if (!names.insert(block.name).second) fail("two of a world's blocks are named \"{}\"", block.name);
  }
}

/// What `put` needs to turn `from` into `to`.
VoxelGrid::Chunks difference(const VoxelGrid::Chunks& from, const VoxelGrid::Chunks& to) {
  VoxelGrid::Chunks changes;
  std::ranges::set_difference(to, from, std::inserter(changes, changes.end()));
  auto kept = to.begin();
  for (const auto& [key, chunk] : from) {
    while (kept != to.end() && kept->first < key) ++kept;
    if (kept == to.end() || kept->first != key) changes[key] = nullptr;
  }
  return changes;
}

auto naming_file(std::string_view verb, const fs::path& path, const auto& work) {
  try {
    return work();
  } catch (const std::runtime_error& error) {
    fail("cannot {} {}: {}", verb, path.string(), error.what());
  }
}

}  // namespace

struct World::State {
  Generator generator;
  WorldOptions options;
  Id<VoxelGrid> shown;
  VoxelGrid grid;  ///< The resident columns, with their edits. The scene's grid shares its chunks.
  std::set<ColumnKey> resident;
  WorldEdits edits;
  Body player;
  std::optional<Workshop> workshop;

  std::uint64_t edit_count = 0;
  std::atomic<std::uint64_t> saved_count = 0;
  std::set<std::uint32_t> own_saves;  ///< The checksums of those that it has loaded or written.
  std::shared_future<void> writing;   ///< Until it is done, `own_saves` belongs to its thread.

  ~State() { finish_writing(); }

  void finish_writing() const {
    if (writing.valid()) writing.wait();
  }

  /// Those within `radius` that are not resident, nearest first.
  [[nodiscard]] std::vector<ColumnKey> missing(Double3 eye, double radius) const {
    const auto column_at = [](double place) {
      return static_cast<int>(std::floor(std::clamp<double>(place, -limit, limit - 1) / Column::side));
    };
    std::vector<ColumnKey> keys;
    for (int x = column_at(eye.x - radius); x <= column_at(eye.x + radius); ++x) {
      for (int z = column_at(eye.z - radius); z <= column_at(eye.z + radius); ++z) {
        if (distance_to({x, z}, eye) < radius && !resident.contains({x, z})) keys.emplace_back(x, z);
      }
    }
    std::ranges::stable_sort(keys, {}, [&](ColumnKey key) { return distance_to(key, eye); });
    return keys;
  }

  void admit(const MadeColumn& column) {
    resident.insert(column.key);
    grid.put(column.chunks);
    grid.set(edits.in(column.key));
  }

  void drop_if(const auto& is_unwanted) {
    if (std::erase_if(resident, is_unwanted) == 0) return;
    VoxelGrid::Chunks gone;
    for (const auto& [key, chunk] : grid.chunks()) {
      if (!resident.contains({std::get<0>(key), std::get<2>(key)})) gone[key] = nullptr;
    }
    grid.put(gone);
  }

  void show(Scene& scene) const {
    const VoxelGrid::Chunks changes = difference(scene.get(shown).chunks(), grid.chunks());
    if (!changes.empty()) scene.edit(shown).put(changes);
  }

  [[nodiscard]] Matter matter_of(Voxel voxel) const {
    if (!voxel) return Matter::air;
    const bool liquid = voxel.bits <= generator.blocks.size() && generator.blocks[voxel.bits - 1].liquid;
    return liquid ? Matter::liquid : Matter::solid;
  }

  void write(const fs::path& path, std::string_view bytes) {
    if (fs::exists(path) && !own_saves.contains(checksum_of(read_save(path))))
      fail("it holds a save that this world has not loaded");
    // First, since a write that fails may still leave the new file.
    own_saves.insert(checksum_of(bytes));
    write_file_durably(path, bytes);
  }
};

World::World(Scene& scene, Generator generator, const WorldOptions& options)
    : state_(std::make_unique<State>()) {
  check(generator);
  if (options.columns_per_page < 1) fail("a world must page at least 1 column at a time");
  state_->options = options;
  set_distance(options.distance);
  VoxelGrid empty;
  for (const Block& block : generator.blocks) empty.block_types.push_back({block.material});
  state_->generator = std::move(generator);
  state_->shown = scene.add(std::move(empty));
  scene.add(Object{state_->shown});
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

Id<VoxelGrid> World::grid() const { return state_->shown; }
const std::vector<Block>& World::blocks() const { return state_->generator.blocks; }
const WorldOptions& World::options() const { return state_->options; }
Body& World::player() { return state_->player; }
const Body& World::player() const { return state_->player; }

void World::set_distance(int distance) {
  if (distance < 1 || distance > most_distance)
    fail("a world's distance must be 1 to {}, not {}", most_distance, distance);
  state_->options.distance = distance;
}

double World::page(Scene& scene, Double3 eye) {
  check_eye(eye);
  State& state = *state_;
  const double distance = state.options.distance;
  if (!state.workshop) state.workshop.emplace(state.generator, state.options.seed);
  std::vector<ColumnKey> missing = state.missing(eye, distance + asked_margin);
  const auto whole_distance = [&] {
    return missing.empty() ? distance : std::min(distance, distance_to(missing.front(), eye));
  };
  const std::int64_t share =
      std::int64_t{state.options.columns_per_page} * (whole_distance() < distance ? haste : 1);

  std::int64_t dropped = 0;
  state.drop_if([&](ColumnKey key) {
    const double beyond = distance_to(key, eye) - distance;
    return beyond > farthest_margin || (beyond > kept_margin && dropped++ < share);
  });
  for (std::int64_t taken = 0; taken < share;) {
    const std::optional<MadeColumn> column = state.workshop->take();
    if (!column) break;
    if (std::erase(missing, column->key) == 0) continue;
    state.admit(*column);
    ++taken;
  }
  state.workshop->order(missing);
  state.show(scene);
  return whole_distance();
}

void World::settle(Scene& scene, Double3 eye) {
  check_eye(eye);
  State& state = *state_;
  const double distance = state.options.distance;
  state.drop_if([&](ColumnKey key) { return distance_to(key, eye) >= distance; });
  const std::vector<ColumnKey> missing = state.missing(eye, distance);
  std::vector<MadeColumn> made(missing.size());
  parallel_for(made.size(), 1, [&](std::size_t i) {
    made[i] = make_column(state.generator, state.options.seed, missing[i]);
  });
  for (const MadeColumn& column : made) state.admit(column);
  state.show(scene);
}

bool World::is_resident(Int3 cell) const { return state_->resident.contains(column_of(cell)); }

Voxel World::get(Int3 cell) const { return state_->grid.get(cell); }

PlacedVoxel World::set(Int3 cell, Voxel voxel) {
  State& state = *state_;
  check_edit(cell, voxel, blocks().size());
  if (!is_resident(cell)) state.admit(make_column(state.generator, state.options.seed, column_of(cell)));
  const Voxel before = get(cell);
  if (voxel != before) {
    state.grid.set(cell, voxel);
    state.edits.note(cell, voxel);
    ++state.edit_count;
  }
  return {cell, before};
}

void World::walk(const Stride& stride, double seconds) {
  voxlume::walk(player(), stride, seconds, [&](Int3 cell) {
    return cell.y < 0 || !is_resident(cell) ? Matter::solid : state_->matter_of(get(cell));
  });
}

std::optional<Pick> World::aim(double reach) const {
  return pick(state_->grid, player().eye(), player().gaze(), reach,
              [&](Voxel voxel) { return state_->matter_of(voxel) == Matter::solid; });
}

std::optional<PlacedVoxel> World::dig(double reach) {
  const std::optional<Pick> target = aim(reach);
  if (!target) return std::nullopt;
  return set(target->cell, {});
}

std::optional<PlacedVoxel> World::place(Voxel voxel, double reach) {
  const std::optional<Pick> target = aim(reach);
  if (!target || target->normal == Int3{}) return std::nullopt;
  const Int3 cell = target->cell + target->normal;
  if (!is_in_world(cell) || !is_resident(cell)) return std::nullopt;
  if (state_->matter_of(voxel) == Matter::solid && player().overlaps(cell)) return std::nullopt;
  return set(cell, voxel);
}

bool World::has_unsaved_edits() const { return state_->edit_count != state_->saved_count; }

void World::save(const fs::path& path) { save_in_background(path).get(); }

std::shared_future<void> World::save_in_background(const fs::path& path) {
  State& state = *state_;
  state.finish_writing();
  std::string bytes = naming_file("save", path, [&] {
    return encode_save(state.generator, state.options.seed, state.player, state.edits);
  });
  state.writing =
      std::async(std::launch::async, [&state, path, bytes = std::move(bytes), count = state.edit_count] {
        naming_file("save", path, [&] { state.write(path, bytes); });
        state.saved_count = count;
      });
  return state.writing;
}

void World::load(const fs::path& path) {
  State& state = *state_;
  state.finish_writing();
  Save saved = naming_file("load", path, [&] {
    const std::string bytes = read_save(path);
    Save decoded = decode_save(bytes, state.generator);
    state.own_saves.insert(checksum_of(bytes));
    return decoded;
  });
  state.workshop.reset();
  state.drop_if([](ColumnKey /*key*/) { return true; });
  state.options.seed = saved.seed;
  state.player = saved.player;
  state.edits = std::move(saved.edits);
  state.saved_count = state.edit_count;
}

}  // namespace voxlume
