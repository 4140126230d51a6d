#pragma once

#include "kernel/color.hpp"
#include "kernel/surface/texel.hpp"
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

/// Where a surface reads its textures.
struct TexturePlace {
  Vec2 uv, second_uv;
  Float footprint;  ///< The width in uv that a sample stands for; 0 reads the finest level.
};

/// The four texels around a point, in one of the two levels nearest its footprint, chosen at random.
class TextureSample {
 public:
  VOXLUME_KERNEL TextureSample(const layout::Scene& scene, Int index, const TexturePlace& place)
      : texture_(gather(scene.textures, index)) {
    const Int bits = texture_[&T::bits];
    const Mask second = has_any(bits, layout::texture_second_uvs),
               nearest = has_any(bits, layout::texture_nearest);
    const Float u = select(second, place.second_uv.x, place.uv.x),
                v = select(second, place.second_uv.y, place.uv.y);
    // A float's exponent is its logarithm, and noise in the mantissa rounds that up or down.
    const Int noise = scene.rounds_levels
                          ? 1 << 22
                          : unsigned_shift((bits_of(u) ^ bits_of(place.footprint)) * 0x9e3779b9u, 9);
    const Int octave = ((bits_of(place.footprint * texture_[&T::texels_per_uv]) + noise) >> 23) - 127;
    const auto level =
        gather(scene.texture_levels,
               texture_[&T::first_level] + clamp(octave, 0, bits >> layout::texture_levels_shift));
    const TexelSpan x =
        texel_span(u * texture_[&T::u_from_u] + v * texture_[&T::u_from_v] + texture_[&T::u_offset],
                   level[&layout::TextureLevel::width], has_any(bits, layout::texture_clamp_u),
                   has_any(bits, layout::texture_mirror_u), nearest);
    const TexelSpan y =
        texel_span(u * texture_[&T::v_from_u] + v * texture_[&T::v_from_v] + texture_[&T::v_offset],
                   level[&layout::TextureLevel::height], has_any(bits, layout::texture_clamp_v),
                   has_any(bits, layout::texture_mirror_v), nearest);
    single_ = all(nearest | (index == 0));
    if (single_) {
      texels_[0] = texel_at(scene, level, bits, select(x.weight > 0.0f, x.second, x.first),
                            select(y.weight > 0.0f, y.second, y.first));
      return;
    }
    VOXLUME_UNROLL
    for (int i = 0; i < 4; ++i)
      texels_[i] = texel_at(scene, level, bits, i % 2 == 0 ? x.first : x.second, i < 2 ? y.first : y.second);
    weights_ = {x.weight, y.weight};
  }

  [[nodiscard]] VOXLUME_KERNEL Int targets() const { return texture_[&T::targets]; }
  [[nodiscard]] VOXLUME_KERNEL Mask is_srgb() const {
    return has_any(texture_[&T::bits], layout::texture_srgb);
  }

  /// Decoded from sRGB before it is blended.
  [[nodiscard]] VOXLUME_KERNEL Vec3 color() const {
    return blend([](Int texel) VOXLUME_LAMBDA { return unpack_srgb(texel); });
  }

  /// Red, green, blue or alpha as it is stored, from the texture's low to its high.
  [[nodiscard]] VOXLUME_KERNEL Float channel(Int i) const {
    return mix(texture_[&T::low], texture_[&T::high],
               blend([&](Int texel) VOXLUME_LAMBDA { return unpack_byte(shift_right(texel, i << 3), 0); }));
  }

  /// The channel that the texture names.
  [[nodiscard]] VOXLUME_KERNEL Float number() const {
    return channel(texture_[&T::bits] >> layout::texture_channel_shift & 3);
  }

  /// A normal map's vector. Both 127 and 128 are painted for no slope, and so both mean that.
  [[nodiscard]] VOXLUME_KERNEL Vec3 direction() const {
    const Vec3 stored = blend([](Int texel) VOXLUME_LAMBDA {
      const Vec3 centred = to_float(Cell{texel, texel >> 8, texel >> 16} & 255) - splat(127.5f);
      return centred - times_sign(splat(0.5f), centred);
    });
    return {stored.x * texture_[&T::high], stored.y * texture_[&T::high], stored.z};
  }

 private:
  using T = layout::Texture;

  template <class Decode>
  [[nodiscard]] VOXLUME_KERNEL std::invoke_result_t<Decode, Int> blend(Decode decode) const {
    if (single_) return decode(texels_[0]);
    return mix(mix(decode(texels_[0]), decode(texels_[1]), weights_.x),
               mix(decode(texels_[2]), decode(texels_[3]), weights_.x), weights_.y);
  }

  Record<T> texture_;
  Int texels_[4];
  Vec2 weights_;
  bool single_;  ///< Every lane reads one texel alone.
};

/// The same, out of line.
VOXLUME_RARE TextureSample sample_texture(const layout::Scene& scene, Int index, const TexturePlace& place) {
  return {scene, index, place};
}

}  // namespace voxlume::VOXLUME_TARGET
