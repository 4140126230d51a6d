/// What a still needs around the a-trous filter of `denoise.cpp`. Its picture is colour and the variance of
/// that, weighed over the channels as luminance is, and negative in a pixel with only one sample.
#include "layout/still.hpp"
#include "kernel/pass.hpp"
#include "kernel/path/camera.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Zero where nothing is seen. A pixel whose centre just misses a surface takes a neighbour's.
VOXLUME_KERNEL Float depth_around(Input center) {
  Float farthest = 0.0f;
  VOXLUME_UNROLL
  for (int i = 0; i < 9; ++i) farthest = max(farthest, center.beside(i % 3 - 1, i / 3 - 1)[0]);
  return select(center[0] != 0.0f, center[0], farthest);
}

/// The mean normal, drawn toward its neighbours' as far as they differ by no more than noise (Lee 1980).
/// Samples that disagree make a short mean, which so gives its own variance.
VOXLUME_KERNEL Vec3 steady_normal(Input seen, float samples) {
  Vec3 around = splat(0.0f);
  Float squares = 0.0f, noise = 0.0f;
  VOXLUME_UNROLL
  for (int i = 0; i < 9; ++i) {
    const Input tap = seen.beside(i % 3 - 1, i / 3 - 1);
    around = around + tap.vec3() * (1.0f / 9);
    squares = squares + length_squared(tap.vec3()) * (1.0f / 9);
    noise = noise + (1.0f - tap[3] - length_squared(tap.vec3())) * (1 / (5 * samples));
  }
  return mix(seen.vec3(), around, saturate(noise / max(squares - length_squared(around), 1e-6f)));
}

/// Whether the background shows through all the pixels around, as it does not along a mere edge.
VOXLUME_KERNEL Mask is_veil(Input seen) {
  Mask veil = all_lanes();
  VOXLUME_UNROLL
  for (int i = 0; i < 9; ++i) veil = veil & (abs(seen.beside(i % 3 - 1, i / 3 - 1)[3] - 0.5f) < 0.49f);
  return veil;
}

/// How much of what a ray hits at `distance` shows through the fog.
VOXLUME_KERNEL Float clarity_at(const layout::Splitting& how, const Ray& ray, Float distance) {
  Float clarity = how.submerged ? 0.9f : 1.0f;
  if (how.fog.density > 0) {
    const Float climb = times_sign(max(abs(ray.direction.y), 1e-9f), ray.direction.y),
                low = clamp((how.fog.bottom - ray.origin.y) / climb, 0.0f, distance),
                high = clamp((how.fog.top - ray.origin.y) / climb, 0.0f, distance);
    clarity = clarity * exp(max(-how.fog.density * abs(high - low), -20.0f));
  }
  return clarity;
}

/// The lens blurs by less than a pixel.
VOXLUME_KERNEL Mask in_focus(const layout::Camera& camera, Float distance) {
  if (!camera.has_lens) return all_lanes();
  return abs(camera.lens_radius - camera.lens_slope * distance) <
         0.5f * (camera.pixel_width + camera.pixel_angle * distance);
}

/// Finishes the guides, so that a picture is `glow + albedo * light`. `seen` is the mean normal and the share
/// that sees nothing. The fourth channel of `glow` is the picture's alpha.
VOXLUME_KERNEL void finish_guides(Pixel pixel, const layout::Splitting& how, Input center, Input seen,
                                  Output glow, Output albedo, Output normal, Output position) {
  const Ray ray = camera_ray(how.camera, {pixel.center().x, pixel.center().y + how.top}, {0.5f, 0.5f});
  const Vec3 axis = splat(how.camera.depth_axis), eye = splat(how.camera.eye);
  const Float clear = seen[3], depth = depth_around(center);
  const Mask hits = (clear < 1.0f) & (depth != 0.0f);
  const Float distance = select(length_squared(axis) > 0.0f,
                                (depth - dot(ray.origin - eye, axis)) / dot(ray.direction, axis), depth);
  const Float reach = select(hits, distance, 1e18f),
              clarity = select(is_veil(seen), 0.0f, clarity_at(how, ray, reach));

  // Seen clearly, emitters and the background have no noise. Otherwise they are surfaces like any other.
  const Mask exact = (clarity > 0.99f) & in_focus(how.camera, reach);
  const Float backdrop = select(exact, 0.0f, clear), cover = 1.0f - clear + backdrop;
  glow.set(0, select(exact, glow.vec3(), splat(0.0f)));
  // Even a black surface reflects a few per cent.
  const Vec3 color =
      mix(splat(0.5f * cover), albedo.vec3() + splat(0.5f * backdrop + 0.03f * cover), clarity);
  albedo.set(0, how.transparent ? color * (glow[3] / max(cover, 1e-6f)) : color);

  // The short normal of an edge leans toward the camera, where it finds more of its like.
  const Vec3 mean = steady_normal(seen, how.normal_samples) * min(4.0f * clarity, 1.0f);
  const Vec3 facing = mean - ray.direction * max(1.0f - length(mean), 0.0f);
  const Mask lit = (max_component(albedo.vec3()) > 0.0f) & (ray.t_max > 0.0f);
  normal.set(0, select(lit, facing / max(length(facing), 1e-6f), splat(0.0f)));
  position.set(0, ray.at(select(hits, distance, 1.0f + length(eye))));
}
VOXLUME_PASS(finish_guides)

VOXLUME_KERNEL Vec3 light_in(Input picture, Input glow, Input albedo) {
  const Vec3 light = (picture.vec3() - glow.vec3()) / max(albedo.vec3(), splat(1e-8f));
  return select(max_component(albedo.vec3()) > 0.0f, max(min(light, splat(1e12f)), splat(-1e12f)),
                splat(0.0f));
}

/// The light has the picture's relative noise, so the edge of an emitter does not pass for a firefly.
VOXLUME_KERNEL void demodulate(Pixel /*pixel*/, const NoParameters& /*none*/, Input picture, Input glow,
                               Input albedo, Output signal) {
  const Vec3 light = light_in(picture, glow, albedo);
  const Float relative = min(picture[3] / max(luminance(picture.vec3() * picture.vec3()), 1e-30f), 4.0f);
  signal.set(0, light);
  signal.set(3, select(picture[3] < 0.0f, -1.0f, relative * square(luminance(light))));
}
VOXLUME_PASS(demodulate)

/// A pixel's own variance rests on very few differences, or on none, so it asks its surface. Noise beyond
/// `most_noise` in the picture is that of a highlight, which would spread into a halo.
VOXLUME_KERNEL void pool_variance(Pixel /*pixel*/, const float& most_noise, Input from, Input normal,
                                  Input albedo, Output to) {
  const Vec3 n = normal.vec3();
  const Float level = luminance(from.vec3()),
              most = square(min(most_noise / max(luminance(albedo.vec3()), 1e-6f), 1e12f));
  Float total = 1e-20f, pooled = 0.0f, lowest = far_away, highest = 0.0f;
  for (int i = 0; i < 25; ++i) {
    const int dx = i % 5 - 2, dy = i / 5 - 2, away = dx * dx + dy * dy;
    const Input tap = from.beside(dx, dy);
    const Float there = luminance(tap.vec3()),
                weight = saturate(2.0f * dot(normal.beside(dx, dy).vec3(), n) - 1.0f) *
                         (2 / static_cast<float>(2 + away));
    total = total + weight;
    pooled = pooled + weight * min(select(tap[3] < 0.0f, 0.8f * square(there - level), tap[3]), most);
    if (away == 1 || away == 2) {
      lowest = min(lowest, there);
      highest = max(highest, there);
    }
  }
  pooled = pooled / total;
  // Amid noise, a pixel that is unlike all its neighbours is noise too, even if its own samples agreed.
  const Float alone = min(4.0f * square(level - clamp(level, lowest, highest)), 32.0f * pooled);
  to.set(0, from.vec3());
  to.set(3, min(max(max(pooled, from[3]), alone), most));
}
VOXLUME_PASS(pool_variance)

/// Turns the filtered light into its change to the picture, and the square of that.
VOXLUME_KERNEL void remodulate(Pixel /*pixel*/, const NoParameters& /*none*/, Input picture, Input glow,
                               Input albedo, Output signal) {
  // A pixel whose samples all saw the same glow has no noise, though the guides may have grazed a surface.
  const Mask pure = (max_component(glow.vec3()) > 0.0f) & (picture[3] == 0.0f);
  const Vec3 change =
      select(pure, splat(0.0f), (signal.vec3() - light_in(picture, glow, albedo)) * albedo.vec3());
  signal.set(0, change);
  signal.set(3, min(luminance(change * change), 1e24f));
}
VOXLUME_PASS(remodulate)

/// Makes the change, so far as it helps. One that is larger than the noise has blurred something that no
/// guide shows. Where the relative noise is under `fine_detail`, more of that would be lost than noise.
VOXLUME_KERNEL void restrain(Pixel /*pixel*/, const float& fine_detail, Input picture, Input change,
                             Output to) {
  Float noise = 0.0f, changed = 1e-30f;
  for (int i = 0; i < 25; ++i) {
    const Float squared = change.beside(i % 5 - 2, i / 5 - 2)[3],
                variance = picture.beside(i % 5 - 2, i / 5 - 2)[3];
    noise = noise + select(variance < 0.0f, squared, variance) * (1.0f / 25);
    changed = changed + squared * (1.0f / 25);
  }
  const Float detail = square(fine_detail * min(luminance(picture.vec3()), 1e12f)),
              share = min(3.0f * noise / changed, noise / (noise + detail + 1e-30f));
  to.set(0, max(picture.vec3() + change.vec3() * share, splat(0.0f)));
}
VOXLUME_PASS(restrain)

}  // namespace voxlume::VOXLUME_TARGET
