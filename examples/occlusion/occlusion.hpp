#pragma once

struct Occlusion {
  float radius;  ///< In the scene's units.
  float strength;
};
