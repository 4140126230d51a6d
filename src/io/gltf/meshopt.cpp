#include "io/gltf/meshopt.hpp"

#include <meshoptimizer.h>

namespace voxlume::io::gltf {
namespace {

/// The codecs spend at least two bits on sixteen bytes.
constexpr std::size_t best_ratio = 64;

void undo_filter(const Value& filter, std::string& bytes, std::size_t count, std::size_t stride) {
  const std::string_view name = filter.text("NONE");
  if (name == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (name == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (name == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (name != "NONE") {
    filter.reject("is unknown or does not suit the stride");
  }
}

}  // namespace

std::string decode_meshopt(const Value& extension, std::string_view packed) {
  const std::size_t count = extension["count"].whole(), stride = extension["byteStride"].whole();
  const std::string_view mode = extension["mode"].text();
  // The library asserts these conditions rather than report them.
  const bool attributes = mode == "ATTRIBUTES" && stride % 4 == 0 && stride > 0 && stride <= 256;
  const bool triangles = mode == "TRIANGLES" && count % 3 == 0;
  const bool indices = (triangles || mode == "INDICES") && (stride == 2 || stride == 4);
  if (!attributes && !indices) extension.reject("has a mode, count and stride that do not go together");
  if (count * stride > packed.size() * best_ratio) extension.reject("declares more than its data can hold");

  std::string bytes(count * stride, '\0');
  const auto* source = reinterpret_cast<const unsigned char*>(packed.data());
  const int status =
      attributes  ? meshopt_decodeVertexBuffer(bytes.data(), count, stride, source, packed.size())
      : triangles ? meshopt_decodeIndexBuffer(bytes.data(), count, stride, source, packed.size())
                  : meshopt_decodeIndexSequence(bytes.data(), count, stride, source, packed.size());
  if (status != 0) extension.reject("has damaged data");
  undo_filter(extension["filter"], bytes, count, stride);
  return bytes;
}

}  // namespace voxlume::io::gltf
