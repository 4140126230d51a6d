#pragma once

#include "render/passes/pass_runner.hpp"
#include "render/realtime/denoiser.hpp"
#include "render/realtime/plan.hpp"

namespace voxlume::render {

/// The world-space cache's tables, which outlive a change of size.
struct CacheTables {
  explicit CacheTables(device::Device& device);
  Buffer keys, claims, light, sums, idle;
};

/// The stages from the visibility buffer to a lit picture, for one plan and size, with their buffers and
/// history.
class Lighting {
 public:
  Lighting(device::Device& device, const Plan& plan, int width, int height);

  [[nodiscard]] bool suits(const Plan& plan, int width, int height) const {
    return plan == plan_ && width == width_ && height == height_;
  }

  struct Job {
    const FrameSetup& setup;  ///< For a pinhole at the traced size.
    layout::Camera last_camera;
    const Moment& moment;
    float scale;
    float reach;  ///< From the eye to its target.
    float white;
    Shown shown;
    bool smooths_lamps;
    const CacheTables* cache;  ///< Null unless the plan has one.
    PassRunner& passes;
    Frame& report;  ///< Takes the rays and times.
  };

  /// Returns the buffers, "color" among them.
  const Buffers& draw(const Job& job);
  /// After `draw`: the film's pixels near edges, each with a `layout::EdgeChannel`.
  Buffer trace_edges(const Job& job, const Film& film);

 private:
  void add(const std::string& name, int channels);
  [[nodiscard]] layout::Realtime arguments(const Job& job) const;
  void run(const Job& job, layout::Stage stage, const layout::Frame& frame, const layout::Realtime& now);
  void update_cache(const Job& job);
  void reuse(const Job& job, bool direct);
  void shade(const Job& job);
  void denoise(const Job& job);
  void draw_glass(const Job& job);
  void smooth_lamps(const Job& job);
  void show(const Job& job);

  device::Device& device_;
  Plan plan_;
  int width_, height_;
  Buffers buffers_;
  Buffer edges_, edge_hits_;
  Denoiser diffuse_, specular_, glass_;
};

/// Adds the time that the device spends on `work` to the pass of that name.
void timed(device::Device& device, Frame& report, std::string_view name, const std::function<void()>& work);

}  // namespace voxlume::render
