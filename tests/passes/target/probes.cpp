/// Passes such as a user writes, whose results are easy to foresee.
#include "../probes.hpp"

#include "kernel/pass.hpp"

namespace voxlume::VOXLUME_TARGET {

/// Changes the first channel in place.
VOXLUME_KERNEL void stretch(Pixel /*pixel*/, const Stretch& by, Output picture) {
  picture.set(0, picture[0] * by.gain + by.offset);
}
VOXLUME_PASS(stretch)

/// Moves the first channel right and down.
VOXLUME_KERNEL void shift(Pixel /*pixel*/, const int& pixels, Input from, Output to) {
  to.set(0, from.beside(-pixels, -pixels)[0]);
}
VOXLUME_PASS(shift)

/// The first channel of the middle pixel, the width and the height.
VOXLUME_KERNEL void describe(Pixel /*pixel*/, const NoParameters& /*none*/, Input from, Output to) {
  to.set(0, Vec3{from.at(from.width() / 2, from.height() / 2)[0], to_float(from.width()),
                 to_float(from.height())});
}
VOXLUME_PASS(describe)

}  // namespace voxlume::VOXLUME_TARGET
