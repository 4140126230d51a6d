#pragma once

#include "kernel/color.hpp"
#include "kernel/tables.hpp"
#include "layout/scene.hpp"

namespace voxlume::VOXLUME_TARGET {

/// The two texels that a coordinate lies between, and the weight of the second.
struct TexelSpan {
  Int first, second;
  Float weight;
};

VOXLUME_KERNEL TexelSpan texel_span(Float u, Int size, Mask clamps, Mask mirrors, Mask nearest) {
  const Float mirrored = 1.0f - abs(u - 2.0f * floor(u * 0.5f) - 1.0f);
  const Float wrapped = saturate(select(clamps, u, select(mirrors, mirrored, u - floor(u))));
  const Float x = wrapped * to_float(size) - 0.5f, weight = x - floor(x);
  const Int left = floor_to_int(x), last = size - 1;
  const Mask stops = clamps | mirrors;
  return {select(left < 0, select(stops, 0, last), left),
          select(left < last, left + 1, select(stops, last, 0)),
          select(nearest, floor(weight + 0.5f), weight)};
}

/// The four texels around a point.
class TextureSample {
 public:
  /// Lanes that are not `active` read texture 0.
  VOXLUME_KERNEL TextureSample(const layout::Scene& scene, Int index, Vec2 uv, Mask active) {
    using T = layout::Texture;
    const auto texture = gather(scene.textures, select(active, index, 0));
    const Int bits = texture[&T::bits], width = texture[&T::width];
    const Mask nearest = has_any(bits, layout::texture_nearest);
    const TexelSpan x =
        texel_span(uv.x * texture[&T::u_from_u] + uv.y * texture[&T::u_from_v] + texture[&T::u_offset], width,
                   has_any(bits, layout::texture_clamp_u), has_any(bits, layout::texture_mirror_u), nearest);
    const TexelSpan y =
        texel_span(uv.x * texture[&T::v_from_u] + uv.y * texture[&T::v_from_v] + texture[&T::v_offset],
                   texture[&T::height], has_any(bits, layout::texture_clamp_v),
                   has_any(bits, layout::texture_mirror_v), nearest);
    const Int top = texture[&T::first_texel] + y.first * width,
              bottom = texture[&T::first_texel] + y.second * width;
    texels_[0] = gather(scene.texels, top + x.first);
    texels_[1] = gather(scene.texels, top + x.second);
    texels_[2] = gather(scene.texels, bottom + x.first);
    texels_[3] = gather(scene.texels, bottom + x.second);
    weights_ = {x.weight, y.weight};
  }

  /// Decoded from sRGB before it is blended.
  [[nodiscard]] VOXLUME_KERNEL Vec3 color() const {
    return mix(mix(unpack_srgb(texels_[0]), unpack_srgb(texels_[1]), weights_.x),
               mix(unpack_srgb(texels_[2]), unpack_srgb(texels_[3]), weights_.x), weights_.y);
  }

  /// Red, green, blue or alpha as it is stored.
  [[nodiscard]] VOXLUME_KERNEL Float channel(int i) const {
    return mix(mix(unpack_byte(texels_[0], i), unpack_byte(texels_[1], i), weights_.x),
               mix(unpack_byte(texels_[2], i), unpack_byte(texels_[3], i), weights_.x), weights_.y);
  }

 private:
  Int texels_[4];
  Vec2 weights_;
};

}  // namespace voxlume::VOXLUME_TARGET
