#pragma once

#include "lanes/vector.hpp"

namespace voxlume::VOXLUME_TARGET {

/// All that the BSDF knows of a place. The members mean what they do in `voxlume::Material`.
struct Surface {
  Vec3 color;
  Float roughness, metallic, specular, transmission;
  Float eta;  ///< The index behind the surface over the index in front, as the viewer sees it.
  Mask thin;
};

VOXLUME_KERNEL Surface lambertian(Vec3 albedo) { return {albedo, 1.0f, 0.0f, 0.0f, 0.0f, 1.5f, no_lanes()}; }

}  // namespace voxlume::VOXLUME_TARGET
