#pragma once

#include <functional>

namespace voxlume {

/// Runs `work`, in which loading, converting and making land take this many threads; 0 is one a core, as it
/// is elsewhere. A renderer has `DeviceOptions::threads`. Throws `Error` unless it is 0 to 1,024.
void use_threads(int threads, const std::function<void()>& work);

}  // namespace voxlume
