/// From radiance to the bytes of a screen.
#include "kernel/pass.hpp"
#include "kernel/post/packed.hpp"
#include "kernel/post/tone_map.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

/// sRGB-encoded, and not premultiplied.
struct Screen {
  Vec3 color;
  Float alpha;
};

VOXLUME_KERNEL Screen to_screen(const layout::Development& how, const Input& radiance) {
  Vec3 c = radiance.vec3();
  const Float alpha = how.transparent ? radiance[3] : 1.0f;
  // The tone map must see a surface's own colour, or partly covered pixels would get a dark rim.
  if (how.transparent)
    c = each_channel(c, [&](Float v) VOXLUME_LAMBDA { return select(alpha > 0.0f, v / alpha, 0.0f); });
  return {each_channel(tone_map(how.tone_map, c * how.gain),
                       [](Float v) VOXLUME_LAMBDA { return linear_to_srgb(saturate(v)); }),
          saturate(alpha)};
}

/// Red is the lowest.
VOXLUME_KERNEL Float to_bytes(const Screen& screen) {
  const auto byte = [](Float v) VOXLUME_LAMBDA { return floor_to_int(saturate(v) * 255.0f + 0.5f); };
  const Vec3& c = screen.color;
  return float_from_bits(byte(c.x) | byte(c.y) << 8 | byte(c.z) << 16 | byte(screen.alpha) << 24);
}

}  // namespace

VOXLUME_KERNEL void map_tones(Pixel /*pixel*/, const layout::Development& how, Input radiance, Output color) {
  const Screen screen = to_screen(how, radiance);
  color.set(0, screen.color);
  color.set(3, screen.alpha);
}
VOXLUME_PASS(map_tones)

VOXLUME_KERNEL void encode(Pixel pixel, const layout::Development& how, Input color, Output bytes) {
  set_packed(bytes, pixel, 0, to_bytes({color.vec3(), how.transparent ? color[3] : 1.0f}));
}
VOXLUME_PASS(encode)

/// Both at once, for when no pass comes between.
VOXLUME_KERNEL void map_tones_and_encode(Pixel pixel, const layout::Development& how, Input radiance,
                                         Output bytes) {
  set_packed(bytes, pixel, 0, to_bytes(to_screen(how, radiance)));
}
VOXLUME_PASS(map_tones_and_encode)

/// Interpolates among the four corners of a tetrahedron, which keeps greys on the cube's diagonal. Red runs
/// across `cube`, and green and then blue down.
VOXLUME_KERNEL void grade(Pixel /*pixel*/, const layout::Grading& range, Input cube, Output color) {
  const Vec3 lowest = splat(range.lowest), span = splat(range.highest) - lowest, from = color.vec3() - lowest;
  const int side = cube.width();
  const Vec3 at = Vec3{saturate(from.x / span.x), saturate(from.y / span.y), saturate(from.z / span.z)} *
                  to_float(side - 1);
  const Cell cell = clamp(floor_to_int(at), {0, 0, 0}, {side - 2, side - 2, side - 2});
  const Vec3 f = at - to_float(cell);
  const Float most = max_component(f), least = min_component(f);
  // Where two parts are equal, the corner that depends on their order has no weight.
  const auto corner = [&](Float reached) VOXLUME_LAMBDA {
    const auto step = [&](Float part) VOXLUME_LAMBDA { return select(part >= reached, Int(1), 0); };
    return cube.at(cell.x + step(f.x), cell.y + step(f.y) + (cell.z + step(f.z)) * side).vec3();
  };
  const Float middle = max(min(f.x, f.y), min(max(f.x, f.y), f.z));
  color.set(0, corner(2.0f) * (1.0f - most) + corner(most) * (most - middle) +
                   corner(middle) * (middle - least) + corner(0.0f) * least);
}
VOXLUME_PASS(grade)

/// Grains are there or not, so their variance is binomial: greatest at middle grey, and none in black or
/// white.
VOXLUME_KERNEL void add_grain(Pixel pixel, const layout::Grain& grain, Output color) {
  const Int bits = hash(hash(hash(grain.frame) + (grain.top + pixel.y)) + pixel.x());
  // The sum of four bytes is nearly normal, with a mean of 2 and a variance of a third.
  const Float sum = unpack_byte(bits, 0) + unpack_byte(bits, 1) + unpack_byte(bits, 2) + unpack_byte(bits, 3);
  const Float noise = (sum - 2.0f) * (1.7320508f * grain.deviation);
  color.set(0, each_channel(color.vec3(), [&](Float v) VOXLUME_LAMBDA {
              return saturate(v + noise * 2.0f * safe_sqrt(v * (1.0f - v)));
            }));
}
VOXLUME_PASS(add_grain)

}  // namespace voxlume::VOXLUME_TARGET
