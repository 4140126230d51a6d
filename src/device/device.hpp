/// The seam between the renderer and what it runs on.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include <voxlume/error.hpp>

#include "device/pass_code.hpp"
#include "layout/bvh.hpp"
#include "layout/frame.hpp"
#include "layout/rays.hpp"
#include "layout/realtime.hpp"
#include "layout/scene.hpp"

namespace voxlume::device {

/// The device failed, where another might not: it ran out of memory, or its driver refused a call.
class Failure : public Error {
 public:
  using Error::Error;
};

/// The tiles of one pass. Both functions may be called on many threads.
struct TileJobs {
  std::span<const layout::Tile> tiles;
  std::function<bool(std::size_t)> wanted;  ///< Asked shortly before a tile is begun.
  std::function<void(std::size_t, const layout::TileSums&, std::uint64_t rays)> done;
};

/// Is freed with its last owner, which must be before its device is. The host may not read it.
using Memory = std::shared_ptr<void>;

/// Holds one scene at a time, and is used by one thread at a time.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual layout::BvhFormat bvh_format() const = 0;

  /// Where kernels can read these bytes, which must outlive their use. They take the place of the last ones
  /// in this `slot`, and only the parts of them in `changed` are uploaded: all, unless the size is the same.
  virtual const void* mirror(std::size_t slot, std::span<const std::byte> bytes,
                             std::span<const std::span<const std::byte>> changed) = 0;

  virtual void render(const layout::Scene& scene, const layout::Frame& frame, const TileJobs& jobs) = 0;

  /// Returns how many rays it took.
  virtual std::uint64_t run(layout::Stage stage, const layout::Scene& scene, const layout::Frame& frame,
                            const layout::Realtime& now) = 0;

  /// Returns the seconds that traversal took, without any copying to and from the device.
  virtual double trace(const layout::Scene& scene, const layout::RayColumns& rays,
                       const layout::HitColumns& hits) = 0;

  /// Zeroed, and aligned to 64 bytes.
  virtual Memory allocate(std::size_t bytes) = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  /// Waits for everything before it.
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void run(const PassCode& code, const layout::PassArguments& arguments) = 0;
  /// The seconds that the device spends on what `work` gives it.
  virtual double time(const std::function<void()>& work) = 0;
};

}  // namespace voxlume::device
