#pragma once

#include <voxlume/material.hpp>

#include "io/obj/mtl.hpp"

namespace voxlume::io::obj {

/// The physical material that an MTL block most likely means, without its textures.
Material interpret(const MtlMaterial& source);

}  // namespace voxlume::io::obj
