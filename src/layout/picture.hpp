/// Pictures on a device, and what a pass is handed.
#pragma once

#include "layout/basic.hpp"

namespace voxlume::layout {

/// Words of zeros to the left and right of every row, which a filter may read.
inline constexpr int picture_margin = 32;

/// One plane of floats for each channel. Rows start at multiples of 64 bytes.
struct Picture {
  float* words;  ///< Of the top left pixel's first channel.
  std::int64_t plane;
  std::int32_t width, height, stride, channels;
};

inline constexpr int most_pass_pictures = 16, most_parameter_bytes = 512;

/// A pass runs once for each pixel of this size. It has the pictures that it reads, then those that it
/// writes.
struct PassArguments {
  std::int32_t width, height;
  Picture pictures[most_pass_pictures];
  alignas(16) unsigned char parameters[most_parameter_bytes];
};

/// A pass as compiled for one CPU target.
struct PassEntry {
  void (*run_rows)(const PassArguments&, int begin, int end);
  std::int32_t inputs, outputs, parameter_bytes;
};

}  // namespace voxlume::layout
