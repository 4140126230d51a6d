#include <set>

#include "fixture.hpp"

namespace voxlume::testing {
namespace {

class LaneMaths : public Lanes {};
VOXLUME_TEST_ON_EACH_TARGET(LaneMaths);

TEST_P(LaneMaths, AnglesAreAsExactAsTheyClaim) {
  Rows rows = random_floats(2, 4, 3000);
  const Rows special = pairs({0.0, -0.0, 0.125, 0.25, -0.25, 0.5, 0.75, 1.0, -1.0, 1e-20, 1000.25},
                             {0.0, 1.0, -1.0, 1e-20, -1e20});
  rows.insert(rows.end(), special.begin(), special.end());
  const Rows results = apply("angles", rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double a = rows[i][0].f(), b = rows[i][1].f();
    ASSERT_NEAR(results[i][0].f(), std::sin(2 * pi * a), 1e-6) << a;
    ASSERT_NEAR(results[i][1].f(), std::cos(2 * pi * a), 1e-6) << a;
    ASSERT_NEAR(results[i][2].f(), std::atan2(a, b), 2e-6) << a << ", " << b;
  }
}

TEST_P(LaneMaths, PowersAreAsExactAsTheyClaim) {
  Rows rows{{1.0, 0.0, 0.0, 2.2}, {FLT_MIN, -200.0, 1.0, 0.4}, {FLT_MAX, INFINITY, 0.0, 0.4}};
  for (int i = 0; i < 3000; ++i) {
    const double reach = i % 2 == 0 ? 2 : 125;
    rows.push_back(
        {std::exp2(between(-reach, reach)), between(-reach, reach), between(0, 2), between(0.3, 3)});
  }
  const Rows results = apply("powers", rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto [x, y, base] = vector_at(rows[i], 0);
    const double power = std::pow(base, rows[i][3].f());
    ASSERT_NEAR(results[i][0].f(), std::log2(x), 1e-6 * std::max(std::abs(std::log2(x)), 1.0)) << x;
    ASSERT_NEAR(results[i][1].f() / std::exp2(std::clamp(y, -126.0, 126.0)), 1, 1e-6) << y;
    ASSERT_NEAR(results[i][2].f(), power, 1e-5 * power + 1e-10) << base;
  }
}

TEST_P(LaneMaths, NaturalPowersLoseOnlyTheRoundingOfTheirExponent) {
  Rows rows{{1.0, 0.0, -0.0, 1.0}, {FLT_MIN, -87.0, 87.0, FLT_MIN}, {1 - 0x1p-24, -1e-8, 1e-8, -1.0}};
  for (int i = 0; i < 1000; ++i)
    rows.push_back({std::exp2(between(-125, 125)), between(-87, 87), between(-2, 2), between(-20, 0)});
  const Rows results = apply("natural powers", rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double logarithm = std::log(double{rows[i][0].f()});
    ASSERT_NEAR(results[i][0].f(), logarithm, 1e-6 * std::abs(logarithm)) << rows[i][0];
    ASSERT_EQ(results[i][1], results[i][2]);
    for (int c = 1; c < 4; ++c) {
      const double x = rows[i][c].f();
      ASSERT_NEAR(results[i][c + 1].f() / std::exp(x), 1, 1e-6 + 1e-7 * std::abs(x)) << x;
    }
  }
  // No light is left at the end of an endless ray.
  EXPECT_LT(apply("natural powers", Rows{{1.0, -INFINITY, 0.0, 0.0}})[0][1].f(), 2 * FLT_MIN);
}

TEST_P(LaneMaths, Vectors) {
  const Rows rows = random_floats(7, 3);
  const auto check = [&](std::string_view name, Row (*scalar)(Double3, Double3, double)) {
    expect(
        name, rows, [&](const Row& r) { return scalar(vector_at(r, 0), vector_at(r, 3), r[6].f()); }, 1e-5);
  };
  check("blends", [](Double3 a, Double3 b, double s) {
    return row_of({{std::lerp(a.x, a.y, a.z), 1 - 2 * a.x + 3 * a.x * a.x, a.x * a.x + a.y * a.y},
                   a * (1 - s) + b * s,
                   {a.x, a.x, a.x}});
  });
  check("channels", [](Double3 a, Double3, double s) {
    return row_of({a * s, Double3{1, 1, 1} * (a.x + a.y + a.z) / 3});
  });
  check("vector sums", [](Double3 a, Double3 b, double) { return row_of({a + b, a - b, -a}); });
  check("vector products",
        [](Double3 a, Double3 b, double s) { return row_of({a * b, a * s, cross(a, b)}); });
  check("vector order", [](Double3 a, Double3 b, double) {
    return row_of({min(a, b), max(a, b), {-max_component(-a), max_component(a), dot(a, b)}});
  });
  check("vector signs", [](Double3 a, Double3 b, double s) {
    return row_of(
        {max(a, -a), {b.x < 0 ? -a.x : a.x, b.y < 0 ? -a.y : a.y, b.z < 0 ? -a.z : a.z}, s < 0 ? a : b});
  });
  check("vector lengths", [](Double3 a, Double3, double) {
    return row_of({normalize(a), normalize(a), {length(a), dot(a, a), 0}});
  });
  check("vector others", [](Double3 a, Double3 b, double s) {
    return row_of({a / s, b * (2 * dot(a, b)) - a, {std::floor(a.x), std::floor(a.y), std::floor(a.z)}});
  });
}

TEST_P(LaneMaths, Cells) {
  Rows rows(100);
  for (Row& row : rows) {
    for (int c = 0; c < 9; ++c) row.emplace_back(static_cast<int>(between(-99, 99)));
  }
  const auto check = [&](std::string_view name, std::array<int, 3> (*scalar)(int a, int b, int c, int n)) {
    expect(name, rows, [&](const Row& r) {
      Row wanted(9);
      for (int i = 0; i < 9; ++i)
        wanted[i] = scalar(r[i % 3].i, r[3 + i % 3].i, r[6 + i % 3].i, r[6].i)[i / 3];
      return wanted;
    });
  };
  check("cell sums", [](int a, int b, int, int n) { return std::array{a + b, a - b, a + n}; });
  check("cell bits", [](int a, int b, int, int n) { return std::array{a ^ b, a & n, a * 8}; });
  check("cell order",
        [](int a, int b, int c, int n) { return std::array{std::min(std::max(a, b), c), n < 0 ? a : b, 0}; });
}

TEST_P(LaneMaths, ABasisIsOrthonormalAndRightHanded) {
  std::vector<Double3> normals{{0, 0, 1}, {0, 0, -1}, {1, 0, 0.0}, {0, -1, -0.0}, {1e-4, 0, -1}};
  for (const Row& row : random_floats(3, 1)) normals.push_back(vector_at(row, 0));
  const Double3 w{0.3, -2, 0.7};
  Rows rows;
  for (const Double3 n : normals) rows.push_back(row_of({normalize(n), w}));
  const Rows bases = apply("basis", rows), changed = apply("change of basis", rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Transform basis{vector_at(bases[i], 0), vector_at(bases[i], 3), vector_at(bases[i], 6)};
    EXPECT_EQ(basis.z, vector_at(rows[i], 0));
    EXPECT_LT(length(cross(basis.x, basis.y) - basis.z) + length(cross(basis.y, basis.z) - basis.x), 2e-6);
    EXPECT_LT(length(vector_at(changed[i], 0) - basis.inverse().vector(w)), 2e-6);
    EXPECT_LT(length(vector_at(changed[i], 3) - basis.vector(w)), 2e-6);
  }
}

TEST_P(LaneMaths, EachAlignedRunOfSamplesHasOnePointInEveryElementaryInterval) {
  for (const int dimension : {0, 1, 7, 120}) {
    for (const int bits : {1, 2, 5, 8}) {
      const int count = 1 << bits;
      const Rows run = points(dimension * 77, 3 * bits, 1000, dimension, dimension * count, count);
      for (int columns = 1; columns <= count; columns *= 2) {
        const int rows = count / columns;
        std::set<int> cells;
        for (const Row& p : run) {
          ASSERT_TRUE(p[0].f() >= 0 && p[0].f() < 1 && p[1].f() >= 0 && p[1].f() < 1);
          cells.insert(static_cast<int>(p[0].f() * columns) * rows + static_cast<int>(p[1].f() * rows));
        }
        EXPECT_EQ(cells.size(), count) << "dimension " << dimension << ", " << columns << " by " << rows;
      }
    }
  }
}

TEST_P(LaneMaths, AxesDimensionsSeedsAndPixelsAreIndependent) {
  // Pearson's test of pairs of numbers on a grid of 8 by 8; 63 degrees of freedom exceed 120 once in 50,000.
  constexpr int pixels = 2048;
  const auto draw = [&](int seed, int shift, int sample, int dimension) {
    Rows rows;
    for (int i = 0; i < pixels; ++i) rows.push_back({seed, i % 64 + shift, i / 64, sample, dimension});
    return apply("sampler", rows);
  };
  const auto chi_square = [](const Rows& a, int a_axis, const Rows& b, int b_axis) {
    std::array<int, 64> counts{};
    for (int i = 0; i < pixels; ++i)
      ++counts.at(static_cast<int>(a[i][a_axis].f() * 8) * 8 + static_cast<int>(b[i][b_axis].f() * 8));
    double sum = 0;
    for (const int count : counts) sum += std::pow(count - pixels / 64.0, 2) / (pixels / 64.0);
    return sum;
  };
  const Rows base = draw(0, 0, 5, 1);
  EXPECT_LT(chi_square(base, 0, base, 1), 120);
  for (const Rows& other : {draw(1, 0, 5, 1), draw(0, 1, 5, 1), draw(0, 0, 5, 2), draw(0, 0, 5, 6)}) {
    for (int axes = 0; axes < 4; ++axes) EXPECT_LT(chi_square(base, axes % 2, other, axes / 2), 120);
  }
}

TEST_P(LaneMaths, TheDimensionsOfOnePixelFillTheirProduct) {
  // Were two dimensions drawn in the same order, this integral would be wrong however many samples it had.
  constexpr int count = 1024, pixels = 8;
  for (const int other : {2, 6}) {
    double squares = 0;
    for (int x = 0; x < pixels; ++x) {
      const Rows a = points(0, x, 9, 1, 0, count), b = points(0, x, 9, other, 0, count);
      double sum = 0;
      for (int i = 0; i < count; ++i) sum += 12 * (a[i][0].f() - 0.5) * (b[i][0].f() - 0.5);
      squares += sum * sum / count;
    }
    EXPECT_LT(squares / pixels, 5) << "times the variance of independent samples";
  }
}

}  // namespace
}  // namespace voxlume::testing
