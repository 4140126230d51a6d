#pragma once

#include <optional>

#include "render/interactive_mode.hpp"
#include "render/light_meter.hpp"
#include "render/realtime/lighting.hpp"

namespace voxlume::render {

/// Decides what of the last frame still holds.
class RealtimeMode final : public InteractiveMode {
 public:
  using InteractiveMode::InteractiveMode;

  void forget() override { last_.reset(); }

 private:
  struct Last {
    Settings settings;
    Camera camera;
    layout::Triple sun;
  };

  void follow(const Job& job, const FrameSetup& setup, bool repeated);
  void draw_one(const Job& job, bool repeated, Frame& report) override;

  std::optional<Lighting> lighting_;
  std::optional<CacheTables> cache_;
  std::optional<Last> last_;
  Moment moment_;
  float since_relit_ = 0, since_changed_ = 0;  ///< Seconds.
  LightMeter meter_;
};

}  // namespace voxlume::render
