/// The bytes of a save, which docs/worlds.md describes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include <voxlume/world.hpp>

#include "world/columns.hpp"

namespace voxlume {

/// The last voxel that was given to each edited cell.
class WorldEdits {
 public:
  void note(Int3 cell, Voxel voxel) { voxels_[{column_of(cell), cell.y, cell.z, cell.x}] = voxel; }
  [[nodiscard]] std::size_t size() const { return voxels_.size(); }

  void each(const auto& visit) const {
    for (const auto& entry : voxels_) visit(placed(entry));
  }

  [[nodiscard]] std::vector<PlacedVoxel> in(ColumnKey column) const {
    std::vector<PlacedVoxel> edits;
    for (auto at = voxels_.lower_bound({column, -1, 0, 0});
         at != voxels_.end() && std::get<ColumnKey>(at->first) == column; ++at)
      edits.push_back(placed(*at));
    return edits;
  }

 private:
  using Voxels = std::map<std::tuple<ColumnKey, int, int, int>, Voxel>;

  static PlacedVoxel placed(const Voxels::value_type& entry) {
    const auto& [column, y, z, x] = entry.first;
    return {{x, y, z}, entry.second};
  }

  Voxels voxels_;
};

struct Save {
  std::int64_t seed = 0;
  Body player{};
  WorldEdits edits{};
};

bool is_in_world(Int3 cell);
/// Throws `Error` unless the cell is in the world, and the voxel is nothing, a colour or one of so many
/// blocks.
void check_edit(Int3 cell, Voxel voxel, std::size_t blocks);

// Each of these throws `Error` with the cause alone.

std::string encode_save(const Generator& generator, std::int64_t seed, const Body& player,
                        const WorldEdits& edits);
/// The bytes of a file that is a save of a known version, and undamaged.
std::string read_save(const std::filesystem::path& path);
/// Of bytes from `encode_save` or `read_save`.
std::uint32_t checksum_of(std::string_view bytes);
/// Of the same. Blocks get the numbers that this generator has for their names.
Save decode_save(std::string_view bytes, const Generator& generator);

}  // namespace voxlume
