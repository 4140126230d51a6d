/// What a path is inside, and how that changes at a surface.
#pragma once

#include "kernel/bsdf/surface.hpp"
#include "kernel/surface/point.hpp"
#include "layout/frame.hpp"

namespace voxlume::VOXLUME_TARGET {

/// The solids around a point, by falling priority and then from the inside out (Schmidt and Budge 2002). The
/// first is the one that is there. A fifth pushes the last one out.
struct Media {
  Int entries[layout::media_depth];

  [[nodiscard]] VOXLUME_KERNEL Int top() const { return entries[0]; }

  [[nodiscard]] VOXLUME_KERNEL Mask holds(Int medium) const {
    Mask found = no_lanes();
    VOXLUME_UNROLL
    for (const Int entry : entries) found = found | (entry == medium);
    return found;
  }

  [[nodiscard]] VOXLUME_KERNEL Media without(Int medium) const {
    Media rest;
    Mask found = no_lanes();
    VOXLUME_UNROLL
    for (int i = 0; i < layout::media_depth; ++i) {
      found = found | (entries[i] == medium);
      rest.entries[i] = select(found, i + 1 < layout::media_depth ? entries[i + 1] : 0, entries[i]);
    }
    return rest;
  }

  [[nodiscard]] VOXLUME_KERNEL Media with(Int medium) const {
    Media more;
    Int moving = medium;
    VOXLUME_UNROLL
    for (int i = 0; i < layout::media_depth; ++i) {
      const Mask yields = (medium != 0) & ((medium | layout::medium_material) >= entries[i]);
      more.entries[i] = select(yields, moving, entries[i]);
      moving = select(yields, entries[i], moving);
    }
    return more;
  }
};

/// A wavelength for glass that disperses. The mean weight is white.
struct Wavelength {
  Vec3 weight;
  Float shift;  ///< Of an index, in units of its dispersion.

  VOXLUME_KERNEL explicit Wavelength(Float u) {
    const Float red = saturate(3.0f * u - 1.5f), blue = saturate(1.5f - 3.0f * u);
    weight = Vec3{red, 1.0f - red - blue, blue} * 3.0f;
    // Cauchy's law through the Fraunhofer lines. Red, green and blue centre on 630, 545 and 460 nm.
    shift = 523655.0f / square(417.5f + 255.0f * u) - 1.5168f;
  }
};

/// Curved glass gathers light, which a straight shadow ray cannot. A bulb has little effect on its own light.
VOXLUME_KERNEL Mask is_lens(const SurfacePoint& point, Int material_bits) {
  return has_any(point.bits, point_curved) &
         has_none(material_bits, layout::material_thin | layout::material_around_lamp);
}

VOXLUME_KERNEL Record<layout::Material::Optics> optics_of(const layout::Scene& scene, Int medium) {
  return gather(scene.materials, medium & layout::medium_material, &layout::Material::optics);
}

/// The two sides of a surface.
struct Boundary {
  Media beyond;
  Float near_ior, far_ior, near_dispersion, far_dispersion;
  Mask absent;    ///< It lies within a solid that outranks it, or within more of itself.
  Mask faceless;  ///< It is absent, or is all glass between equal indices.

  [[nodiscard]] VOXLUME_KERNEL Float eta(Float shift) const {
    return max(far_ior + far_dispersion * shift, 1.0f) / max(near_ior + near_dispersion * shift, 1.0f);
  }
  [[nodiscard]] VOXLUME_KERNEL Mask disperses() const { return near_dispersion + far_dispersion > 0.0f; }
};

/// Of a layered surface. A path that leaves a solid which it never entered is taken to have been inside.
VOXLUME_KERNEL Boundary boundary_at(const layout::Scene& scene, const SurfacePoint& point,
                                    const Surface& surface, const Media& media) {
  const Float ior = max(surface.lobes.ior, 1.0f);
  if (!scene.has_solids) return {media, 1.0f, ior, 0.0f, 0.0f, no_lanes(), no_lanes()};
  using O = layout::Material::Optics;
  const auto filled = [&](Int medium) VOXLUME_LAMBDA {
    return select(optics_of(scene, medium)[&O::ior] > 0.0f, medium, 0);
  };
  const auto optics = optics_of(scene, point.material);
  const Mask solid = optics[&O::medium] != 0, behind = has_any(point.bits, point_behind);
  const Int own = select(optics[&O::ior] > 0.0f, optics[&O::medium], 0);
  const Int leaves = select(behind, own, any(point.ends != 0) ? filled(point.ends) : 0);
  const Media beyond = media.without(leaves).with(select(behind, 0, own));
  const Int near = select((leaves == 0) | media.holds(leaves), media.top(), leaves), far = beyond.top();
  const auto near_optics = optics_of(scene, near), far_optics = optics_of(scene, far);
  const Float near_ior = select(solid & (near == own), ior, near_optics[&O::ior]);
  const Float far_ior = select(solid & (far != own), far_optics[&O::ior], ior);
  const Mask absent = solid & (near == far);
  const Mask bare =
      (surface.lobes.transmission >= 1.0f) &
      (surface.lobes.metallic + surface.lobes.coat + surface.lobes.sheen + surface.lobes.iridescence == 0.0f);
  return {select(solid, beyond, media),
          near_ior,
          far_ior,
          select(solid, near_optics[&O::dispersion], 0.0f),
          select(solid, far_optics[&O::dispersion], 0.0f),
          absent,
          absent | (solid & bare & (near_ior == far_ior))};
}

}  // namespace voxlume::VOXLUME_TARGET
