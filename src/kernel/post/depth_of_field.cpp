/// Depth of field with no noise: a pixel gathers every circle of confusion that covers it. Farther ones come
/// in blocks, so the cost grows only with the logarithm of a wide circle's radius.
#include "kernel/pass.hpp"
#include "kernel/post/blur.hpp"
#include "layout/camera.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

constexpr int widest_circle = 64;
/// How many pixels to each side are gathered one by one, and how many in blocks of 3x3. Each square holds a
/// whole number of the next blocks.
constexpr int ones_reach = 7, threes_reach = 31;

/// The channels for the circle of a pixel or block. Its radius is in pixels, and negative before the focus.
enum Circle { radius, pixel_count, density, count_left_out };
/// The channels for the circles of a tile.
enum Bound { widest_in_front, narrowest };

VOXLUME_KERNEL void set_circle(const Output& circle, Float r, Float count) {
  circle.set(radius, r);
  circle.set(pixel_count, count);
  circle.set(density, inv_pi / (r * r + 1.0f / 12));  // With a rim that fades over one pixel.
}

/// The block of `side` by `side` pixels around each pixel.
template <int side>
struct Blocks {
  const Input &sums, &circles, &left_out;

  /// Adds those that are more than `inner` pixels to the side, or above or below, and at most `outer`.
  VOXLUME_KERNEL void gather(Cover& cover, Pixel pixel, Float own, float reach, int inner, int outer) const {
    const float limit = reach + 0.5f * side;
    const int last = (static_cast<int>(limit) < outer ? static_cast<int>(limit) : outer) / side * side;
    if (last <= inner) return;
    const bool sees_through = side > 1 && any(own < 0.0f);
    for (int dy = -last; dy <= last; dy += side) {
      for (int dx = -last; dx <= last; dx += side) {
        const auto squared = static_cast<float>(dx * dx + dy * dy);
        const bool done = -inner <= dx && dx <= inner && -inner <= dy && dy <= inner;
        if (done || squared >= limit * limit || !overlaps(sums, pixel, dx, dy)) continue;
        const float rim = squared == 0 ? 1 : 0.5f - first(sqrt(squared)) / side;
        const auto reached = [&](Float r) VOXLUME_LAMBDA { return saturate(r * (1.0f / side) + rim); };
        const Input circle = circles.beside(dx, dy);
        cover.add(sums.beside(dx, dy), circle[pixel_count], circle[radius] < own,
                  reached(abs(min(circle[radius], own))), circle[density]);
        if (sees_through && squared > 0)
          cover.rest.add(left_out.beside(dx, dy), circle[count_left_out], reached(-own));
      }
    }
  }
};

}  // namespace

/// How far a ray from the lens's rim passes from the pinhole's, over the width of a pixel there.
VOXLUME_KERNEL void find_circles(Pixel pixel, const layout::Camera& camera, Input depth, Output circles) {
  Float deep = min(depth[0], 1e20f);
  if (camera.projection == layout::Projection::flat) {
    const layout::Camera::Linear& map = camera.direction;
    deep = deep / length(splat(map.at_corner) + splat(map.per_x) * pixel.center().x +
                         splat(map.per_y) * pixel.center().y);
  }
  const Float r =
      (deep * camera.lens_slope - camera.lens_radius) / (deep * camera.pixel_angle + camera.pixel_width);
  set_circle(circles, clamp(r, to_float(-widest_circle), to_float(widest_circle)), 1.0f);
}
VOXLUME_PASS(find_circles)

VOXLUME_KERNEL void bound_circles(Pixel tile, const NoParameters& /*none*/, Input circles, Output bounds) {
  Float widest = 0.0f, least = to_float(widest_circle);
  each_in_tile(circles, tile, [&](const Scattered& circle) VOXLUME_LAMBDA {
    const Float r = circle[radius];
    widest = max(widest, -r);
    least = min(least, abs(r));
  });
  bounds.set(widest_in_front, widest);
  bounds.set(narrowest, least);
}
VOXLUME_PASS(bound_circles)

VOXLUME_KERNEL void spread_bounds(Pixel tile, const NoParameters& /*none*/, Input bounds, Output spread) {
  Float widest = 0.0f, least = to_float(widest_circle);
  each_tile_within(bounds, tile, widest_circle, [&](const Scattered& other, Float gap) VOXLUME_LAMBDA {
    const Float r = other[widest_in_front];
    widest = max(widest, select(r > gap, r, 0.0f));
    if (any(gap <= 0.0f)) least = min(least, other[narrowest]);
  });
  spread.set(widest_in_front, widest);
  spread.set(narrowest, least);
}
VOXLUME_PASS(spread_bounds)

/// Sums 3x3 blocks that are `step` apart. A block has one circle, so it takes only one kind: those wide
/// enough to need blocks and before the focus, or else behind it, or else all. The others are summed apart,
/// because a sharp lamp must not spread with its background, but does show through a blurred edge before it.
VOXLUME_KERNEL void merge_circles(Pixel pixel, const int& step, Input sums, Input circles, Input left_out,
                                  Output merged_sums, Output merged_circles, Output merged_left_out) {
  const auto each_block = [&](auto visit) VOXLUME_LAMBDA {
    for (int dy = -step; dy <= step; dy += step) {
      for (int dx = -step; dx <= step; dx += step) {
        if (overlaps(sums, pixel, dx, dy)) visit(circles.beside(dx, dy), dx, dy);
      }
    }
  };
  const Float wide = to_float(step == 1 ? ones_reach : threes_reach);
  const auto kind_of = [&](const Input& circle) VOXLUME_LAMBDA {
    return select(circle[radius] < -wide, 2, select(circle[radius] > wide, 1, Int(0)));
  };
  Int kind = 0;
  each_block([&](const Input& circle, int /*dx*/, int /*dy*/)
                 VOXLUME_LAMBDA { kind = max(kind, kind_of(circle)); });
  ColorSum alike, others;
  Float radii = 0.0f, light = 1e-20f;
  each_block([&](const Input& circle, int dx, int dy) VOXLUME_LAMBDA {
    const Float kept = select(kind_of(circle) == kind, 1.0f, Float(0.0f));
    alike.add(sums.beside(dx, dy), circle[pixel_count], kept);
    others.add(sums.beside(dx, dy), circle[pixel_count], 1.0f - kept);
    if (step > 1) others.add(left_out.beside(dx, dy), circle[count_left_out], 1.0f);
    // The circle that shows is the brightest one's.
    const Float brightness =
        (abs(luminance(sums.beside(dx, dy).vec3())) + circle[pixel_count] * 1e-9f) * kept;
    radii = radii + circle[radius] * brightness;
    light = light + brightness;
  });
  alike.write(merged_sums);
  others.write(merged_left_out);
  set_circle(merged_circles, radii / light, alike.weight);
  merged_circles.set(count_left_out, others.weight);
}
VOXLUME_PASS(merge_circles)

VOXLUME_KERNEL void gather_circles(Pixel pixel, const NoParameters& /*none*/, Input bounds, Input color,
                                   Input circles, Input threes, Input circles_of_threes,
                                   Input left_out_of_threes, Input nines, Input circles_of_nines,
                                   Input left_out_of_nines, Output blurred) {
  const Float own = circles[radius];
  const float reach = first(max(max_of_lanes(abs(own)), of_tile(bounds, pixel, widest_in_front)));
  // Where every circle is wide, smaller blocks would add nothing that larger ones do not.
  const float least = of_tile(bounds, pixel, narrowest);
  const int ones_end = least > ones_reach ? -1 : ones_reach,
            threes_end = least > threes_reach ? -1 : threes_reach;
  Cover cover;
  if (ones_end > 0) Blocks<1>{color, circles, color}.gather(cover, pixel, own, reach, -1, ones_end);
  if (threes_end > 0)
    Blocks<3>{threes, circles_of_threes, left_out_of_threes}.gather(cover, pixel, own, reach, ones_end,
                                                                    threes_end);
  Blocks<9>{nines, circles_of_nines, left_out_of_nines}.gather(cover, pixel, own, reach, threes_end,
                                                               widest_circle);
  cover.write(blurred);
}
VOXLUME_PASS(gather_circles)

}  // namespace voxlume::VOXLUME_TARGET
