#include "io/gltf/document.hpp"

#include <cstdint>
#include <cstring>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "io/gltf/meshopt.hpp"
#include "io/gltf/uri.hpp"
#include "io/linked_files.hpp"

namespace voxlume::io::gltf {
namespace {

/// Removes `count` bytes from the front of `bytes`, and returns them.
std::string_view take(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size()) fail("it is cut short");
  const std::string_view front = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return front;
}

std::uint32_t take_word(std::string_view& bytes) {
  std::uint32_t word = 0;
  std::memcpy(&word, take(bytes, sizeof word).data(), sizeof word);
  return word;
}

}  // namespace

Document::Document(const std::filesystem::path& path) : folder_(path.parent_path()), file_(read_file(path)) {
  if (file_.empty()) fail("it is empty");
  root_ = Value::parse(file_.starts_with("glTF") ? split_glb() : file_);
  const std::string_view version = root_["asset"]["version"].text();
  if (version.empty()) fail("it is not a glTF file: asset.version is missing");
  if (!version.starts_with('2')) fail("it is glTF {}, and only version 2 is read", version);
}

/// Finds the binary chunk and returns the JSON.
std::string_view Document::split_glb() {
  std::string_view rest = std::string_view(file_).substr(4);
  const std::uint32_t version = take_word(rest), length = take_word(rest);
  if (version != 2) fail("it is GLB {}, and only version 2 is read", version);
  if (length > file_.size()) fail("it is cut short: {} bytes of {}", file_.size(), length);
  rest = std::string_view(file_).substr(0, length);
  take(rest, 12);

  std::string_view json;
  while (rest.size() >= 8) {
    const std::uint32_t size = take_word(rest);
    const std::string_view type = take(rest, 4), chunk = take(rest, size);
    if (type == "JSON" && json.empty()) json = chunk;
    if (type.starts_with("BIN") && !binary_chunk_) binary_chunk_ = chunk;
  }
  if (json.empty()) fail("it has no JSON chunk");
  return json;
}

std::string Document::fetch(std::string_view uri) {
  if (uri.starts_with("data:")) return decode_data_uri(uri);
  std::filesystem::path path = find_linked_file(folder_, percent_decode(uri));
  // Some exporters do not encode, so what looks like a code may be part of the name.
  if (std::error_code error; !std::filesystem::exists(path, error)) path = find_linked_file(folder_, uri);
  std::string bytes = read_file(path);
  sources_.push_back(path);
  return bytes;
}

std::string_view Document::buffer(const Value& index) {
  const Value entry = index.item_of(root_["buffers"]), uri = entry["uri"];
  if (!uri && (index.whole() != 0 || !binary_chunk_)) entry.reject("has no data");
  if (uri && !buffers_.contains(index.whole())) {
    const std::string_view name = uri.text();
    try {
      buffers_[index.whole()] = fetch(name);
    } catch (const Error& error) {
      fail("{}: {}", name.starts_with("data:") ? entry.place() : name, error.what());
    }
  }
  const std::string_view bytes = uri ? buffers_[index.whole()] : *binary_chunk_;
  const std::size_t length = entry["byteLength"].whole();
  if (bytes.size() < length) fail("{} is cut short: {} bytes of {}", entry.place(), bytes.size(), length);
  return bytes;
}

std::string_view Document::slice(const Value& range) {
  const std::string_view bytes = buffer(range["buffer"]);
  const std::size_t offset = range["byteOffset"].whole(0), length = range["byteLength"].whole();
  if (offset + length > bytes.size()) range.reject("runs past the end of its buffer");
  return bytes.substr(offset, length);
}

std::string_view Document::view(const Value& index) {
  const Value entry = index.item_of(root_["bufferViews"]);
  const Value meshopt = entry.extension("EXT_meshopt_compression");
  if (!meshopt) return slice(entry);
  std::string& decoded = decoded_views_[index.whole()];
  if (decoded.empty()) decoded = decode_meshopt(meshopt, slice(meshopt));
  return decoded;
}

}  // namespace voxlume::io::gltf
