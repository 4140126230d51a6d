#pragma once

#include <map>

#include <voxlume/renderer.hpp>

#include "layout/camera.hpp"
#include "render/passes/transfer.hpp"

namespace voxlume::render {

using Buffers = std::map<std::string, Buffer, std::less<>>;

/// Runs the user's passes and the effects, keeps their buffers, and brings pictures to the host.
class PassRunner {
 public:
  explicit PassRunner(device::Device& device) : device_(device), transfer_(device) {}

  /// Once a frame. `camera` has the lens, and is for the size of the traced buffers. Throws `Error`, naming
  /// the pass and the cause, at a wrong declaration.
  void begin(std::span<const Pass> users, const Settings& settings, const layout::Camera& camera, int frame);

  /// Whether a pass of this frame reads or writes the buffer at this point.
  [[nodiscard]] bool uses(PassPoint point, std::string_view buffer) const;

  /// Runs the passes of a point before the tone map, and appends their times; so it may not be timed by the
  /// device itself. A buffer that is only written is changed in place. One that is also read is replaced in
  /// `buffers` by a spare, which is not used again while anyone holds it.
  void run(PassPoint point, Buffers& buffers, std::vector<PassTime>& times);

  /// Tone map, the passes after it, and encoding. `radiance` is premultiplied RGB, and an alpha that counts
  /// only on transparent film.
  void show(const Buffer& radiance, const Film& film, Bitmap& into);
  /// The same for the film's rows from `top`. Passes of the user's would take them for the whole.
  void show_rows(const Buffer& radiance, const Film& film, int top, Rgba8* into);

  /// To and from a frame's image, and its alpha if it has one.
  void read(const Buffer& radiance, bool transparent, Frame& into);
  Buffer upload(const Frame& frame);
  /// Without `alpha`, it is 1.
  Buffer upload(int width, int height, const Color* colors, const float* alpha);

  /// Runs those passes after `glass` that need only the colour, on a finished frame.
  void finish_still(Frame& frame);

 private:
  struct Spare {
    Buffer buffer;
    bool used;  ///< In this frame.
  };

  void plan_effects(int width, int height);
  void run(std::span<const Pass> list, PassPoint point, Buffers& buffers, std::vector<PassTime>& times);
  void run(const Pass& pass, Buffers& buffers);
  Buffer& find(const std::string& name, PassPoint point, Buffers& buffers);
  Buffer spare(int width, int height, int channels);

  device::Device& device_;
  Transfer transfer_;
  std::vector<Pass> passes_;  ///< The user's, and then the effects before the tone map.
  std::size_t user_count_ = 0;
  Effects effects_;
  layout::Camera camera_{};
  int frame_ = 0;
  Buffers kept_;  ///< Those that passes have made.
  std::vector<Spare> spares_;
  std::shared_ptr<const ColorCube> cube_;
  Buffer cube_entries_;
};

}  // namespace voxlume::render
