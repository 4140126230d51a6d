#pragma once

namespace voxlume {

struct Stretch {
  float gain, offset;
};

}  // namespace voxlume
