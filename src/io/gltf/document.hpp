#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/gltf/value.hpp"

namespace voxlume::io::gltf {

/// A .gltf or .glb file's JSON, and the bytes that it refers to. Those are read when first asked for, so a
/// buffer that nothing drawn uses, such as a meshopt fallback or an animation's, need not exist.
class Document {
 public:
  explicit Document(const std::filesystem::path& path);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  Value operator[](std::string_view key) const { return root_[key]; }

  /// The bytes of the buffer view that `index` names, decompressed. They last as long as the document.
  std::string_view view(const Value& index);
  /// The bytes of a data uri, or of the file that a uri names.
  std::string fetch(std::string_view uri);
  /// The files that `fetch` has read.
  [[nodiscard]] const std::vector<std::filesystem::path>& sources() const { return sources_; }

 private:
  std::string_view split_glb();
  std::string_view buffer(const Value& index);
  std::string_view slice(const Value& range);

  std::filesystem::path folder_;
  std::string file_;
  std::optional<std::string_view> binary_chunk_;
  Value root_;
  std::map<std::size_t, std::string> buffers_, decoded_views_;
  std::vector<std::filesystem::path> sources_;
};

}  // namespace voxlume::io::gltf
