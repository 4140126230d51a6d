#pragma once

#include "lanes/vector.hpp"
#include "layout/material.hpp"

namespace voxlume::VOXLUME_TARGET {

/// All that the BSDF knows of a place. The members mean what they do in `voxlume::Material`.
struct Surface {
  Vec3 color;
  bool layered;  ///< In any lane. Otherwise it is Lambertian, and nothing below is set.
  Mask thin;
  layout::Lobes<Float, Vec3> lobes;
};

/// How a path meets a surface.
struct Incidence {
  Vec3 wo, coat_normal;
  Float eta;          ///< The index behind the surface over the index in front.
  Float least_alpha;  ///< Blurs what is sharper.
  /// With which a mirror-like reflection is sampled. A few percent of a lamp is much, and would be speckle.
  Float least_chance = 0.0f;
};

struct BsdfValue {
  Vec3 value;  ///< Times the cosine of `wi`.
  Float pdf;   ///< Per unit solid angle.
};

struct BsdfSample {
  Vec3 wi;
  Vec3 weight;  ///< Value over pdf; zero for a sample that failed.
  Float pdf;
  Mask diffuse;  ///< From a wide lobe.
  Mask dives;    ///< Goes under the surface, to come out elsewhere. It has a weight, and no direction or pdf.
};

}  // namespace voxlume::VOXLUME_TARGET
