#include "world/save.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/byte_reader.hpp"
#include "base/fail.hpp"
#include "base/file.hpp"

namespace voxlume {
namespace {

constexpr std::string_view magic = "VOXWORLD";
constexpr std::uint32_t format_version = 1;
constexpr std::size_t most_bytes = std::size_t{1} << 30, edit_bytes = 16, checksum_bytes = 4;

template <class T>
void append(std::string& bytes, T number) {
  static_assert(std::endian::native == std::endian::little);
  bytes.append(std::bit_cast<std::array<char, sizeof(T)>>(number).data(), sizeof(T));
}

void append_text(std::string& bytes, std::string_view text) {
  append<std::uint32_t>(bytes, text.size());
  bytes += text;
}

std::string_view read_text(ByteReader& reader) { return reader.bytes(reader.read<std::uint32_t>()); }

std::uint32_t crc_of(std::string_view bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); }

void check_size(std::size_t bytes) {
  if (bytes > most_bytes) fail("a saved world may have at most {} bytes", most_bytes);
}

void check_player(const Body& player) {
  if (!is_finite(player.feet) || !std::isfinite(player.yaw_degrees) || !std::isfinite(player.pitch_degrees))
    fail("the player's place is not finite");
}

}  // namespace

bool is_in_world(Int3 cell) {
  return std::min(cell.x, cell.z) >= -World::limit && std::max(cell.x, cell.z) < World::limit &&
         cell.y >= 0 && cell.y < World::ceiling;
}

void check_edit(Int3 cell, Voxel voxel, std::size_t blocks) {
  if (!is_in_world(cell)) {
    fail("cell {},{},{} is outside the world, which reaches {} from the origin, and from 0 up to {}", cell.x,
         cell.y, cell.z, World::limit, World::ceiling);
  }
  if (voxel.bits > blocks && (voxel.bits & ~0xffffffu) != Voxel::color_flag)
    fail("there is no block {}: the world has {}", voxel.bits - 1, blocks);
}

std::string encode_save(const Generator& generator, std::int64_t seed, const Body& player,
                        const WorldEdits& edits) {
  check_player(player);
  std::string bytes(magic);
  append(bytes, format_version);
  append_text(bytes, generator.name);
  append(bytes, generator.version);
  append(bytes, seed);
  for (const double number :
       {player.feet.x, player.feet.y, player.feet.z, player.yaw_degrees, player.pitch_degrees})
    append(bytes, number);
  append<std::uint32_t>(bytes, generator.blocks.size());
  for (const Block& block : generator.blocks) append_text(bytes, block.name);
  append<std::uint64_t>(bytes, edits.size());
  const std::size_t size = bytes.size() + edits.size() * edit_bytes + checksum_bytes;
  check_size(size);
  bytes.reserve(size);
  edits.each([&](const PlacedVoxel& edit) {
    for (int axis = 0; axis < 3; ++axis) append<std::int32_t>(bytes, edit.cell[axis]);
    append(bytes, edit.voxel.bits);
  });
  append(bytes, crc_of(bytes));
  return bytes;
}

std::string read_save(const std::filesystem::path& path) {
  check_size(regular_file_size(path));
  std::string bytes = read_file(path);
  if (!bytes.starts_with(magic)) fail("it is not a saved world, or is damaged");
  if (bytes.size() < magic.size() + sizeof format_version + checksum_bytes)
    fail("it is damaged: it is cut short");
  // The version comes first, since a later one may keep its checksum in another way.
  const auto version = ByteReader(std::string_view(bytes).substr(magic.size())).read<std::uint32_t>();
  if (version > format_version)
    fail("it is a save of version {}, and needs a newer Voxlume: this reads version {}", version,
         format_version);
  if (checksum_of(bytes) != crc_of(std::string_view(bytes).substr(0, bytes.size() - checksum_bytes)))
    fail("it is damaged: its checksum is wrong");
  return bytes;
}

std::uint32_t checksum_of(std::string_view bytes) {
  return ByteReader(bytes.substr(bytes.size() - checksum_bytes)).read<std::uint32_t>();
}

Save decode_save(std::string_view bytes, const Generator& generator) {
  ByteReader reader(bytes.substr(0, bytes.size() - checksum_bytes));
  reader.skip(magic.size() + sizeof format_version);
  const std::string_view name = read_text(reader);
  const auto version = reader.read<std::uint32_t>();
  if (name != generator.name || version != generator.version) {
    fail("its land was made by version {} of {:?}, and this world's by version {} of {:?}", version, name,
         generator.version, generator.name);
  }
  Save save{reader.read<std::int64_t>()};
  Body& player = save.player;
  for (double* number :
       {&player.feet.x, &player.feet.y, &player.feet.z, &player.yaw_degrees, &player.pitch_degrees})
    *number = reader.read<double>();
  check_player(player);

  std::vector<std::string_view> names;
  for (auto left = reader.read<std::uint32_t>(); left > 0; --left) names.push_back(read_text(reader));
  std::map<std::string_view, Voxel> known;
  for (std::size_t i = 0; i < generator.blocks.size(); ++i) known[generator.blocks[i].name] = Voxel::block(i);

  for (auto left = reader.read<std::uint64_t>(); left > 0; --left) {
    Int3 cell;
    for (int axis = 0; axis < 3; ++axis) cell[axis] = reader.read<std::int32_t>();
    Voxel voxel{reader.read<std::uint32_t>()};
    check_edit(cell, voxel, names.size());
    if (voxel && voxel.bits < Voxel::color_flag) {
      const auto found = known.find(names[voxel.bits - 1]);
      if (found == known.end()) fail("it uses the block {:?}, which this world lacks", names[voxel.bits - 1]);
      voxel = found->second;
    }
    save.edits.note(cell, voxel);
  }
  if (!reader.empty()) fail("it is damaged: there is more after its last edit");
  return save;
}

}  // namespace voxlume
