#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/gltf/document.hpp"

namespace voxlume::io::gltf {

bool is_supported(std::string_view extension);

/// Throws `Error` if the file requires an extension that is not supported, and warns once of any that it
/// only uses.
void check_extensions(const Document& document, std::vector<std::string>& warnings);

}  // namespace voxlume::io::gltf
