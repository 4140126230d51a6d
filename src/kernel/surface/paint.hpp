/// What is painted on a triangle: texture coordinates, vertex colours and cut-outs.
#pragma once

#include "kernel/surface/texture.hpp"

namespace voxlume::VOXLUME_TARGET {

struct Paint {
  Vec2 uv;
  Vec3 tint;
};

/// `weights` are those of the triangle's second and third corners.
VOXLUME_KERNEL Paint paint_at(const layout::Scene& scene, const Record<layout::Triangle>& triangle,
                              Vec2 weights) {
  using T = layout::Triangle;
  using P = layout::VertexPaint;
  const Mask painted = has_any(triangle[&T::bits], layout::triangle_painted);
  if (!any(painted)) return {{0.0f, 0.0f}, splat(1.0f)};
  Paint sum{{0.0f, 0.0f}, splat(0.0f)};
  const Int corners[] = {triangle[&T::a], triangle[&T::b], triangle[&T::c]};
  const Float shares[] = {1.0f - weights.x - weights.y, weights.x, weights.y};
  VOXLUME_UNROLL
  for (int i = 0; i < 3; ++i) {
    const auto corner = gather(scene.paint, select(painted, corners[i], 0));
    const Cell color{corner[&P::red_green] & 0xffff, unsigned_shift(corner[&P::red_green], 16),
                     corner[&P::blue]};
    sum = {{sum.uv.x + corner[&P::u] * shares[i], sum.uv.y + corner[&P::v] * shares[i]},
           sum.tint + to_float(color) * shares[i]};
  }
  return {{select(painted, sum.uv.x, 0.0f), select(painted, sum.uv.y, 0.0f)},
          select(painted, sum.tint * (1.0f / 0xffff), splat(1.0f))};
}

/// The share of the surface that is there.
VOXLUME_KERNEL Float coverage_at(const layout::Scene& scene, Int material, Vec2 uv) {
  using M = layout::Material;
  const auto extras = gather(scene.materials, material, &M::extras);
  const Mask textured =
      has_any(gather(scene.materials, material, &M::base)[&M::Base::bits], layout::material_texture_alpha);
  const Float alpha = TextureSample(scene, extras[&M::Extras::textures], uv, textured).channel(3);
  const Float opacity = extras[&M::Extras::opacity] * select(textured, alpha, 1.0f);
  const Float cutoff = extras[&M::Extras::alpha_cutoff];
  return select(cutoff > 0.0f, select(opacity >= cutoff, 1.0f, 0.0f), opacity);
}

}  // namespace voxlume::VOXLUME_TARGET
