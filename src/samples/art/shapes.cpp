#include "samples/samples.hpp"

namespace voxlume::samples {

Scene shapes() { throw Error("this scene is not there yet"); }

}  // namespace voxlume::samples
