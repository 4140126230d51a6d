/// What is painted on a triangle: texture coordinates, vertex colours and cut-outs.
#pragma once

#include "kernel/surface/texture.hpp"

namespace voxlume::VOXLUME_TARGET {

struct Paint {
  TexturePlace place;  ///< Its footprint is for one unit of length.
  Vec3 tint;
  Float alpha;
};

VOXLUME_KERNEL Paint no_paint() { return {{{0.0f, 0.0f}, {0.0f, 0.0f}, 0.0f}, splat(1.0f), 1.0f}; }

/// A record of one table for each corner of a triangle.
template <class T>
struct Corners {
  Record<T> a, b, c;

  VOXLUME_KERNEL Corners(const T* table, const Record<layout::Triangle>& triangle, Mask active)
      : a(gather(table, select(active, triangle[&layout::Triangle::a], 0))),
        b(gather(table, select(active, triangle[&layout::Triangle::b], 0))),
        c(gather(table, select(active, triangle[&layout::Triangle::c], 0))) {}

  /// `weights` are those of the second and third corners.
  template <class Read>
  [[nodiscard]] VOXLUME_KERNEL auto blend(Vec2 weights, Read read) const {
    return read(a) * (1.0f - weights.x - weights.y) + read(b) * weights.x + read(c) * weights.y;
  }
  [[nodiscard]] VOXLUME_KERNEL Float blend(Vec2 weights, float T::* member) const {
    return blend(weights, [&](const Record<T>& corner) VOXLUME_LAMBDA { return corner[member]; });
  }
  /// How a member changes along the first and second edges.
  [[nodiscard]] VOXLUME_KERNEL Vec2 change(float T::* member) const {
    return {b[member] - a[member], c[member] - a[member]};
  }
};

/// With no footprint.
VOXLUME_KERNEL Paint paint_from(const layout::Scene& scene, const Record<layout::Triangle>& triangle,
                                const Corners<layout::VertexPaint>& corners, Vec2 weights) {
  using P = layout::VertexPaint;
  using D = layout::VertexDetail;
  const Int bits = triangle[&layout::Triangle::bits];
  const Vec2 uv{corners.blend(weights, &P::u), corners.blend(weights, &P::v)};
  const Vec3 tint = corners.blend(weights, [](const Record<P>& p) VOXLUME_LAMBDA {
    return to_float(Cell{p[&P::red_green], p[&P::red_green] >> 16, p[&P::blue_alpha]} & 0xffff);
  });
  const Float clear = corners.blend(weights, [](const Record<P>& p) VOXLUME_LAMBDA {
    return to_float(0xffff - unsigned_shift(p[&P::blue_alpha], 16));
  });
  Paint paint{{uv, uv, 0.0f}, tint * (1.0f / 0xffff), 1.0f - clear * (1.0f / 0xffff)};
  if (const Mask second = has_any(bits, layout::triangle_second_uvs); any(second)) {
    const Corners<D> details(scene.details, triangle, second);
    paint.place.second_uv = {select(second, details.blend(weights, &D::second_u), uv.x),
                             select(second, details.blend(weights, &D::second_v), uv.y)};
  }
  return select(has_any(bits, layout::triangle_painted), paint, no_paint());
}

VOXLUME_KERNEL Paint paint_at(const layout::Scene& scene, const Record<layout::Triangle>& triangle,
                              Vec2 weights) {
  const Mask painted = has_any(triangle[&layout::Triangle::bits], layout::triangle_painted);
  return any(painted) ? paint_from(scene, triangle, {scene.paint, triangle, painted}, weights) : no_paint();
}

/// One layer of each lane's material, which is the material itself unless that is a blend.
struct LayerShare {
  Int material;
  Float weight;    ///< 0 in a lane that has no such layer.
  Float coverage;  ///< The share of it that is there.
};

/// Calls `visit` with each. Textures are read at their finest level, so that every ray sees the same.
template <class Visit>
VOXLUME_KERNEL void each_layer(const layout::Scene& scene, Int material, const Paint& paint, Visit visit) {
  using M = layout::Material;
  const auto blend = gather(scene.materials, material, &M::layer);
  const TexturePlace place{paint.place.uv, paint.place.second_uv, 0.0f};
  for (int i = 0; any(i < blend[&M::Layer::count]); ++i) {
    const Int index = select(i < blend[&M::Layer::count], blend[&M::Layer::first] + i, 0);
    const auto layer = gather(scene.materials, index, &M::layer);
    const auto cover = gather(scene.materials, index, &M::cover);
    Float weight = layer[&M::Layer::weight], opacity = cover[&M::Cover::opacity] * paint.alpha;
    if (any(layer[&M::Layer::texture] != 0))
      weight = weight * sample_texture(scene, layer[&M::Layer::texture], place).number();
    const Int end = cover[&M::Cover::end_texture];
    for (Int texture = cover[&M::Cover::first_texture]; any(texture < end); texture = texture + 1)
      opacity = opacity * sample_texture(scene, select(texture < end, texture, 0), place).number();
    const Float cutoff = cover[&M::Cover::alpha_cutoff];
    // Where all weights are 0, the layers count the same.
    visit(LayerShare{index, select(i < blend[&M::Layer::count], max(weight, 1e-20f), 0.0f),
                     select(cutoff > 0.0f, select(opacity >= cutoff, 1.0f, 0.0f), saturate(opacity))});
  }
}

/// The share of the surface that is there.
VOXLUME_KERNEL Float coverage_at(const layout::Scene& scene, Int material, const Paint& paint) {
  Float there = 0.0f, total = 0.0f;
  each_layer(scene, material, paint, [&](const LayerShare& layer) VOXLUME_LAMBDA {
    there = there + layer.weight * layer.coverage;
    total = total + layer.weight;
  });
  return there / total;
}

}  // namespace voxlume::VOXLUME_TARGET
