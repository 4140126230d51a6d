/// What the tests of worlds share.
#pragma once

#include <random>

#include "support/files.hpp"
#include "world/hillocks.hpp"

namespace voxlume::testing {

inline constexpr int far = 29'000'000;

class Dice {
 public:
  int whole(int from, int to) { return from + static_cast<int>(random_() % (to - from)); }
  double real(double from, double to) { return from + (to - from) * random_() * 0x1p-32; }
  Double3 point(double reach) { return {real(-reach, reach), real(-reach, reach), real(-reach, reach)}; }

 private:
  std::mt19937 random_{1};
};

/// A floor of rock whose top is at y = 1.
inline Generator plain(Scene& scene) {
  Generator generator = hillocks(scene);
  generator.make = [](Column& column) {
    column.fill(column.lower(), column.lower() + Int3{Column::side, 1, Column::side}, rock);
  };
  return generator;
}

}  // namespace voxlume::testing
