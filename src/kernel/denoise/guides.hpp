#pragma once

#include "kernel/picture.hpp"
#include "layout/denoise.hpp"

namespace voxlume::VOXLUME_TARGET {

VOXLUME_KERNEL Float pixel_size(const layout::Footprint& footprint, Vec3 position) {
  return footprint.width + footprint.angle * length(position - splat(footprint.eye));
}

/// A picture no larger than the film, read at a column for each lane. One load covers them all.
class Traced : public Channels<Traced> {
 public:
  VOXLUME_KERNEL Traced(const Input& picture, Pixel pixel, Int column, int row)
      : first_(picture.beside(first(column) - pixel.left, row - pixel.y)),
        lanes_(min(column - first(column), lane_count - 1)) {}

  VOXLUME_KERNEL Float operator[](int channel) const { return permute(first_[channel], lanes_); }

 private:
  Input first_;
  Int lanes_;
};

}  // namespace voxlume::VOXLUME_TARGET
