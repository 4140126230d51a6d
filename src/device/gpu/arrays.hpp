/// Arrays in a machine's memory.
#pragma once

#include <span>

#include "device/device.hpp"
#include "device/gpu/machine.hpp"

namespace voxlume::gpu {

/// An allocation failed, where a smaller one might not.
class NoRoom : public device::Failure {
 public:
  using Failure::Failure;
};

/// Working memory, which grows and loses its contents when it does.
template <class T>
class Scratch {
 public:
  T* reserve(Machine& machine, std::size_t count) {
    if (count > capacity_) {
      capacity_ = 0;
      memory_.reset();
      try {
        memory_ = machine.allocate(count * sizeof(T));
      } catch (const device::Failure& failure) {
        throw NoRoom(failure.what());
      }
      capacity_ = count;
    }
    return static_cast<T*>(memory_.get());
  }

  T* upload(Machine& machine, std::span<const T> items) {
    machine.upload(reserve(machine, items.size()), items.data(), items.size_bytes());
    return static_cast<T*>(memory_.get());
  }

  [[nodiscard]] std::size_t capacity() const { return capacity_; }

 private:
  Machine::Memory memory_;
  std::size_t capacity_ = 0;
};

}  // namespace voxlume::gpu
