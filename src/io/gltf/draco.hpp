#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "io/gltf/accessors.hpp"

namespace voxlume::io::gltf {

struct DracoMesh {
  std::vector<std::uint32_t> indices;  ///< Three for each triangle.
  std::map<std::string, Table, std::less<>> attributes;
};

/// What a primitive's KHR_draco_mesh_compression object holds.
DracoMesh decode_draco(Document& document, const Value& primitive, const Value& extension);

}  // namespace voxlume::io::gltf
