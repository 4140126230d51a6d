#pragma once

#include "render/buffer.hpp"
#include "render/frame_setup.hpp"

#include <voxlume/renderer.hpp>

namespace voxlume::render {

/// The light that the texel mode keeps, and how each frame's rays are shared out over it.
class TexelLight {
 public:
  TexelLight(device::Device& device, const Texels& options);

  /// The light may have changed: that at these `places` surely has, and with `relit` so have the lights.
  void doubt(std::span<const Bounds> places, bool relit);
  /// The next frame starts with no light.
  void forget() { forgets_ = true; }
  /// Whether old light is still being checked.
  [[nodiscard]] bool settling() const { return doubted_ || since_epoch_ <= check_period; }

  /// Before the camera's rays of a frame: fills in the store, the requests and the pictures of `now.view`.
  void prepare(const layout::Camera& camera, int layers, layout::Realtime& now);
  /// After them: if a texel found no room, empties the buckets that are full. The rays must then be traced
  /// again.
  [[nodiscard]] bool make_room(const layout::TexelStore& store);
  /// At last: traces the texels that they asked for, with about `effort` samples for each that the
  /// picture has room for.
  void trace(const FrameSetup& setup, layout::Realtime now, float effort, Frame& report);
  /// Gives the finished frame this share of `picture`.
  void compose(const layout::Realtime& now, float share, const Buffer& picture) const;

 private:
  static constexpr int check_period = 6;

  [[nodiscard]] Buffer table(std::int64_t words) const;
  void sort_list(const layout::TexelMerging& merging, int count);
  /// Also empties the list.
  void sweep(const layout::TexelSweep& how);

  device::Device& device_;
  Texels options_;
  int buckets_;
  Buffer names_, stamps_, light_, owners_;
  Buffer seen_, waiting_, anchors_, list_, count_, pools_, samples_;
  float eagerness_ = 1;
  float dearness_ = 1;      ///< Of the last samples, beside usual ones.
  float texel_pixels_ = 1;  ///< The least width of a texel.
  int epoch_ = 0, relit_epoch_ = 0, since_epoch_ = 2 * check_period;
  bool doubted_ = false, relit_ = false, forgets_ = false;
  std::vector<Bounds> places_;
};

}  // namespace voxlume::render
