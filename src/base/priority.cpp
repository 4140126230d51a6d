#include "base/priority.hpp"

#include <sys/resource.h>
#include <unistd.h>

namespace voxlume {

// On Linux each thread has its own. It fails only for a thread that is lower already.
void lower_thread_priority() { ::setpriority(PRIO_PROCESS, ::gettid(), 10); }

}  // namespace voxlume
