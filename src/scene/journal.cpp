#include <voxlume/journal.hpp>

#include <atomic>

namespace voxlume {

std::uint64_t next_revision() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace voxlume
