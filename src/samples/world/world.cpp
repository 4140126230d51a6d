#include "samples/samples.hpp"

namespace voxlume::samples {

AnimatedScene world(const Options& /*options*/) { throw Error("this scene is not there yet"); }

}  // namespace voxlume::samples
