#pragma once

#include <voxlume/material.hpp>

#include "io/vox/document.hpp"

namespace voxlume::io::vox {

/// The material of the voxels of one colour index.
Material material_of(const Document& document, int index);

}  // namespace voxlume::io::vox
