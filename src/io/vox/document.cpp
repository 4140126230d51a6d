#include "io/vox/document.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "base/byte_reader.hpp"
#include "base/fail.hpp"
#include "io/word_reader.hpp"
#include "scene/limits.hpp"

namespace voxlume::io::vox {
namespace {

constexpr std::size_t chunk_header_bytes = 12;

std::optional<double> finite_number(std::string_view word) {
  const std::optional<double> value = to_number(word);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

/// A 6x6x6 colour cube without its black, then ramps of red, green, blue and grey through the levels between.
std::array<Rgba8, 256> default_palette() {
  std::array<Rgba8, 256> palette{};
  int index = 1;
  const auto add = [&](Int3 level) {
    const auto color = Vector3<std::uint8_t>(level * 0x11);
    palette[index++] = {color.x, color.y, color.z};
  };
  for (int i = 215; i > 0; --i) add(Int3{i / 36, i / 6 % 6, i % 6} * 3);
  for (const Int3 hue : {Int3{1, 0, 0}, Int3{0, 1, 0}, Int3{0, 0, 1}, Int3{1, 1, 1}}) {
    for (int level = 14; level > 0; --level) {
      if (level % 3 != 0) add(hue * level);
    }
  }
  return palette;
}

int read_int(ByteReader& reader) { return reader.read<std::int32_t>(); }
std::uint32_t read_count(ByteReader& reader) { return reader.read<std::uint32_t>(); }
std::string read_string(ByteReader& reader) { return std::string(reader.bytes(read_count(reader))); }

Dictionary read_dictionary(ByteReader& reader) {
  Dictionary dictionary;
  for (std::uint32_t left = read_count(reader); left > 0; --left) {
    const std::string key = read_string(reader);
    dictionary.entries[key] = read_string(reader);
  }
  return dictionary;
}

bool is_hidden(const Dictionary& attributes) { return attributes.number("_hidden").value_or(0) != 0; }

/// Two bits each give the columns that are not zero in the first two rows; three more give the rows' signs.
Transform unpack_rotation(int bits) {
  const int first = bits & 3, second = bits >> 2 & 3;
  if (first == second || first == 3 || second == 3) fail("{} is not a rotation", bits);
  const std::array column_of_row{first, second, 3 - first - second};
  std::array<Double3, 3> columns{};
  for (int row = 0; row < 3; ++row) columns[column_of_row[row]][row] = (bits >> (4 + row) & 1) != 0 ? -1 : 1;
  return {columns[0], columns[1], columns[2]};
}

Transform transform_of(const Dictionary& keyframe) {
  Transform transform;
  if (!keyframe.text("_r").empty()) {
    const double bits = keyframe.number("_r").value_or(-1);
    if (bits < 0 || bits > 255) fail("its rotation is not a number from 0 to 255");
    transform = unpack_rotation(static_cast<int>(bits));
  }
  if (!keyframe.text("_t").empty()) {
    const std::optional<Double3> offset = keyframe.vector("_t");
    if (!offset) fail("its translation is not three numbers");
    transform.origin = *offset;
  }
  return transform;
}

/// Finds the first keyframe, which also holds before its time. Keys come in any order.
class FirstKeyframe {
 public:
  bool is_earliest_yet(const Dictionary& keyframe) {
    const double frame = keyframe.number("_f").value_or(0);
    if (earliest_ && *earliest_ <= frame) return false;
    earliest_ = frame;
    return true;
  }

 private:
  std::optional<double> earliest_;
};

class Parser {
 public:
  Parser() { document_.palette = default_palette(); }

  /// Chunks of other kinds change no voxel. Among them is IMAP, the order of the swatches in the editor.
  void read_chunk(std::string_view kind, ByteReader& content) {
    if (kind == "SIZE") read_size(content);
    if (kind == "XYZI") read_voxels(content);
    if (kind == "RGBA") read_palette(content);
    if (kind == "nTRN") read_transform(content);
    if (kind == "nGRP") read_group(content);
    if (kind == "nSHP") read_shape(content);
    if (kind == "LAYR") read_layer(content);
    if (kind == "MATL") read_material(content);
    if (kind == "MATT") read_old_material(content);
    if (kind == "rCAM") read_camera(content);
  }

  Document finish() && {
    if (awaiting_voxels_) fail("a SIZE chunk has no XYZI chunk after it");
    return std::move(document_);
  }

 private:
  void read_size(ByteReader& content) {
    const Int3 size{read_int(content), read_int(content), read_int(content)};
    if (std::min({size.x, size.y, size.z}) < 0 || 1.0 * size.x * size.y * size.z > limits::placed_voxels) {
      fail("a model is {}x{}x{}; it may have at most {} cells", size.x, size.y, size.z,
           limits::placed_voxels);
    }
    document_.models.push_back({.size = size});
    awaiting_voxels_ = true;
  }

  void read_voxels(ByteReader& content) {
    if (!std::exchange(awaiting_voxels_, false)) fail("it has no SIZE chunk before it");
    Model& model = document_.models.back();
    model.voxels = content.bytes(read_count(content), 4);
    Int3 lower{255, 255, 255}, upper;
    for (std::size_t i = 0; i < model.count(); ++i) {
      lower = min(lower, model.cell(i));
      upper = max(upper, model.cell(i));
    }
    model.bounds = {Double3(lower) + Double3{0.5, 0.5, 0.5}, Double3(upper) + Double3{0.5, 0.5, 0.5}};
  }

  /// The first entry is colour 1. Alpha means nothing to MagicaVoxel's renderer.
  void read_palette(ByteReader& content) {
    for (int index = 1; index < 256 && content.rest().size() >= 4; ++index) {
      document_.palette[index] = {content.read<std::uint8_t>(), content.read<std::uint8_t>(),
                                  content.read<std::uint8_t>()};
      content.skip(1);
    }
  }

  Node& read_node(ByteReader& content) {
    const int id = read_int(content);
    return document_.nodes[id] = {.hidden = is_hidden(read_dictionary(content))};
  }

  void read_transform(ByteReader& content) {
    Node& node = read_node(content);
    node.children = {read_int(content)};
    content.skip(4);  // Reserved.
    node.layer = read_int(content);
    FirstKeyframe first;
    for (std::uint32_t left = read_count(content); left > 0; --left) {
      const Dictionary keyframe = read_dictionary(content);
      if (first.is_earliest_yet(keyframe)) node.transform = transform_of(keyframe);
    }
  }

  void read_group(ByteReader& content) {
    Node& node = read_node(content);
    for (std::uint32_t left = read_count(content); left > 0; --left)
      node.children.push_back(read_int(content));
  }

  void read_shape(ByteReader& content) {
    Node& node = read_node(content);
    FirstKeyframe first;
    for (std::uint32_t left = read_count(content); left > 0; --left) {
      const int model = read_int(content);
      if (first.is_earliest_yet(read_dictionary(content))) node.model = model;
    }
  }

  void read_layer(ByteReader& content) {
    const int id = read_int(content);
    if (is_hidden(read_dictionary(content))) document_.hidden_layers.insert(id);
  }

  /// MagicaVoxel writes a material 0 or 256 too, which no voxel can have.
  void keep_material(int index, Dictionary material) {
    if (index >= 1 && index <= 255) document_.materials[index] = std::move(material);
  }

  void read_material(ByteReader& content) {
    const int index = read_int(content);
    keep_material(index, read_dictionary(content));
  }

  /// Translates to the MATL chunk that replaced it. A bit announces each value, which runs from 0 to 1.
  void read_old_material(ByteReader& content) {
    constexpr std::array types{"_diffuse", "_metal", "_glass", "_emit"};
    constexpr std::array<std::pair<const char*, float>, 6> keys_and_ranges{
        {{"_plastic", 1}, {"_rough", 1}, {"_spec", 1}, {"_ior", 1}, {"_att", 1}, {"_flux", 4}}};
    const int index = read_int(content);
    const std::uint32_t type = read_count(content);
    Dictionary material;
    material.entries["_type"] = types[type < types.size() ? type : 0];
    material.entries["_weight"] = fmt::format("{}", content.read<float>());
    std::uint32_t bits = read_count(content);
    for (const auto& [key, range] : keys_and_ranges) {
      if ((bits & 1) != 0) material.entries[key] = fmt::format("{}", content.read<float>() * range);
      bits >>= 1;
    }
    keep_material(index, std::move(material));
  }

  void read_camera(ByteReader& content) {
    const int id = read_int(content);
    document_.cameras[id] = read_dictionary(content);
  }

  Document document_;
  bool awaiting_voxels_ = false;
};

bool starts_with_whole_chunk(ByteReader file) {
  if (file.rest().size() < chunk_header_bytes) return false;
  file.skip(4);
  const std::uint64_t content_bytes = read_count(file), children_bytes = read_count(file);
  return content_bytes + children_bytes <= file.rest().size();
}

}  // namespace

std::string_view Dictionary::text(std::string_view key) const {
  const auto found = entries.find(key);
  return found == entries.end() ? std::string_view() : found->second;
}

std::optional<double> Dictionary::number(std::string_view key) const {
  return finite_number(WordReader(text(key)).word());
}

std::optional<Double3> Dictionary::vector(std::string_view key) const {
  WordReader words(text(key));
  const auto x = finite_number(words.word()), y = finite_number(words.word()),
             z = finite_number(words.word());
  if (!x || !y || !z) return std::nullopt;
  return Double3{*x, *y, *z};
}

Document parse(std::string_view bytes) {
  ByteReader file(bytes);
  if (file.bytes(4) != "VOX ") fail("it is not a MagicaVoxel file, which starts with 'VOX '");
  file.skip(4);  // The version; later ones only add chunks.
  if (file.bytes(4) != "MAIN") fail("its first chunk is not MAIN");
  const std::uint32_t main_bytes = read_count(file), body_bytes = read_count(file);
  file.skip(main_bytes);
  file.require(body_bytes);

  Parser parser;
  // Some programs understate the body's size, and some leave stray bytes after it.
  for (const std::size_t end = file.offset() + body_bytes;
       file.offset() < end || starts_with_whole_chunk(file);) {
    const std::size_t start = file.offset();
    const std::string_view kind = file.bytes(4);
    const std::uint32_t content_bytes = read_count(file), children_bytes = read_count(file);
    ByteReader content = file.part(content_bytes);
    file.skip(children_bytes);
    try {
      parser.read_chunk(kind, content);
    } catch (const Error& error) {
      fail("the {} chunk at byte {}: {}", kind, start, error.what());
    }
  }
  return std::move(parser).finish();
}

}  // namespace voxlume::io::vox
