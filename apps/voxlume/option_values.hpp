/// The values of the options that are not parameters. Each function throws `Error` with what it expected.
#pragma once

#include <string_view>

#include <voxlume/renderer.hpp>

#include "motion.hpp"

namespace voxlume::app {

FrameRange parse_frames(std::string_view text);
Double3 parse_point(std::string_view text);
/// From HH:MM or a number of hours.
double parse_hour(std::string_view text);
Turned parse_turned(std::string_view text);
int parse_directions(std::string_view text);
DeviceKind parse_device(std::string_view text);
int parse_resolution(std::string_view text);
int parse_threads(std::string_view text);

}  // namespace voxlume::app
