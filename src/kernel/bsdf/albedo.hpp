/// How much each lobe scatters in all, which tells what it loses between facets and what it leaves for the
/// layer beneath. `device/albedo/tabulate.cpp` integrates these same lobes when the library is built.
#pragma once

#include "kernel/bsdf/fresnel.hpp"
#include "kernel/bsdf/ggx.hpp"
#include "kernel/bsdf/matte.hpp"
#include "layout/material.hpp"

namespace voxlume::VOXLUME_TARGET {

struct AlbedoRow {
  Float a, b, c, d;
};

VOXLUME_KERNEL AlbedoRow mix(const AlbedoRow& p, const AlbedoRow& q, Float t) {
  return {mix(p.a, q.a, t), mix(p.b, q.b, t), mix(p.c, q.c, t), mix(p.d, q.d, t)};
}

/// Where a number from 0 to 1 lies among `size` entries.
struct TablePlace {
  Int index;
  Float weight;

  VOXLUME_KERNEL TablePlace(Float x, int size) {
    const Float scaled = saturate(x) * (static_cast<float>(size) - 1.0001f);
    index = floor_to_int(scaled);
    weight = scaled - to_float(index);
  }
};

// The tables' axes, each from 0 to 1. Albedo changes fastest where the cosine is near alpha or small, and
// where indices nearly match.
VOXLUME_KERNEL Float cosine_axis(Float cosine, Float alpha) {
  const auto bent = [&](Float knee) VOXLUME_LAMBDA { return cosine * (1.0f + knee) / (cosine + knee); };
  return 0.4f * (safe_sqrt(cosine) + bent(alpha)) + 0.2f * bent(0.03f * alpha / (0.03f + alpha));
}
VOXLUME_KERNEL Float alpha_axis(Float alpha) { return (sqrt(alpha) - 0.01f) / 0.99f; }
VOXLUME_KERNEL Float eta_axis(Float eta) {
  const auto root = [](Float ratio) VOXLUME_LAMBDA { return sqrt(sqrt(abs(ratio - 1.0f) / (ratio + 1.0f))); };
  return (root(eta) - root(least_eta)) / (root(greatest_eta) - root(least_eta));
}
VOXLUME_KERNEL Float sheen_axis(Float roughness) {
  return (roughness - smoothest_sheen) / (1 - smoothest_sheen);
}

VOXLUME_KERNEL AlbedoRow albedo_in_slice(const float* table, Int slice, Vec2 place) {
  constexpr int side = layout::AlbedoTables::cosines, rows = layout::AlbedoTables::roughnesses;
  const TablePlace x(place.x, side), y(place.y, rows);
  const Int corner = (slice * rows + y.index) * side + x.index;
  const auto row = [&](std::size_t offset) VOXLUME_LAMBDA {
    Float columns[4];
    gather_rows(table + 4 * offset, corner, columns);
    return AlbedoRow{columns[0], columns[1], columns[2], columns[3]};
  };
  return mix(mix(row(0), row(1), x.weight), mix(row(side), row(side + 1), x.weight), y.weight);
}

VOXLUME_RARE AlbedoRow albedo_in(const float* table, int slices, const Vec3& place) {
  const TablePlace z(place.z, slices);
  return mix(albedo_in_slice(table, z.index, {place.x, place.y}),
             albedo_in_slice(table, z.index + 1, {place.x, place.y}), z.weight);
}

struct FacetAlbedo {
  Float mirror;     ///< If every facet reflected all light.
  Float reflected;  ///< By a dielectric, met from its thinner side.
  Float total;      ///< What it reflects and refracts.
};

VOXLUME_KERNEL FacetAlbedo facet_albedo(const layout::AlbedoTables& tables, Float cosine, Float alpha,
                                        Float eta) {
  const AlbedoRow row = albedo_in(tables.isotropic[0][0][0], layout::AlbedoTables::indices,
                                  {cosine_axis(cosine, alpha), alpha_axis(alpha), eta_axis(eta)});
  // The table has only how the facets' mean reflectance differs from a mirror's, and the roots of the
  // totals, which lie nearer a straight line.
  // Light at the very horizon is lost rather than scaled without bound.
  return {row.a, row.a * max(row.b + fresnel_dielectric(cosine, max(eta, 1.0f / eta)), 0.0f),
          max(square(select(eta > 1.0f, row.c, row.d)), 0.002f)};
}

/// `FacetAlbedo::mirror` of stretched facets, with their anisotropy for depth. The cosine is that of the
/// direction along x that is as much masked as `wo`, and a row holds the azimuths 0, 30, 60 and 90 degrees of
/// the stretched direction: by those, albedo is smooth however thin the lobe.
VOXLUME_KERNEL Float anisotropic_albedo(const layout::AlbedoTables& tables, Vec3 wo, const Ggx& ggx,
                                        Float anisotropy) {
  const Float x2 = square(wo.x), y2 = square(wo.y * ggx.alpha_y / ggx.alpha_x);
  const AlbedoRow row = albedo_in(
      tables.anisotropic[0][0][0], layout::AlbedoTables::anisotropies,
      {cosine_axis(wo.z / sqrt(x2 + y2 + square(wo.z)), ggx.alpha_x), alpha_axis(ggx.alpha_y), anisotropy});
  // The cubic through the four, in the cosine of twice the azimuth.
  const Float c = (x2 - y2) / max(x2 + y2, 1e-20f), ends = (c * c - 0.25f) * (2.0f / 3),
              middle = (1.0f - c * c) * (4.0f / 3);
  return ends * (row.a * (1.0f + c) + row.d * (1.0f - c)) +
         middle * (row.b * (0.5f + c) + row.c * (0.5f - c));
}

VOXLUME_KERNEL Float sheen_albedo(const layout::AlbedoTables& tables, Float cosine, Float roughness) {
  return albedo_in_slice(tables.sheen[0][0], 0, {safe_sqrt(cosine), sheen_axis(roughness)}).a;
}

}  // namespace voxlume::VOXLUME_TARGET
