#include "io/scene_file/packed.hpp"

#include <libdeflate.h>

#include <bit>
#include <cstring>
#include <memory>
#include <new>

#include "base/byte_reader.hpp"
#include "base/parallel.hpp"
#include "io/base64.hpp"
#include "scene/chunk_cells.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::scene_file {
namespace {

static_assert(std::endian::native == std::endian::little);

/// No zlib stream stands for more than this many times its length.
constexpr std::uint64_t best_ratio = 1032;

/// A run keeps its voxel under this bit, and one less than its length from it up.
constexpr int length_shift = 25;
/// Before a chunk's runs: its x, y and z, and their number.
constexpr std::size_t header_words = 4;
constexpr int farthest_chunk = 1 << 25;

template <class T>
std::unique_ptr<T, void (*)(T*)> owned(T* pointer, void (*release)(T*)) {
  if (pointer == nullptr) throw std::bad_alloc();
  return {pointer, release};
}

void read_plain(const Json& array, Word word, std::byte* to) {
  for (const Json& json : array.elements()) {
    const double number = json.number();
    if (word == Word::whole && !(number >= INT32_MIN && number <= UINT32_MAX && number == std::floor(number)))
      json.refuse("expected a whole number of 32 bits");
    const auto bits = word == Word::real ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                                         : static_cast<std::uint32_t>(static_cast<std::int64_t>(number));
    to = static_cast<std::byte*>(std::memcpy(to, &bits, 4)) + 4;
  }
}

void read_packed(const Json& json, std::string_view stream, std::size_t count, std::byte* to) {
  std::vector<std::uint8_t> planes(4 * count);
  const auto decompressor = owned(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (libdeflate_zlib_decompress(decompressor.get(), stream.data(), stream.size(), planes.data(),
                                 planes.size(), nullptr) != LIBDEFLATE_SUCCESS)
    json.refuse("the packed array is damaged");
  std::uint8_t byte = 0;
  for (std::size_t plane = 0; plane < 4; ++plane) {
    for (std::size_t i = 0; i < count; ++i) {
      byte += planes[plane * count + i];
      to[4 * i + plane] = std::byte{byte};
    }
  }
}

void append_runs(const VoxelChunk& chunk, int brick, std::vector<std::uint32_t>& words) {
  const bool uniform = chunk.palette(brick).size() == 1;
  for (int cell = 0, end = 0; cell < VoxelChunk::brick_cells; cell = end) {
    const Voxel voxel = chunk.get(brick, cell);
    end = uniform ? VoxelChunk::brick_cells : cell + 1;
    while (end < VoxelChunk::brick_cells && chunk.get(brick, end) == voxel) ++end;
    words.push_back(voxel.bits | static_cast<std::uint32_t>(end - cell - 1) << length_shift);
  }
}

VoxelChunk chunk_of_runs(const Json& json, std::span<const std::uint32_t> runs) {
  const auto refuse = [&] { json.refuse("a chunk's runs do not fill its bricks"); };
  VoxelChunk chunk = VoxelChunk().edited(
      [](int) { return true; },
      [&](int, VoxelChunk::Brick& cells) {
        for (std::size_t cell = 0; cell < cells.size(); runs = runs.subspan(1)) {
          if (runs.empty() || cell + (runs[0] >> length_shift) >= cells.size()) refuse();
          for (const std::size_t last = cell + (runs[0] >> length_shift); cell <= last; ++cell)
            cells[cell] = {runs[0] % (1u << length_shift)};
        }
      });
  if (!runs.empty()) refuse();
  return chunk;
}

}  // namespace

// Neighbouring numbers have much the same high bytes, which compress well once they lie side by side.
std::string pack_words(std::span<const std::byte> words) {
  const std::size_t count = words.size() / 4;
  if (count > UINT32_MAX) fail("an array has more than {} numbers", UINT32_MAX);
  std::vector<std::uint8_t> planes(words.size());
  std::uint8_t last = 0;
  for (std::size_t plane = 0; plane < 4; ++plane) {
    for (std::size_t i = 0; i < count; ++i) {
      const auto byte = std::to_integer<std::uint8_t>(words[4 * i + plane]);
      planes[plane * count + i] = byte - std::exchange(last, byte);
    }
  }
  constexpr int effort = 2;
  const auto compressor = owned(libdeflate_alloc_compressor(effort), libdeflate_free_compressor);
  std::string bytes(4 + libdeflate_zlib_compress_bound(compressor.get(), planes.size()), '\0');
  std::memcpy(bytes.data(), &count, 4);
  bytes.resize(4 + libdeflate_zlib_compress(compressor.get(), planes.data(), planes.size(), bytes.data() + 4,
                                            bytes.size() - 4));
  return '"' + encode_base64(bytes) + '"';
}

void unpack_words(const Json& json, Word word, std::size_t item_words, std::uint64_t most,
                  const std::function<void*(std::size_t)>& make_room) {
  const auto room_for = [&](std::uint64_t count) {
    if (count % item_words != 0) json.refuse(fmt::format("expected a multiple of {} numbers", item_words));
    if (count / item_words > most) json.refuse(fmt::format("expected at most {} numbers", most * item_words));
    return static_cast<std::byte*>(make_room(count / item_words));
  };
  if (!json.is(Json::Type::string)) return read_plain(json, word, room_for(json.elements().size()));
  const std::string bytes = decode_base64(json.string()).value_or("");
  if (bytes.size() < 4) json.refuse("expected an array of numbers, or a packed one");
  ByteReader reader(bytes);
  const std::uint64_t count = reader.read<std::uint32_t>();
  if (4 * count > best_ratio * bytes.size()) json.refuse("the packed array is damaged");
  read_packed(json, reader.rest(), count, room_for(count));
}

std::string pack(const VoxelGrid& grid) {
  std::vector<std::uint32_t> words;
  for (const auto& [key, chunk] : grid.chunks()) {
    const Vector3<std::uint32_t> place(chunk_at(key));
    words.insert(words.end(), {place.x, place.y, place.z, 0});
    const std::size_t first = words.size();
    for (int brick = 0; brick < VoxelChunk::brick_count; ++brick) append_runs(*chunk, brick, words);
    words[first - 1] = words.size() - first;
  }
  return pack(words);
}

VoxelGrid unpack_grid(const Json& json) {
  const auto words = unpack<std::uint32_t>(json, Word::whole, limits::placed_voxels);
  VoxelGrid::Chunks chunks;
  std::vector<std::pair<VoxelGrid::Chunks::iterator, std::span<const std::uint32_t>>> jobs;
  for (std::span rest(words); !rest.empty(); rest = rest.subspan(header_words + rest[3])) {
    if (rest.size() < header_words || rest.size() - header_words < rest[3]) json.refuse("it is cut short");
    const Int3 place(Vector3<std::uint32_t>{rest[0], rest[1], rest[2]});
    if (max_component(max(Double3(place), -Double3(place))) > farthest_chunk)
      json.refuse("a chunk lies more than 2^30 cells from the origin");
    const auto [entry, is_new] = chunks.try_emplace(key_at(place));
    if (!is_new) json.refuse("a chunk comes twice");
    jobs.emplace_back(entry, rest.subspan(header_words, rest[3]));
  }
  parallel_for(jobs.size(), 1, [&](std::size_t i) {
    jobs[i].first->second = std::make_shared<VoxelChunk>(chunk_of_runs(json, jobs[i].second));
  });
  VoxelGrid grid;
  grid.put(chunks);
  return grid;
}

}  // namespace voxlume::io::scene_file
