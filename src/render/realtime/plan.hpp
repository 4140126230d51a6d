#pragma once

#include "render/frame_setup.hpp"

namespace voxlume::render {

/// The stages that a real-time frame has.
struct Plan {
  Plan() = default;
  Plan(const DeviceScene& built, const FrameSetup& setup, const Settings& settings);
  bool operator==(const Plan&) const = default;

  bool layered = false;  ///< The scene has more than Lambertian surfaces.
  bool detours = false;  ///< It has mirrors, glass or fog.
  bool unbiased = false;
  bool thins_bounces = false;  ///< Not every pixel traces one in every frame.
  bool restir_di = false, restir_gi = false, cache = false, glass = false, denoiser = false;
};

}  // namespace voxlume::render
