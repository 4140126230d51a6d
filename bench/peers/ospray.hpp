#pragma once

#include <ospray/ospray.h>

#include <array>
#include <stdexcept>
#include <vector>

namespace voxlume::bench {

/// Runs OSPRay, and owns the objects that it is handed until it shuts OSPRay down.
class Ospray {
 public:
  Ospray() {
    std::array options{"", "--osp:error-output=cerr"};
    int count = options.size();
    if (ospInit(&count, options.data()) != OSP_NO_ERROR) throw std::runtime_error("OSPRay does not start");
  }
  Ospray(const Ospray&) = delete;
  Ospray& operator=(const Ospray&) = delete;
  ~Ospray() {
    for (OSPObject object : objects_) ospRelease(object);
    ospShutdown();
  }

  template <class Handle>
  Handle adopt(Handle object) {
    ospCommit(object);
    objects_.push_back(object);
    return object;
  }

 private:
  std::vector<OSPObject> objects_;
};

}  // namespace voxlume::bench
