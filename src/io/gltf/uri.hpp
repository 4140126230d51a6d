#pragma once

#include <string>
#include <string_view>

namespace voxlume::io::gltf {

/// Replaces each `%XX` with its byte. A `%` that starts no such code stands for itself.
std::string percent_decode(std::string_view text);

/// The bytes in a `data:` uri of any media type. Throws `Error` if it is malformed.
std::string decode_data_uri(std::string_view uri);

}  // namespace voxlume::io::gltf
