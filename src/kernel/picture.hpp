/// Reading and writing pictures in lanes.
#pragma once

#include "kernel/tables.hpp"
#include "layout/picture.hpp"

namespace voxlume::VOXLUME_TARGET {

/// A pixel in each lane, side by side from (`left`, `y`). Lanes beyond the picture's edge write nothing.
struct Pixel {
  int left, y;

  [[nodiscard]] VOXLUME_KERNEL Int x() const { return lane_index() + left; }
  [[nodiscard]] VOXLUME_KERNEL Vec2 center() const {
    return {to_float(x()) + 0.5f, static_cast<float>(y) + 0.5f};
  }
};

/// The channels at some place, for any `Reader` with an `operator[]`.
template <class Reader>
struct Channels {
  [[nodiscard]] VOXLUME_KERNEL Vec2 vec2(int from = 0) const { return {channel(from), channel(from + 1)}; }
  [[nodiscard]] VOXLUME_KERNEL Vec3 vec3(int from = 0) const {
    return {channel(from), channel(from + 1), channel(from + 2)};
  }

 private:
  [[nodiscard]] VOXLUME_KERNEL Float channel(int i) const { return static_cast<const Reader&>(*this)[i]; }
};

/// Any pixel in each lane.
struct Scattered : Channels<Scattered> {
  const layout::Picture& picture;
  Int index;

  VOXLUME_KERNEL Float operator[](int channel) const {
    return float_from_bits(
        gather(reinterpret_cast<const std::int32_t*>(picture.words + channel * picture.plane), index));
  }
};

/// Any place among four pixels in each lane.
struct Blended : Channels<Blended> {
  Scattered corners[4];
  Vec2 share;

  VOXLUME_KERNEL Float operator[](int channel) const {
    return mix(mix(corners[0][channel], corners[1][channel], share.x),
               mix(corners[2][channel], corners[3][channel], share.x), share.y);
  }
};

/// A picture to read. `input[channel]` is at the pass's own pixel, which needs the pass's size.
class Input : public Channels<Input> {
 public:
  VOXLUME_KERNEL Input(const layout::Picture& picture, Pixel pixel)
      : picture_(picture), pixel_(pixel), here_(picture.words + (pixel.y * picture.stride + pixel.left)) {}

  [[nodiscard]] VOXLUME_KERNEL int width() const { return picture_.width; }
  [[nodiscard]] VOXLUME_KERNEL int height() const { return picture_.height; }
  VOXLUME_KERNEL Float operator[](int channel) const { return load(here_ + channel * picture_.plane); }

  /// As quick as the pixel itself. The top and bottom rows repeat, and `dx` may reach 16 zeros beyond the
  /// sides.
  [[nodiscard]] VOXLUME_KERNEL Input beside(int dx, int dy) const {
    const int y = pixel_.y + dy;
    return {picture_, {pixel_.left + dx, y < 0 ? 0 : y < height() ? y : height() - 1}};
  }

  /// The edges repeat.
  [[nodiscard]] VOXLUME_KERNEL Scattered at(Int x, Int y) const {
    return {{}, picture_, clamp(y, 0, height() - 1) * picture_.stride + clamp(x, 0, width() - 1)};
  }

  /// Bilinear; `place` is in pixels from the top left corner.
  [[nodiscard]] VOXLUME_KERNEL Blended sample(Vec2 place) const {
    const Vec2 from{clamp(place.x - 0.5f, 0.0f, to_float(width())),
                    clamp(place.y - 0.5f, 0.0f, to_float(height()))};
    const Int x = floor_to_int(from.x), y = floor_to_int(from.y);
    return {{},
            {at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)},
            {from.x - to_float(x), from.y - to_float(y)}};
  }

 private:
  const layout::Picture& picture_;
  Pixel pixel_;
  const float* here_;
};

/// A picture to write, at the pass's own pixel. It may also be read there.
class Output : public Channels<Output> {
 public:
  VOXLUME_KERNEL Output(const layout::Picture& picture, Pixel pixel)
      : picture_(picture),
        here_(picture.words + (pixel.y * picture.stride + pixel.left)),
        inside_(pixel.x() < picture.width) {}

  [[nodiscard]] VOXLUME_KERNEL int width() const { return picture_.width; }
  [[nodiscard]] VOXLUME_KERNEL int height() const { return picture_.height; }
  [[nodiscard]] VOXLUME_KERNEL const layout::Picture& picture() const { return picture_; }
  VOXLUME_KERNEL Float operator[](int channel) const { return load(here_ + channel * picture_.plane); }

  VOXLUME_KERNEL void set(int channel, Float value) const {
    store(here_ + channel * picture_.plane, select(inside_, value, 0.0f));
  }
  VOXLUME_KERNEL void set(int from, Vec2 value) const {
    set(from, value.x);
    set(from + 1, value.y);
  }
  VOXLUME_KERNEL void set(int from, Vec3 value) const {
    set(from, Vec2{value.x, value.y});
    set(from + 2, value.z);
  }

 private:
  const layout::Picture& picture_;
  float* here_;
  Mask inside_;
};

/// Gives a colour and an alpha this share of a picture.
VOXLUME_KERNEL void blend_into(const Output& picture, Vec3 color, Float alpha, float share) {
  picture.set(0, share < 1 ? mix(picture.vec3(), color, share) : color);
  picture.set(3, share < 1 ? mix(picture[3], alpha, share) : alpha);
}

/// Neighbours mostly move alike. Calls `visit(lanes, dx, dy)` for each offset that some `wanted` lanes have,
/// so that they can read with `beside`, which is many times quicker than `at`.
template <class Visit>
VOXLUME_KERNEL void each_offset(Mask wanted, Int dx, Int dy, Visit visit) {
  while (any(wanted)) {
    const int i = first_lane(wanted), x = lane(dx, i), y = lane(dy, i);
    const Mask alike = wanted & (dx == x) & (dy == y);
    visit(alike, x, y);
    wanted = wanted & !alike;
  }
}

}  // namespace voxlume::VOXLUME_TARGET
