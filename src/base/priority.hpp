#pragma once

namespace voxlume {

/// From now on the calling thread gets about a tenth of a core that another wants, and all of an idle one.
void lower_thread_priority();

}  // namespace voxlume
