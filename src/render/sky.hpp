#pragma once

#include <voxlume/settings.hpp>

#include "layout/frame.hpp"

namespace voxlume::render {

/// A clear sky that warms as the sun sinks, or the constant environment.
layout::Sky make_sky(const Environment& environment, const Sun& sun, const Camera& camera);

}  // namespace voxlume::render
