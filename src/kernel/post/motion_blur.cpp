/// Motion blur along the longest streak near each tile, after McGuire et al. (2012). A streak is half of a
/// pixel's way while the shutter is open, and reaches that far to both sides.
#include "kernel/pass.hpp"
#include "kernel/post/blur.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

constexpr int longest_streak = 32;

VOXLUME_KERNEL Vec2 longer(Vec2 a, Vec2 b, Mask allowed) {
  const Mask takes = allowed & (length_squared(b) > length_squared(a));
  return {select(takes, b.x, a.x), select(takes, b.y, a.y)};
}

/// How many pixels a line of this extent has.
VOXLUME_KERNEL Float steps_of(Vec2 streak) { return max(abs(streak.x), abs(streak.y)); }

}  // namespace

VOXLUME_KERNEL void find_streaks(Pixel tile, const float& shutter, Input motion, Output streaks) {
  Vec2 longest{0.0f, 0.0f};
  each_in_tile(motion, tile, [&](const Scattered& pixel) VOXLUME_LAMBDA {
    const Vec2 way = pixel.vec2();
    longest = longer(longest, way, steps_of(way) < 1e9f);
  });
  streaks.set(0, Vec2{longest.x * (shutter / 2), longest.y * (shutter / 2)});
}
VOXLUME_PASS(find_streaks)

VOXLUME_KERNEL void spread_streaks(Pixel tile, const NoParameters& /*none*/, Input streaks, Output spread) {
  Vec2 longest = streaks.vec2();
  each_tile_within(streaks, tile, longest_streak, [&](const Scattered& other, Float gap) VOXLUME_LAMBDA {
    const Vec2 streak = other.vec2();
    longest = longer(longest, streak, steps_of(streak) > gap);
  });
  spread.set(0, longest);
}
VOXLUME_PASS(spread_streaks)

VOXLUME_KERNEL void gather_streaks(Pixel pixel, const float& shutter, Input streaks, Input color, Input depth,
                                   Input motion, Output blurred) {
  const Vec2 longest{of_tile(streaks, pixel, 0), of_tile(streaks, pixel, 1)};
  const Float steps = max(steps_of(longest), 1e-6f), limit = min(steps, to_float(longest_streak));
  const Vec2 step{longest.x / steps, longest.y / steps};
  const Float scale = shutter / 2 / max(length_squared(step), 1.0f);
  const auto steps_along = [&](const Input& way) VOXLUME_LAMBDA {
    return min(abs(way[0] * step.x + way[1] * step.y) * scale, limit);
  };

  Cover cover;
  const Float own = steps_along(motion);
  cover.rest.add(color, 1.0f, 1.0f);
  for (int i = 1; i <= first(floor_to_int(limit + 0.5f)); ++i) {
    const int x = first(floor_to_int(step.x * to_float(i) + 0.5f)),
              y = first(floor_to_int(step.y * to_float(i) + 0.5f));
    for (int side = -1; side <= 1; side += 2) {
      const int dx = side * x, dy = side * y;
      if (!overlaps(color, pixel, dx, dy)) continue;
      // Beyond the sides depth and motion are zero, which is near and still, and so reaches nothing.
      const Mask nearer = depth.beside(dx, dy)[0] < depth[0];
      const Float streak = select(nearer, steps_along(motion.beside(dx, dy)), own);
      cover.add(color.beside(dx, dy), 1.0f, nearer, saturate(streak - to_float(i) + 0.5f),
                0.5f / max(streak, 0.5f));
    }
  }
  cover.write(blurred);
}
VOXLUME_PASS(gather_streaks)

}  // namespace voxlume::VOXLUME_TARGET
