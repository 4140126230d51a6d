/// A denoiser after SVGF (Schied et al. 2017) and ReLAX, for one signal: light with its albedo divided out.
/// Its guides are positions and normals; a normal is zero where there is no signal, and its fourth channel is
/// roughness.
#include "kernel/denoise/guides.hpp"
#include "kernel/pass.hpp"

namespace voxlume::VOXLUME_TARGET {

/// The mean of the samples around that know how far away their reflection is.
VOXLUME_KERNEL Float mirroring_around(Input sample) {
  Float sum = 0.0f, count = 0.0f;
  VOXLUME_UNROLL
  for (int i = 0; i < 9; ++i) {
    const Float mirroring = sample.beside(i % 3 - 1, i / 3 - 1)[3];
    sum = sum + max(mirroring, 0.0f);
    count = count + select(mirroring > 0.0f, 1.0f, 0.0f);
  }
  return sum / max(count, 1.0f);
}

/// For the pixels at 0 and 1 around a place `t`, their bilinear weights; for those at -1 and 2, the shape of
/// a cubic filter's lobes.
VOXLUME_KERNEL Float cubic_part(int pixel, Float t) {
  const Float linear = pixel < 1 ? 1.0f - t : t;
  return pixel == 0 || pixel == 1 ? linear : linear * t * (1.0f - t);
}

/// Blends a frame's sample into the history of its surface, from wherever that was.
VOXLUME_KERNEL void accumulate(Pixel pixel, const layout::Accumulation& how, Input sample, Input position,
                               Input normal, Input drift, Input motion, Input image_motion,
                               Input last_position, Input last_normal, Input last, Output history) {
  constexpr int channels = layout::history_channels;
  const Vec3 n = normal.vec3();
  const Mask lit = length_squared(n) > 0.0f;
  if (!any(lit)) {
    for (int c = 0; c < channels; ++c) history.set(c, Float(0.0f));
    return;
  }
  Vec2 moved = motion.vec2();
  Float longest = how.longest;
  if (how.mirrors) {
    const Float mirroring = mirroring_around(sample);
    moved = {mix(moved.x, image_motion[0], mirroring), mix(moved.y, image_motion[1], mirroring)};
    longest = mix(how.longest_mirrored, longest, saturate(2.0f * normal[3]));
  }
  const Vec2 from{moved.x + how.nudge_x, moved.y + how.nudge_y},
      share{from.x - floor(from.x), from.y - floor(from.y)};
  const Int dx = floor_to_int(from.x), dy = floor_to_int(from.y);
  const Mask on_film = lit & (dx + pixel.x() >= -1) & (dx + pixel.x() < last.width()) & (dy + pixel.y >= -1) &
                       (dy + pixel.y < last.height());

  const Vec3 p = position.vec3();
  const Float height = dot(p, n) + (how.drifts ? drift[0] : 0.0f), tolerance = pixel_size(how.footprint, p);
  Float old[channels], total = 0.0f, outer = 0.0f;
  Vec3 ring = splat(0.0f);
  for (Float& channel : old) channel = 0.0f;
  each_offset(on_film, dx, dy, [&](Mask lanes, int x, int y) VOXLUME_LAMBDA {
    // Of the pixel at a place from -1 to 2 along each axis, if it lies on this surface.
    const auto weight_at = [&](int across, int down) VOXLUME_LAMBDA {
      const Mask same = lanes & (dot(last_normal.beside(x + across, y + down).vec3(), n) > 0.5f) &
                        (abs(dot(last_position.beside(x + across, y + down).vec3(), n) - height) < tolerance);
      return select(same, cubic_part(across, share.x) * cubic_part(down, share.y), 0.0f);
    };
    VOXLUME_UNROLL
    for (int i = 0; i < 4; ++i) {
      const Float weight = weight_at(i % 2, i / 2);
      total = total + weight;
      VOXLUME_UNROLL
      for (int c = 0; c < channels; ++c) old[c] = old[c] + last.beside(x + i % 2, y + i / 2)[c] * weight;
    }
    if (!how.camera_moved || how.mirrors) return;
    VOXLUME_UNROLL
    for (int i = 0; i < 8; ++i) {
      const int end = i % 2 * 3 - 1, side = i / 2 % 2, across = i < 4 ? end : side, down = i < 4 ? side : end;
      const Float weight = weight_at(across, down);
      outer = outer + weight;
      ring = ring + last.beside(x + across, y + down).vec3() * weight;
    }
  });
  for (Float& channel : old) channel = channel * (1.0f / max(total, 1e-20f));

  // The outer ring undoes the blur of a bilinear blend, as a cubic filter's negative lobes would.
  const Vec3 color = select(lit, min(sample.vec3(), splat(1e12f)), splat(0.0f)), soft{old[0], old[1], old[2]},
             before = max(soft + (soft * outer - ring) * 0.75f, soft * 0.25f);
  Float length = old[layout::history_length];
  if (how.camera_moved) {
    // Each move blurs a history, most of all at an edge, so it is no longer than it takes to bring its noise
    // to a quarter.
    longest =
        min(longest, 3.0f + old[layout::history_variance] / max(square(0.25f * luminance(before)), 1e-30f));
    length = length * mix(0.1f, 1.0f, total);
  }
  length = min(length + 1.0f, longest);
  const Float gain = 1.0f / length, level = luminance(color);
  history.set(0, mix(before, color, gain));
  history.set(layout::history_variance,
              (1.0f - gain) * (old[layout::history_variance] + gain * square(level - luminance(before))));
  history.set(layout::history_recent, mix(old[layout::history_recent], level, max(gain, 1 / how.recent)));
  history.set(layout::history_length, select(lit, length, 0.0f));
}
VOXLUME_PASS(accumulate)

/// Pulls a history that lags toward the recent frames around it, and gives the signal its colour and the
/// variance of that. `around` is the history too, but only channels that stay as they are.
VOXLUME_KERNEL void steady(Pixel /*pixel*/, const layout::Steadying& how, Input around, Output history,
                           Output signal) {
  Float length = history[layout::history_length];
  Vec3 color = history.vec3();
  Float recent = 0.0f, squares = 0.0f, variance = 0.0f;
  if (any(length > 0.0f)) {
    VOXLUME_UNROLL
    for (int i = 0; i < 9; ++i) {
      const Input tap = around.beside(i % 3 - 1, i / 3 - 1);
      recent = recent + tap[layout::history_recent] * (1.0f / 9);
      squares = squares + square(tap[layout::history_recent]) * (1.0f / 9);
      variance = variance + tap[layout::history_variance] * (1.0f / 9);
    }
  }
  const Float spread = max(squares - square(recent), 0.0f);
  if (how.deviations > 0) {
    // Rare bright samples may all have missed the recent frames, which the variance over time remembers.
    const Float level = luminance(color),
                room = how.deviations * sqrt(min(spread, variance) + 0.02f * variance),
                own = history[layout::history_recent];
    const Float wanted = clamp(level, min(recent - room, own), max(recent + room, own));
    const Mask lags = (wanted != level) & (length > how.recent);
    color = select(
        lags, select(level > 0.5f * wanted, color * (wanted / level), color + splat(wanted - level)), color);
    length = select(lags, mix(length, how.recent, saturate(abs(wanted - level) / max(room, 1e-20f))), length);
    history.set(0, color);
    history.set(layout::history_length, length);
  }
  // A pixel with one rare bright sample has far more variance than those around it. A young history knows
  // little of its variance, and asks its neighbours.
  signal.set(0, color);
  const Float frames = max(length, 1.0f);
  signal.set(3,
             (max(variance, history[layout::history_variance]) + 15.0f * spread / square(frames)) / frames);
}
VOXLUME_PASS(steady)

/// One step of an a-trous filter, on colour and the variance of its luminance. Two pixels judge their
/// difference alike, and what they do not exchange they keep, so that no light is lost however skewed the
/// noise is.
VOXLUME_KERNEL void blur(Pixel /*pixel*/, const layout::Blur& how, Input from, Input position, Input normal,
                         Output to) {
  const Vec3 color = from.vec3(), n = normal.vec3();
  const Float variance = from[3], level = luminance(color);
  const auto step = static_cast<float>(how.step);
  Float reach = select(length_squared(n) > 0.0f, 1.0f, 0.0f), strictness = how.strictness;
  if (how.glossy) {
    reach = reach * saturate((3.0f + 100.0f * square(normal[3])) / step - 0.5f);
    strictness = strictness / clamp(4.0f * square(normal[3]), 0.1f, 1.0f);
  }
  // Noise under a thousandth needs no filter.
  if (!any((reach > 0.0f) & (variance > 1e-6f * square(level))) && how.step > 2) {
    to.set(0, color);
    return to.set(3, variance);
  }
  const Vec3 p = position.vec3();
  const Vec3 across = n / (pixel_size(how.footprint, p) * (1.0f + 0.5f * step));
  const Float height = dot(p, across);
  const float inverse_range = 1 / (how.deviations * how.deviations);

  Vec3 change = splat(0.0f);
  Float near = 0.25f, taken = 0.0f, noise = 0.0f;
  VOXLUME_UNROLL
  for (int i = 0; i < 9; ++i) {
    if (i == 4) continue;
    const int dx = (i % 3 - 1) * how.step, dy = (i / 3 - 1) * how.step;
    const Input tap = from.beside(dx, dy), tap_normal = normal.beside(dx, dy);
    Float weight = max(1.0f - strictness * (1.0f - dot(tap_normal.vec3(), n)), 0.0f) *
                   max(1.0f - abs(dot(position.beside(dx, dy).vec3(), across) - height), 0.0f) *
                   (i % 2 == 0 ? 0.0625f : 0.125f);
    if (how.glossy) weight = weight * reach * max(1.0f - 5.0f * abs(tap_normal[3] - normal[3]), 0.0f);
    near = near + weight;
    const Vec3 difference = tap.vec3() - color;
    weight = weight *
             square(max(1.0f - square(luminance(difference)) * inverse_range / (variance + tap[3] + 1e-30f),
                        0.0f));
    change = change + difference * weight;
    taken = taken + weight;
    noise = noise + tap[3] * square(weight);
  }
  const Float scale = 1.0f / near;
  to.set(0, color + change * scale);
  to.set(3, (variance * square(near - taken) + noise) * square(scale));
}
VOXLUME_PASS(blur)

/// Gives bounces to the pixels that were still noisy in the `last` frame's filtered signal. A chance in
/// proportion to that variance settles in proportion to one sample's deviation, which is the best share.
VOXLUME_KERNEL void ration(Pixel pixel, const layout::Rationing& how, Input last, Input motion,
                           Output chance) {
  const Int dx = floor_to_int(motion[0] + 0.5f), dy = floor_to_int(motion[1] + 0.5f);
  const Mask on_film = (dx + pixel.x() >= 0) & (dx + pixel.x() < last.width()) & (dy + pixel.y >= 0) &
                       (dy + pixel.y < last.height());
  Float need = 1.0f;
  each_offset(on_film, dx, dy, [&](Mask lanes, int x, int y) VOXLUME_LAMBDA {
    const Input was = last.beside(x, y);
    need = select(lanes, was[3] / square(how.noise * luminance(was.vec3())), need);
  });
  // Where there was no light, the need is not a number.
  chance.set(0, select(need < 1.0f, max(need, how.least), 1.0f));
}
VOXLUME_PASS(ration)

}  // namespace voxlume::VOXLUME_TARGET
