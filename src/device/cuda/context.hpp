#pragma once

#include <memory>

#include "device/cuda/driver.hpp"

namespace voxlume::cuda {

/// A card's primary context, which other libraries in the process may share.
class Context {
 public:
  /// Makes a context this thread's for a while, and then gives the thread back the one that it had.
  class Current {
   public:
    explicit Current(const Context& context) { VOXLUME_CUDA(cuCtxPushCurrent, context.handle_.get()); }
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
    ~Current() { pop(); }
  };

  explicit Context(CUdevice card);

  // Each of these keeps the context alive, and is released with its last owner.
  [[nodiscard]] std::shared_ptr<CUmod_st> load(const void* fatbin) const;
  [[nodiscard]] std::shared_ptr<CUevent_st> make_event() const;
  /// Not cleared, and aligned for any type.
  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const;

 private:
  static void pop();

  template <class T, class Release>
  std::shared_ptr<T> own(T* resource, Release release) const;

  std::shared_ptr<CUctx_st> handle_;
};

inline CUdeviceptr address(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

}  // namespace voxlume::cuda
