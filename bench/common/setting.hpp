#pragma once

#include <voxlume/math.hpp>

namespace voxlume::bench {

/// Everything about a benchmark's picture but its faces. Y is up, and a light of 0 is absent.
struct Setting {
  struct View {
    Float3 eye, target;
    float fov_degrees;  ///< Vertical.
    int width, height;
  } view;
  /// It shines toward `cross(edge_a, edge_b)`, and reflects like any other face.
  struct Lamp {
    Float3 corner, edge_a, edge_b;
    float radiance;
  } lamp{};
  struct Sun {
    Float3 direction;  ///< Toward the sun.
    float diameter_degrees, irradiance;
  } sun{};
  float sky_radiance = 0;
  float albedo = 0.6f;
  int bounces = 4;  ///< Most scattering events on a path.
};

}  // namespace voxlume::bench
