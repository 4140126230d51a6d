/// From linear radiance to what a screen shows, still linear and within 0 to 1.
#pragma once

#include "kernel/color.hpp"
#include "layout/effects.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Keeps hue and saturation up to a knee, and from there rolls off toward white.
VOXLUME_KERNEL Vec3 tone_map_natural(Vec3 c) {
  constexpr float knee = 0.76f, room = 1 - knee;
  const Float peak = max_component(c), limited = 1.0f - room * room / (peak + room - knee);
  return select(peak < knee, c,
                mix(splat(limited), c * (limited / peak), 1.0f / (0.15f * (peak - limited) + 1.0f)));
}

/// Khronos PBR Neutral: the same, after taking off what a glossy coat reflects.
VOXLUME_KERNEL Vec3 tone_map_neutral(Vec3 c) {
  const Float darkest = min_component(c);
  return tone_map_natural(c - splat(select(darkest < 0.08f, darkest - 6.25f * darkest * darkest, 0.04f)));
}

/// Sobotka's AgX, with Wrensch's polynomial for its curve.
VOXLUME_KERNEL Vec3 tone_map_agx(Vec3 c) {
  c = {dot(c, {0.84247906f, 0.07843360f, 0.07922375f}), dot(c, {0.04232824f, 0.87846864f, 0.07916613f}),
       dot(c, {0.04237565f, 0.07843360f, 0.87914297f})};
  c = each_channel(c, [](Float v) VOXLUME_LAMBDA {
    const Float stops = saturate((log2(max(v, 1e-10f)) + 12.47393f) * (1 / 16.5f));
    return polynomial(stops, -0.00232f, 0.1191f, 0.4298f, -6.868f, 31.96f, -40.14f, 15.5f);
  });
  c = {dot(c, {1.19687901f, -0.09802088f, -0.09902974f}), dot(c, {-0.05289685f, 1.15190313f, -0.09896118f}),
       dot(c, {-0.05297164f, -0.09804345f, 1.15107367f})};
  return each_channel(c, [](Float v) VOXLUME_LAMBDA { return pow(v, 2.2f); });
}

/// Hill's fit of the ACES reference and sRGB output transforms.
VOXLUME_KERNEL Vec3 tone_map_aces(Vec3 c) {
  c = {dot(c, {0.59719f, 0.35458f, 0.04823f}), dot(c, {0.07600f, 0.90834f, 0.01566f}),
       dot(c, {0.02840f, 0.13383f, 0.83777f})};
  c = each_channel(c, [](Float v) VOXLUME_LAMBDA {
    return polynomial(v, -0.000090537f, 0.0245786f, 1.0f) / polynomial(v, 0.238081f, 0.4329510f, 0.983729f);
  });
  return {dot(c, {1.60475f, -0.53108f, -0.07367f}), dot(c, {-0.10208f, 1.10813f, -0.00605f}),
          dot(c, {-0.00327f, -0.07276f, 1.07602f})};
}

VOXLUME_KERNEL Vec3 tone_map(layout::ToneMap map, Vec3 c) {
  c = each_channel(c, [](Float v) VOXLUME_LAMBDA { return clamp(v, 0.0f, 1e9f); });
  switch (map) {
    case layout::ToneMap::natural: return tone_map_natural(c);
    case layout::ToneMap::neutral: return tone_map_neutral(c);
    case layout::ToneMap::agx: return tone_map_agx(c);
    case layout::ToneMap::aces: return tone_map_aces(c);
    case layout::ToneMap::reinhard:
      return each_channel(c, [](Float v) VOXLUME_LAMBDA { return v / (1.0f + v); });
    default: return c;
  }
}

}  // namespace voxlume::VOXLUME_TARGET
