#pragma once

#include <optional>

#include "render/realtime/lighting.hpp"
#include "render/realtime/pacer.hpp"
#include "render/realtime/upscaler.hpp"

namespace voxlume::render {

/// Draws frame after frame, and decides what of the last one still holds.
class RealtimeMode {
 public:
  explicit RealtimeMode(device::Device& device)
      : device_(device), passes_(device), upscaler_(make_upscaler(device)) {}

  struct Job {
    const Scene& scene;
    const DeviceScene& built;
    DeviceScene::Changes changes;  ///< Since the last frame.
    const Settings& settings;
    Camera camera;  ///< In render space, with an eye and a target.
    std::span<const Pass> passes;
  };

  /// Draws as many frames as the settings have samples, and reports all but the pixels.
  void draw(const Job& job, const ProgressCallback& progress, Frame& report);
  void forget() { last_.reset(); }

  /// Both throw `Error` if nothing has been drawn.
  void show(Bitmap& bitmap);
  void read(Frame& frame);

 private:
  struct Last {
    Settings settings;
    Camera camera;
    layout::Triple sun;
  };

  void follow(const Job& job, const FrameSetup& setup, bool repeated);
  void draw_one(const Job& job, bool repeated, Frame& report);
  [[nodiscard]] const Buffer& picture() const;

  device::Device& device_;
  PassRunner passes_;
  std::unique_ptr<Upscaler> upscaler_;
  Pacer pacer_;
  std::optional<Lighting> lighting_;
  std::optional<CacheTables> cache_;
  std::optional<Last> last_;
  Moment moment_;
  float since_relit_ = 0, since_changed_ = 0;  ///< Seconds.
  Levels metered_;
  Buffer picture_;
  Film film_;
};

}  // namespace voxlume::render
