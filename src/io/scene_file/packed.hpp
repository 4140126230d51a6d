/// Long arrays as short strings, in the forms that docs/scene-file.md gives under "Data".
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <voxlume/voxels.hpp>

#include "io/scene_file/json.hpp"

namespace voxlume::io::scene_file {

/// The JSON string of some 32-bit words.
std::string pack_words(std::span<const std::byte> words);

template <class T>
std::string pack(const std::vector<T>& items) {
  return pack_words(std::as_bytes(std::span(items)));
}

std::string pack(const VoxelGrid& grid);

/// What the numbers of a plain array stand for.
enum class Word { real, whole };

/// Reads such a string, or a plain array. It asks `make_room` for at most `most` items of `item_words` each.
void unpack_words(const Json& json, Word word, std::size_t item_words, std::uint64_t most,
                  const std::function<void*(std::size_t items)>& make_room);

template <class T>
std::vector<T> unpack(const Json& json, Word word, std::uint64_t most) {
  static_assert(sizeof(T) % 4 == 0 && std::is_trivially_copyable_v<T>);
  std::vector<T> items;
  unpack_words(json, word, sizeof(T) / 4, most, [&](std::size_t count) {
    items.resize(count);
    return items.data();
  });
  return items;
}

/// Without block types.
VoxelGrid unpack_grid(const Json& json);

}  // namespace voxlume::io::scene_file
