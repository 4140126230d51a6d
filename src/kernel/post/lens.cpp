/// Bloom and chromatic aberration, both of which only scale pictures.
#include "kernel/pass.hpp"
#include "layout/effects.hpp"

namespace voxlume::VOXLUME_TARGET {
namespace {

/// Columns that rise from lane to lane by at most two. They lie within two packets, and so need no gather.
struct Columns {
  int left;
  Int offset;

  VOXLUME_KERNEL Columns(Int x, int width)
      : left(first(clamp(x, 0, width - 1))), offset(clamp(x, 0, width - 1) - left) {}

  [[nodiscard]] VOXLUME_KERNEL Float of(const Input& upper, const Input& lower, Float down,
                                        int channel) const {
    const auto packet = [&](int dx) VOXLUME_LAMBDA {
      return permute(mix(upper.beside(dx, 0)[channel], lower.beside(dx, 0)[channel], down),
                     offset & (lane_count - 1));
    };
    return select(offset < lane_count, packet(left), packet(left + lane_count));
  }
};

/// `Input::sample`, for such columns and one `y`.
VOXLUME_KERNEL Float sample_row(const Input& input, Pixel pixel, Float x, float y, int channel) {
  const Int column = floor_to_int(x - 0.5f);
  const int row = first(floor_to_int(y - 0.5f));
  const Input upper = input.beside(-pixel.left, row - pixel.y),
              lower = input.beside(-pixel.left, row + 1 - pixel.y);
  const Float down = y - 0.5f - static_cast<float>(row);
  return mix(Columns(column, input.width()).of(upper, lower, down, channel),
             Columns(column + 1, input.width()).of(upper, lower, down, channel), x - 0.5f - to_float(column));
}

}  // namespace

/// The weights are 1, 3, 3, 1 each way. They are also those of `add_doubled`, so no light is lost or gained.
VOXLUME_KERNEL void halve(Pixel pixel, const NoParameters& /*none*/, Input fine, Output coarse) {
  const Float x = pixel.center().x * 2.0f;
  const float y = first(pixel.center().y) * 2;
  VOXLUME_UNROLL
  for (int channel = 0; channel < 4; ++channel) {
    const auto pair = [&](float dy) VOXLUME_LAMBDA {
      return sample_row(fine, pixel, x - 0.75f, y + dy, channel) +
             sample_row(fine, pixel, x + 0.75f, y + dy, channel);
    };
    coarse.set(channel, (pair(-0.75f) + pair(0.75f)) * 0.25f);
  }
}
VOXLUME_PASS(halve)

VOXLUME_KERNEL void add_doubled(Pixel pixel, const layout::Shares& shares, Input coarse, Output fine) {
  const Vec2 center = pixel.center();
  VOXLUME_UNROLL
  for (int channel = 0; channel < 4; ++channel) {
    const Float glow = sample_row(coarse, pixel, center.x * 0.5f, first(center.y) / 2, channel);
    fine.set(channel, fine[channel] * shares.keep + glow * shares.add);
  }
}
VOXLUME_PASS(add_doubled)

/// Magnifies red and shrinks blue, so that at the corners they are `heights` apart.
VOXLUME_KERNEL void part_colors(Pixel pixel, const float& heights, Input from, Output to) {
  const Vec2 middle{to_float(from.width()) * 0.5f, to_float(from.height()) * 0.5f}, center = pixel.center();
  const Float change = heights * middle.y / sqrt(length_squared(middle));
  const auto scaled = [&](int channel, Float toward_middle) VOXLUME_LAMBDA {
    return sample_row(from, pixel, mix(center.x, middle.x, toward_middle),
                      first(mix(center.y, middle.y, toward_middle)), channel);
  };
  to.set(0, Vec3{scaled(0, change), from[1], scaled(2, -change)});
  to.set(3, from[3]);
}
VOXLUME_PASS(part_colors)

}  // namespace voxlume::VOXLUME_TARGET
