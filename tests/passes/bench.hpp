#pragma once

#include <functional>

#include <voxlume/voxlume.hpp>

#include "device/targets.hpp"
#include "render/passes/pass_runner.hpp"
#include "support/targets.hpp"

namespace voxlume::testing {

using Painter = std::function<Color(int x, int y)>;

inline Image painted(int width, int height, const Painter& paint) {
  Image image(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) image.at(x, y) = paint(x, y);
  }
  return image;
}

inline Color gray(double value) { return Color(Double3{value, value, value}); }

/// The largest difference in any channel; infinite if one is not a number.
inline double distance(const Image& image, const Painter& expected) {
  double largest = 0;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const Double3 error = Double3(image.at(x, y) - expected(x, y));
      largest = std::max(largest, is_finite(error) ? max_component(max(error, -error)) : Bounds::far);
    }
  }
  return largest;
}

/// A runner with buffers that a test paints, in place of a renderer's.
class Bench : public OnEachTarget {
 protected:
  void SetUp() override {
    OnEachTarget::SetUp();
    if (IsSkipped()) return;
    device = device::all_targets()[GetParam()].open();
    runner = std::make_unique<render::PassRunner>(*device);
  }

  void supply(const std::string& name, int channels, const Painter& paint) {
    buffers[name] = runner->upload({.image = painted(width, height, paint)}).channels(0, channels);
  }

  /// Runs a frame, and gives its colour.
  Image draw() {
    runner->begin(list, settings, camera, 0);
    for (const PassPoint point :
         {PassPoint::visibility, PassPoint::shading, PassPoint::denoiser, PassPoint::glass})
      runner->run(point, buffers, times);
    runner->read(buffers.at("color"), true, frame);
    return frame.image;
  }

  int width = 37, height = 21;  // No packet or tile divides them.
  std::unique_ptr<device::Device> device;
  std::unique_ptr<render::PassRunner> runner;
  std::vector<Pass> list;
  Settings settings;
  layout::Camera camera{};
  render::Buffers buffers;
  std::vector<PassTime> times;
  Frame frame;
};

}  // namespace voxlume::testing
