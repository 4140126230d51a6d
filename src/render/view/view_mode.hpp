#pragma once

#include <optional>

#include "render/interactive_mode.hpp"
#include "render/light_meter.hpp"
#include "render/view/daylight.hpp"
#include "render/view/texel_light.hpp"

namespace voxlume::render {

/// The texel and direct modes. While nothing moves, frames are jittered and blended.
class ViewMode final : public InteractiveMode {
 public:
  using InteractiveMode::InteractiveMode;

  void forget() override { last_.reset(); }

 private:
  struct Last {
    Settings settings;
    Camera camera;
    layout::Triple sun;
  };

  void follow(const Job& job, const Settings& traced, const FrameSetup& setup, bool repeated);
  [[nodiscard]] layout::Realtime arguments(const Job& job, const Film& traced, const FrameSetup& setup);
  void draw_one(const Job& job, bool repeated, Frame& report) override;
  void finish(const Job& job, Frame& report);

  std::optional<Last> last_;
  std::optional<TexelLight> texels_;
  Daylight daylight_;
  LightMeter meter_;
  float level_ = 0;  ///< The metered mean, smoothed over time.
  int frame_ = 0;    ///< Since all was forgotten.
  int rested_ = 0;   ///< The frames that are blended into the picture.
  Buffer color_, copy_, depth_, motion_;
};

}  // namespace voxlume::render
