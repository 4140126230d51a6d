/// What depth of field and motion blur share. Between any two pixels, the blur is that of the nearer one: its
/// edge spreads over what is behind it, and lets that show through by as much.
#pragma once

#include "kernel/picture.hpp"
#include "layout/effects.hpp"

namespace voxlume::VOXLUME_TARGET {

/// A weighted sum of premultiplied colours.
struct ColorSum {
  Vec3 color = splat(0.0f);
  Float alpha = 0.0f, weight = 0.0f;

  /// `sum` is that of `count` pixels.
  VOXLUME_KERNEL void add(const Input& sum, Float count, Float share) {
    color = color + sum.vec3() * share;
    alpha = alpha + sum[3] * share;
    weight = weight + count * share;
  }

  VOXLUME_KERNEL void write(const Output& to) const {
    to.set(0, color);
    to.set(3, alpha);
  }
};

/// What is nearer than a pixel covers part of it, and the mean of the rest fills what that leaves.
struct Cover {
  ColorSum front, rest;

  /// `reached` is how far the pair's blur reaches from one to the other, 0 to 1. `density` is one over the
  /// area on which the other pixel is spread.
  VOXLUME_KERNEL void add(const Input& sum, Float count, Mask nearer, Float reached, Float density) {
    front.add(sum, count, select(nearer, reached * density, 0.0f));
    rest.add(sum, count, select(nearer, 0.0f, reached));
  }

  VOXLUME_KERNEL void write(const Output& to) const {
    const Float fill = select(rest.weight > 0.0f, saturate(1.0f - front.weight) / rest.weight, 0.0f);
    const Float scale = 1.0f / (front.weight + rest.weight * fill);
    to.set(0, (front.color + rest.color * fill) * scale);
    to.set(3, (front.alpha + rest.alpha * fill) * scale);
  }
};

/// Whether any lane is in the picture at this offset. If so, `beside` may go there, however far it is.
VOXLUME_KERNEL bool overlaps(const Input& picture, Pixel pixel, int dx, int dy) {
  return pixel.left + dx > -lane_count && pixel.left + dx < picture.width() && pixel.y + dy >= 0 &&
         pixel.y + dy < picture.height();
}

/// In a pass over tiles, calls `visit` with each pixel of the tile.
template <class Visit>
VOXLUME_KERNEL void each_in_tile(const Input& picture, Pixel tile, Visit visit) {
  for (int y = 0; y < layout::blur_tile; ++y) {
    for (int x = 0; x < layout::blur_tile; ++x)
      visit(picture.at(tile.x() * layout::blur_tile + x, tile.y * layout::blur_tile + y));
  }
}

/// In a pass over tiles, calls `visit(other, gap)` for those within `pixels`, with the pixels between the
/// two.
template <class Visit>
VOXLUME_KERNEL void each_tile_within(const Input& tiles, Pixel tile, int pixels, Visit visit) {
  const int reach = pixels / layout::blur_tile;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      const Float apart = max(abs(to_float(x)), abs(to_float(y)));
      visit(tiles.at(tile.x() + x, tile.y + y), (apart - 1.0f) * to_float(layout::blur_tile));
    }
  }
}

/// In a pass over pixels, a channel of their tile.
VOXLUME_KERNEL float of_tile(const Input& tiles, Pixel pixel, int channel) {
  return first(tiles.beside(pixel.left / layout::blur_tile - pixel.left,
                            pixel.y / layout::blur_tile - pixel.y)[channel]);
}

}  // namespace voxlume::VOXLUME_TARGET
