#pragma once

#include <stdexcept>

namespace voxlume {

/// Bad input or a failed operation. The message names the file and the place, where there is one.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace voxlume
