#include "sampling/fit.hpp"

#include <array>
#include <numeric>

namespace voxlume::testing {
namespace {

using std::numbers::pi;

constexpr int rings = 32, sectors = 32;
/// The pdf is integrated over this many points across a cell. Those of a map of 3, 5 or 15 rows then lie
/// clear of the edges of its caps.
constexpr int steps = 15;

/// The upper tail of the chi-square distribution, by the series for the incomplete gamma function.
double upper_tail(double chi_square, int freedom) {
  const double a = freedom / 2.0, x = chi_square / 2;
  if (!(x < a + 20 * std::sqrt(a) + 50)) return 0;
  double sum = 0, term = std::exp(a * std::log(x) - x - std::lgamma(a + 1));
  for (int n = 1; n < x - a || term > 1e-17; ++n) {
    sum += term;
    term *= x / (a + n);
  }
  return 1 - sum;
}

class Cells {
 public:
  explicit Cells(const Chart& chart)
      : chart_(chart),
        growth_(std::asinh(chart.reach / chart.width)),
        x_(normalize(cross(chart.pole, {0.3, 0.5, 0.7}))),
        y_(cross(chart.pole, x_)) {
    for (int i = 0; i < rings; ++i) chords_[i] = static_cast<float>(2 * std::sin(angle_at(i + 1) / 2));
    for (int i = 0; i < sectors / 2; ++i) cosines_[i] = static_cast<float>(std::cos(2 * pi * i / sectors));
    cosines_[0] = -2;
  }

  /// -1 beyond the cap. Counting the edges that are passed takes no branch.
  [[nodiscard]] int index_of(Double3 w) const {
    const auto x = static_cast<float>(dot(w, x_)), y = static_cast<float>(dot(w, y_));
    const auto chord = static_cast<float>(length(w - chart_.pole));
    const float cosine = x / std::sqrt(x * x + y * y);
    int ring = 0, sector = 0;
    for (const float edge : chords_) ring += chord > edge ? 1 : 0;
    for (const float edge : cosines_) sector += cosine < edge ? 1 : 0;
    return ring < rings ? ring * sectors + (sector ^ (y < 0 ? sectors - 1 : 0)) : -1;
  }

  void integrate(const Stage& stage, Subject eval, double* shares) const {
    std::vector<Double3> spokes(sectors * steps);
    for (int i = 0; i < sectors * steps; ++i) {
      const double turn = 2 * pi * (i + 0.5) / (sectors * steps);
      spokes[i] = x_ * std::cos(turn) + y_ * std::sin(turn);
    }
    for (int row = 0; row < rings * steps; ++row) {
      const double near = angle_at(1.0 * row / steps), far = angle_at((row + 1.0) / steps),
                   angle = (near + far) / 2;
      const double sine = std::sin(angle), cosine = std::cos(angle),
                   area = sine * (far - near) * 2 * pi / (sectors * steps);
      std::vector<Item> items(spokes.size());
      for (std::size_t i = 0; i < items.size(); ++i)
        items[i].direction = triple_of(chart_.pole * cosine + spokes[i] * sine);
      for (int i = 0; const Item& item : stage.run(eval, items))
        shares[row / steps * sectors + i++ / steps] += item.pdf * area;
    }
  }

 private:
  [[nodiscard]] double angle_at(double ring) const {
    return chart_.width * std::sinh(growth_ * ring / rings);
  }

  Chart chart_;
  double growth_;
  Double3 x_, y_;
  std::array<float, rings> chords_{};
  std::array<float, sectors / 2> cosines_{};
};

}  // namespace

double p_value(const std::vector<double>& counts, const std::vector<double>& shares) {
  double chi_square = 0, pooled_count = 0, pooled_expected = 0;
  int cells = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const double expected = shares[i] * sample_count;
    if (expected < 5) {
      pooled_count += counts[i];
      pooled_expected += expected;
    } else {
      chi_square += std::pow(counts[i] - expected, 2) / expected;
      ++cells;
    }
  }
  chi_square += std::pow(pooled_count - pooled_expected, 2) / std::max(pooled_expected, 5.0);
  return upper_tail(chi_square, std::max(cells - (pooled_expected < 5 ? 1 : 0), 1));
}

Fit fit_directions(const Stage& stage, Subject sample, Subject eval, const std::vector<Chart>& charts) {
  const std::vector<Cells> cells(charts.begin(), charts.end());
  std::vector<double> counts(cells.size() * rings * sectors), shares(counts.size());
  for (std::size_t c = 0; c < cells.size(); ++c)
    cells[c].integrate(stage, eval, &shares[c * rings * sectors]);

  Fit fit{.excess = std::accumulate(shares.begin(), shares.end(), 0.0)};
  const auto succeeds = [](const Item& item) {
    return vector_of(item.weight) != Double3{} && item.index == 0;
  };
  const std::vector<Item> some = stage.run(sample, random_items(sample_count / 32)),
                          values = stage.run(eval, some);
  for (std::size_t i = 0; i < some.size(); ++i) {
    if (!succeeds(some[i])) continue;
    // A pdf that falls to nothing has no digits left, nor any samples to speak of.
    const double trust = std::min(some[i].pdf * 10.0, 1.0);
    fit.disagreement = std::max(
        {fit.disagreement, trust * relative_error(vector_of(values[i].weight), vector_of(some[i].weight)),
         trust * relative_error({values[i].pdf}, {some[i].pdf})});
  }
  stage.draw(sample, [&](const std::vector<Item>& samples) {
    for (const Item& item : samples) {
      if (!succeeds(item)) continue;
      fit.excess -= 1.0 / sample_count;
      for (std::size_t c = 0; c < cells.size(); ++c) {
        if (const int index = cells[c].index_of(vector_of(item.direction)); index >= 0)
          ++counts[c * rings * sectors + index];
      }
    }
  });
  fit.p_value = p_value(counts, shares);
  return fit;
}

double fit_uniform(const Stage& stage, Subject sample, const std::function<Float2(const Item&)>& place) {
  constexpr int side = 24;
  std::vector<double> counts(side * side + 1), shares(side * side, 1.0 / (side * side));
  shares.push_back(0);
  const auto cell = [](float x) { return std::min(static_cast<int>(x * side), side - 1); };
  stage.draw(sample, [&](const std::vector<Item>& items) {
    for (const Item& item : items) {
      const auto [x, y] = place(item);
      ++counts[std::abs(x - 0.5f) < 0.501f && std::abs(y - 0.5f) < 0.501f ? cell(y) * side + cell(x)
                                                                          : side * side];
    }
  });
  return p_value(counts, shares);
}

}  // namespace voxlume::testing
