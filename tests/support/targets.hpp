#pragma once

#include <gtest/gtest.h>

#include <voxlume/renderer.hpp>

namespace voxlume::testing {

/// A fixture whose tests run once for each of `targets()`. The parameter is the target's index.
class OnEachTarget : public ::testing::TestWithParam<std::size_t> {
 protected:
  void SetUp() override {
    if (!target().passed_over.empty()) GTEST_SKIP() << target().name << ": " << target().passed_over;
  }
  static TargetInfo target() { return targets()[GetParam()]; }
  static DeviceOptions target_options() {
    return target().device == "cuda" ? DeviceOptions{.device = DeviceKind::cuda}
                                     : DeviceOptions{.isa = target().name};
  }
};

}  // namespace voxlume::testing

#define VOXLUME_TEST_ON_EACH_TARGET(Suite)                                                       \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Range(std::size_t{0}, voxlume::targets().size()), \
                           [](const auto& test) { return voxlume::targets()[test.param].name; })
