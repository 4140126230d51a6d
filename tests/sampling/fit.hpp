/// Whether samples are drawn with the density that is claimed for them.
#pragma once

#include <ostream>

#include "sampling/stage.hpp"

namespace voxlume::testing {

/// 0.01 over the suite, which holds fewer than 200 fits (Bonferroni).
inline constexpr double significance = 0.01 / 200;

/// Pearson's test: the chance of counts at least this far from `sample_count` times their shares. Cells that
/// expect fewer than 5 are pooled.
double p_value(const std::vector<double>& counts, const std::vector<double>& shares);

/// Polar cells on a cap of the sphere. Rings are even within `width` radians of the pole, and grow beyond.
struct Chart {
  Double3 pole{0, 0, 1};
  double width = 1e3, reach = std::numbers::pi;
};

struct Fit {
  double p_value = 0;
  double disagreement = 0;  ///< The most by which a sample's weight or pdf is not what evaluation gives.
  double excess = 0;        ///< The integral of the pdf, less the share of samples that succeed.

  [[nodiscard]] bool holds() const {
    return p_value > significance && disagreement < 1e-3 && std::abs(excess) < 2e-3 * leniency;
  }
  friend std::ostream& operator<<(std::ostream& out, const Fit& fit) {
    return out << "p " << fit.p_value << ", disagreement " << fit.disagreement << ", excess " << fit.excess;
  }
};

/// The charts must not overlap.
Fit fit_directions(const Stage& stage, Subject sample, Subject eval, const std::vector<Chart>& charts = {{}});

/// The p-value of samples being uniform, once `place` has taken each to the unit square.
double fit_uniform(const Stage& stage, Subject sample, const std::function<Float2(const Item&)>& place);

}  // namespace voxlume::testing
