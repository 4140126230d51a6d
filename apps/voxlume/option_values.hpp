/// The values of the options that are not parameters. Each function throws `Error` with what it expected.
#pragma once

#include <string_view>

#include <voxlume/renderer.hpp>

#include "camera_motion.hpp"

namespace voxlume::app {

FrameRange parse_frames(std::string_view text);
Double3 parse_point(std::string_view text);
/// From HH:MM to hours.
double parse_clock(std::string_view text);
DeviceKind parse_device(std::string_view text);
int parse_threads(std::string_view text);

}  // namespace voxlume::app
