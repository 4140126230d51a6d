#pragma once

#include <string>
#include <string_view>

#include "io/gltf/value.hpp"

namespace voxlume::io::gltf {

/// The bytes of a buffer view, given its EXT_meshopt_compression object and the bytes that this points at.
std::string decode_meshopt(const Value& extension, std::string_view packed);

}  // namespace voxlume::io::gltf
