#include "base/memory.hpp"

#include <sys/mman.h>

#include <cstring>
#include <new>

namespace voxlume {

std::shared_ptr<void> allocate_zeroed(std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  if (bytes < huge_page) {
    constexpr std::align_val_t line{64};
    return {std::memset(operator new(bytes, line), 0, bytes),
            [](void* memory) { operator delete(memory, line); }};
  }
  std::size_t room = bytes + 2 * huge_page;
  void* mapping = mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  std::shared_ptr<void> owner(mapping, [room](void* memory) { munmap(memory, room); });
  std::align(huge_page, bytes, mapping, room);
  madvise(mapping, bytes, MADV_HUGEPAGE);
  return {std::move(owner), mapping};
}

}  // namespace voxlume
