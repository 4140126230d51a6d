#pragma once

#include "render/passes/pass_runner.hpp"
#include "render/realtime/pacer.hpp"
#include "render/realtime/upscaler.hpp"
#include "render/upload/device_scene.hpp"

namespace voxlume::render {

/// Roberts's sequence, which covers the unit square evenly from any frame on.
Float2 place_in_pixel(int frame, int seed);

/// A mode that draws frame after frame, and keeps the last on the device.
class InteractiveMode {
 public:
  explicit InteractiveMode(device::Device& device)
      : device_(device), passes_(device), upscaler_(make_upscaler(device)) {}
  InteractiveMode(const InteractiveMode&) = delete;
  InteractiveMode& operator=(const InteractiveMode&) = delete;
  virtual ~InteractiveMode() = default;

  struct Job {
    const Scene& scene;
    const DeviceScene& built;
    const DeviceScene::Changes& changes;  ///< Since the last frame.
    const Settings& settings;
    Camera camera;  ///< In render space, with an eye and a target.
    std::span<const Pass> passes;
  };

  /// Draws as many frames as the settings have samples, and reports all but the pixels.
  void draw(const Job& job, const ProgressCallback& progress, Frame& report);
  virtual void forget() = 0;

  /// Both throw `Error` if nothing has been drawn.
  void show(Bitmap& bitmap);
  void read(Frame& frame);

 protected:
  /// Sets `picture_` and `film_`. A `repeated` frame has the job of the one before.
  virtual void draw_one(const Job& job, bool repeated, Frame& report) = 0;

  /// Less those so far away that an edit there, such as a world's paging, leaves stored light alone.
  static std::vector<Bounds> noticed(std::vector<Bounds> places, const Job& job);

  [[nodiscard]] float scale_for(const Sampling& sampling) const {
    return sampling.scale.value_or(sampling.time_limit_seconds ? pacer_.scale() : 1);
  }

  device::Device& device_;
  PassRunner passes_;
  std::unique_ptr<Upscaler> upscaler_;
  Buffer picture_;
  Film film_;

 private:
  [[nodiscard]] const Buffer& picture() const;

  Pacer pacer_;
};

}  // namespace voxlume::render
