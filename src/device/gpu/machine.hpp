#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "device/gpu/launch.hpp"
#include "device/pass_code.hpp"

namespace voxlume::gpu {

/// What the GPU's schedule needs of a card, or of a CPU that stands in for one. Calls take effect in order,
/// and throw `device::Failure`.
class Machine {
 public:
  /// Is freed with its last owner, which must be before the machine is. The host may not read it.
  using Memory = std::shared_ptr<void>;

  Machine() = default;
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine() = default;

  /// The most paths that are worth having in flight.
  [[nodiscard]] virtual std::size_t most_paths() const = 0;

  virtual Memory allocate(std::size_t bytes) = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  /// Waits for everything before it.
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void launch(Kernel kernel, const Launch& launch) = 0;
  virtual void run(const PassCode& code, const layout::PassArguments& arguments) = 0;
  /// The seconds that the machine spends on what `work` gives it.
  virtual double time(const std::function<void()>& work) = 0;
};

}  // namespace voxlume::gpu
