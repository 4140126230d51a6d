/// What `Lamp::triangle` holds for the face of a voxel, whose corner is the top left of its texture.
#pragma once

#include "layout/basic.hpp"

namespace voxlume::layout {

enum FaceLampBits : std::int32_t {
  face_lamp_side = 7,        ///< -X, +X, -Y, +Y, -Z or +Z.
  face_lamp_mirrored = 8,    ///< Its first edge runs along u and its second along v. Otherwise, the reverse.
  face_lamp_cell_shift = 4,  ///< Its voxel's number in the chunk.
};

}  // namespace voxlume::layout
