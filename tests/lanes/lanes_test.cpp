#include <bit>
#include <cfloat>
#include <random>
#include <set>
#include <thread>

#include "operations.hpp"
#include "support/targets.hpp"

namespace voxlume {

#if defined(__x86_64__)
namespace avx512 {
void perform(testing::Call* call);
}
namespace avx2 {
void perform(testing::Call* call);
}
namespace sse4 {
void perform(testing::Call* call);
}
#endif
namespace scalar {
void perform(testing::Call* call);
}

namespace testing {
namespace {

using std::numbers::pi;

/// What one lane holds in one column.
struct Word {
  std::int32_t i = 0;
  bool is_float = false;

  Word() = default;
  Word(std::integral auto value) : i(static_cast<std::int32_t>(value)) {}
  Word(std::floating_point auto value)
      : i(std::bit_cast<std::int32_t>(static_cast<float>(value))), is_float(true) {}

  [[nodiscard]] float f() const { return std::bit_cast<float>(i); }
  [[nodiscard]] std::uint32_t u() const { return i; }
  /// To the bit, except that NaNs are all alike.
  bool operator==(const Word& other) const {
    return i == other.i || ((is_float || other.is_float) && std::isnan(f()) && std::isnan(other.f()));
  }
  friend std::ostream& operator<<(std::ostream& out, const Word& w) {
    return out << w.i << " (" << w.f() << ")";
  }
};

/// One lane's arguments or results.
using Row = std::vector<Word>;
using Rows = std::vector<Row>;

Double3 vector_at(const Row& row, int first) {
  return {row[first].f(), row[first + 1].f(), row[first + 2].f()};
}
Row row_of(std::initializer_list<Double3> vectors) {
  Row row;
  for (const Double3 v : vectors) row.insert(row.end(), {v.x, v.y, v.z});
  return row;
}

Row odd_floats() {
  Row values{NAN};
  for (const float v :
       {0.0f, FLT_TRUE_MIN, FLT_MIN, 0.3f, 0.5f, 1.0f, 2.5f, 8388607.5f, 3e9f, FLT_MAX, INFINITY})
    values.insert(values.end(), {v, -v});
  return values;
}
Row odd_ints() {
  return {0, 1, -1, 2, 7, 31, 32, 33, -32, 0xffff, 16777217, 0x55555555, -0x12345678, INT32_MAX, INT32_MIN};
}
Rows pairs(const Row& firsts, const Row& seconds) {
  Rows rows;
  for (const Word a : firsts) {
    for (const Word b : seconds) rows.push_back({a, b});
  }
  return rows;
}

class Lanes : public OnEachTarget {
 protected:
  static auto performer() {
    void (*const on_target[])(Call*) = {
      perform_on_cuda,
#if defined(__x86_64__)
      avx512::perform,
      avx2::perform,
      sse4::perform,
#endif
      scalar::perform
    };
    return on_target[GetParam()];
  }

  static void perform(std::string_view name, Call& call) {
    name.copy(call.name, sizeof call.name - 1);
    performer()(&call);
    if (!call.known) throw std::invalid_argument(std::string(name));
  }

  static Columns apply(std::string_view name, const Columns& in, const Columns& out = {}) {
    Call call{in, out};
    perform(name, call);
    return call.out;
  }

  /// Each row goes to a lane.
  [[nodiscard]] Rows apply(std::string_view name, const Rows& rows) const {
    Rows results;
    for (std::size_t first = 0; first < rows.size(); first += lanes) {
      const std::size_t count = std::min<std::size_t>(lanes, rows.size() - first);
      Columns in{};
      for (std::size_t lane = 0; lane < count; ++lane) {
        for (std::size_t c = 0; c < rows[0].size(); ++c) in.at[c][lane] = rows[first + lane][c].i;
      }
      const Columns out = apply(name, in);
      for (std::size_t lane = 0; lane < count; ++lane) {
        results.emplace_back();
        for (const auto& column : out.at) results.back().emplace_back(column[lane]);
      }
    }
    return results;
  }

  /// `tolerance` is a share of the result or of `least`, whichever is larger. Without one, bits must match.
  void expect(std::string_view name, const Rows& rows, const std::function<Row(const Row&)>& scalar,
              double tolerance = 0, double least = 1) const {
    const Rows results = apply(name, rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Row wanted = scalar(rows[i]);
      for (std::size_t c = 0; c < wanted.size(); ++c) {
        const double error = std::abs(double{results[i][c].f()} - wanted[c].f());
        ASSERT_TRUE(results[i][c] == wanted[c] ||
                    error < tolerance * std::max<double>(std::abs(wanted[c].f()), least))
            << name << ": result " << c << " of " << ::testing::PrintToString(rows[i]) << " is "
            << results[i][c] << ", not " << wanted[c];
      }
    }
  }

  double between(double low, double high) { return low + (high - low) * 0x1p-32 * random(); }
  Rows random_floats(int columns, double reach, int count = 200) {
    Rows rows(count);
    for (Row& row : rows) {
      for (int c = 0; c < columns; ++c) row.emplace_back(between(-reach, reach));
    }
    return rows;
  }

  /// Every mask up to eight lanes, and beyond that a sample.
  std::vector<unsigned> masks() {
    std::vector<unsigned> all{(1u << lanes) - 1, 1u << (lanes - 1)};
    for (unsigned i = 0; i < 256; ++i)
      all.insert(all.end(), {i & all[0], static_cast<unsigned>(random()) & all[0]});
    return all;
  }

  /// Points `first` to `first + count` of one pixel and pair of dimensions.
  [[nodiscard]] Rows points(int seed, int x, int y, int dimension, int first, int count) const {
    Rows rows;
    for (int i = 0; i < count; ++i) rows.push_back({seed, x, y, first + i, dimension});
    return apply("sampler", rows);
  }

  int lanes = target().lanes;
  std::mt19937 random{1};
};
VOXLUME_TEST_ON_EACH_TARGET(Lanes);

TEST_P(Lanes, FloatsFollowIeee754) {
  const Rows rows = pairs(odd_floats(), odd_floats());
  expect("float arithmetic", rows, [](const Row& r) -> Row {
    const float a = r[0].f(), b = r[1].f();
    return {a + b, a - b, a * b, a / b, -a, std::abs(a), std::sqrt(a), std::floor(a), a * b};
  });
  expect("float order", rows, [](const Row& r) -> Row {
    const float a = r[0].f(), b = r[1].f();
    return {(a < b), a <= b, a == b, a != b, a >= b, (a > b)};
  });
  // Processors differ on a NaN in second place, and on which of two zeros is the less.
  Rows ordered = rows;
  std::erase_if(ordered,
                [](const Row& r) { return std::isnan(r[1].f()) || (r[0].f() == 0 && r[1].f() == 0); });
  expect("float extremes", ordered, [](const Row& r) -> Row {
    const float a = r[0].f(), b = r[1].f();
    return {a < b ? a : b, a > b ? a : b};
  });
  expect("float helpers", rows, [](const Row& r) -> Row {
    const float a = r[0].f();
    return {a * a, std::isnan(a) ? -2 : std::clamp(a, -2.0f, 3.0f), a > 0 ? std::min(a, 1.0f) : 0,
            a > 0 ? std::sqrt(a) : 0, std::signbit(r[1].f()) ? -a : a};
  });
}

TEST_P(Lanes, ARoundedProductIsNeverFused) {
  const Rows rows = random_floats(4, 3), results = apply("fusing", rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& r = rows[i];
    const volatile float ab = r[0].f() * r[1].f(), cd = r[2].f() * r[3].f();
    EXPECT_EQ(results[i][0].f(), ab - cd);
    EXPECT_TRUE(results[i][1].f() == ab + r[2].f() ||
                results[i][1].f() == std::fma(r[0].f(), r[1].f(), r[2].f()));
  }
}

TEST_P(Lanes, IntegersWrapAround) {
  const Rows rows = pairs(odd_ints(), odd_ints());
  expect("int arithmetic", rows, [](const Row& r) -> Row {
    const std::uint32_t a = r[0].u(), b = r[1].u();
    std::uint32_t reversed = 0;
    for (int bit = 0; bit < 32; ++bit) reversed |= (a >> bit & 1) << (31 - bit);
    return {a + b, a - b, a * b, a & b, a | b, a ^ b, std::rotr(a, r[1].i & 31), reversed};
  });
  expect("int order", rows, [](const Row& r) -> Row {
    const std::int32_t a = r[0].i, b = r[1].i;
    return {(a < b),      a == b,         a != b,         a >= b,      (a > b),
            (a & b) != 0, std::min(a, b), std::max(a, b), (a & b) == 0};
  });
  expect("by lane", rows, [](const Row& r) -> Row {
    const std::uint32_t a = r[0].u(), b = r[1].u();
    return {b < 32 ? a << b : 0, b < 32 ? a >> b : 0, r[0].i < 0 ? a + b : a, r[0].i < 0 ? a ^ b : a};
  });
  for (int n = 0; n < 32; ++n) {
    expect("shifts", pairs(odd_ints(), {n}), [&](const Row& r) -> Row {
      return {r[0].u() << n, r[0].i >> n, r[0].u() >> n};
    });
  }
}

TEST_P(Lanes, Conversions) {
  Row fitting = odd_floats();
  std::erase_if(fitting, [](Word w) { return !(std::abs(w.f()) < 0x1p31f); });
  expect("conversions", pairs(fitting, odd_ints()), [](const Row& r) -> Row {
    return {static_cast<int>(std::floor(r[0].f())),
            r[0].i,
            static_cast<float>(r[1].i),
            r[1].i,
            std::clamp(r[1].i, -5, 9),
            (r[1].u() >> 8) / 16777216.0};
  });
}

TEST_P(Lanes, PartialMasks) {
  const Row values = odd_floats();
  for (const unsigned bits : masks()) {
    Rows rows, kept;
    for (int i = 0; i < lanes; ++i) {
      rows.push_back(
          {bits >> i & 1, random() & 1, values[random() % values.size()], values[random() % values.size()]});
      if (rows[i][0].i == 1) kept.push_back(rows[i]);
    }
    expect("masks", rows, [](const Row& r) -> Row {
      const std::int32_t chosen = r[r[0].i == 1 ? 2 : 3].i;
      return {r[0].i & r[1].i, r[0].i | r[1].i, 1 - r[0].i, 0, 1, chosen, chosen};
    });
    const Rows compressed = apply("masks", rows);
    for (std::size_t i = 0; i < kept.size(); ++i) {
      ASSERT_EQ(compressed[i][7].i, kept[i][2].i) << bits;
      ASSERT_EQ(compressed[i][8].i, kept[i][3].i) << bits;
    }
    const int count = std::popcount(bits), items = static_cast<int>(bits % 40);
    for (int i = 0; i < lanes; ++i) rows[i] = {rows[i][0], items, i};
    expect("mask summaries", rows, [&](const Row& r) -> Row {
      return {count > 0,
              count == lanes,
              bits,
              count,
              std::min(std::countr_zero(bits), lanes - 1),
              r[2].i < count,
              static_cast<int>(std::ceil(1.0 * items / lanes))};
    });
  }
}

TEST_P(Lanes, MovesBetweenLanes) {
  for (int round = 0; round < 50; ++round) {
    Rows rows;
    for (int i = 0; i < lanes; ++i)
      rows.push_back({random() % 20 == 0 ? INFINITY : between(-9, 9), random() % lanes, i});
    const auto [least, most] = std::ranges::minmax(rows, {}, [](const Row& r) { return r[0].f(); });
    expect("across lanes", rows, [&, low = least[0], high = most[0]](const Row& r) -> Row {
      return {rows[r[1].i][0], rows[r[1].i][0], low, high};
    });
    expect("lane", rows, [&](const Row& r) -> Row {
      const Row& opposite = rows[lanes - 1 - r[2].i];
      return {opposite[0], opposite[1], rows[0][0], rows[0][1], r[2]};
    });
  }
}

TEST_P(Lanes, GathersKeepEveryBit) {
  for (int round = 0; round < 20; ++round) {
    Columns in{};
    for (auto& column : in.at) {
      // Every other one is a signalling NaN.
      for (std::int32_t& word : column)
        word = static_cast<std::int32_t>(random() % 2 == 0 ? random() : 0x7f800001 + random() % 99);
    }
    for (std::int32_t& row : in.at[8]) row = static_cast<std::int32_t>(random() % 32);
    const Columns out = apply("gathers", in);
    const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof in>>(in);
    for (int i = 0; i < lanes; ++i) {
      const int row = in.at[8][i];
      for (int c = 0; c < 4; ++c) ASSERT_EQ(out.at[c][i], in.at[row / 4][row % 4 * 4 + c]);
      ASSERT_EQ(out.at[4][i], in.at[0][row % 16]);
      ASSERT_EQ(out.at[5][i], bytes[i + 1]);
    }
  }
}

TEST_P(Lanes, MayAddToTheSameRow) {
  for (const unsigned rows : {1, 3, 36}) {
    Columns in{};
    std::array<float, sizeof in / sizeof(float)> table{};
    table.fill(1);
    const auto before = std::bit_cast<Columns>(table);
    for (int i = 0; i < lanes; ++i) {
      in.at[3][i] = static_cast<std::int32_t>(random() % rows);
      for (int c = 0; c < 4; ++c) {
        const Word value = between(-9, 9);
        in.at[c == 3 ? 4 : c][i] = value.i;
        table[4 * in.at[3][i] + c] += value.f();
      }
    }
    EXPECT_EQ(std::bit_cast<decltype(table)>(apply("add_to_rows", in, before)), table);
  }
}

TEST_P(Lanes, StoreTheRowsOfTheirMaskWithEveryBit) {
  for (const unsigned bits : masks()) {
    Columns in{};
    std::array<std::int32_t, sizeof in / sizeof(float)> table{};
    table.fill(7);
    const auto before = std::bit_cast<Columns>(table);
    const int first = static_cast<int>(random() % 36);
    for (int i = 0; i < lanes; ++i) {
      const bool stores = (bits >> i & 1) != 0;
      in.at[5][i] = stores ? 1 : 0;
      // An idle lane may name any row.
      in.at[4][i] = stores ? (first + 5 * i) % 36 : static_cast<std::int32_t>(random());
      for (int c = 0; c < 4; ++c) {
        in.at[c][i] = static_cast<std::int32_t>(random() % 2 == 0 ? random() : 0x7f800001 + random() % 99);
        if (stores) table[4 * in.at[4][i] + c] = in.at[c][i];
      }
    }
    ASSERT_EQ(std::bit_cast<decltype(table)>(apply("store_rows", in, before)), table) << bits;
  }
}

TEST_P(Lanes, ThreadsLoseNothingOfASharedSumOrMaximum) {
  constexpr int each = 1 << 17;
  // A card is handed a copy of the call.
  const int threads = target().device == "cuda" ? 1 : 4, tickets = each * threads;
  Call call{.name = "shared"};
  call.in.at[0][0] = each;
  {
    std::vector<std::jthread> running(threads);
    for (std::jthread& thread : running) thread = std::jthread(performer(), &call);
  }
  const auto sum = std::bit_cast<std::uint64_t>(std::array{call.out.at[1][0], call.out.at[1][1]});
  EXPECT_EQ(call.out.at[0][0], tickets);
  EXPECT_EQ(sum, static_cast<std::uint64_t>(tickets) * (tickets - 1) / 2 << 20);
  EXPECT_EQ(call.out.at[2][0], tickets - 1) << "which is not the last to be offered";
}

TEST_P(Lanes, APackedNormalKeepsItsDirection) {
  Rows rows = random_floats(3, 5, 2000);
  for (const double x : {-1.0, -0.0, 0.0, 1e-6, 1.0}) {
    for (const Row& r : pairs({-1.0, -0.0, 0.0, 1.0}, {-1.0, -1e-6, 1.0})) rows.push_back({x, r[0], r[1]});
  }
  rows.insert(rows.end(), {{1.0, 0.0, 0.0}, {0.0, -1.0, -0.0}});
  expect(
      "packed normal", rows, [](const Row& r) { return row_of({normalize(vector_at(r, 0))}); }, 1e-4);
}

TEST_P(Lanes, APackerKeepsOrderAndLeavesNoGaps) {
  for (int round = 0; round < 400; ++round) {
    const int skip = round % 35, first_read = (skip + lanes - 1) / lanes * lanes;
    Call call{.packing = {.size = skip}};
    auto& [items, negated, keep, size] = call.packing;
    std::vector<std::int32_t> wanted;
    for (int i = 0; i < packed_capacity; ++i) {
      items[i] = i + 1;
      keep[i] = between(0, 1) < round % 11 / 10.0 ? 1 : 0;
      if (i < skip || (i >= first_read && keep[i] == 1)) wanted.push_back(items[i]);
    }
    perform("pack", call);
    ASSERT_EQ(std::vector(items, items + size), wanted);
    for (std::size_t i = 0; i < wanted.size(); ++i) ASSERT_EQ(negated[i], -wanted[i]);
  }
}

TEST_P(Lanes, AnglesAreAsExactAsTheyClaim) {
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

TEST_P(Lanes, PowersAreAsExactAsTheyClaim) {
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

TEST_P(Lanes, NaturalPowersLoseOnlyTheRoundingOfTheirExponent) {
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

TEST_P(Lanes, Vectors) {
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
  check("vector products", [](Double3 a, Double3 b, double s) {
    return row_of({a * b, a * s, cross(a, b)});
  });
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

TEST_P(Lanes, Cells) {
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
  check("cell order", [](int a, int b, int c, int n) {
    return std::array{std::min(std::max(a, b), c), n < 0 ? a : b, 0};
  });
}

TEST_P(Lanes, ABasisIsOrthonormalAndRightHanded) {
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

TEST_P(Lanes, EachAlignedRunOfSamplesHasOnePointInEveryElementaryInterval) {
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

TEST_P(Lanes, AxesDimensionsSeedsAndPixelsAreIndependent) {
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

TEST_P(Lanes, TheDimensionsOfOnePixelFillTheirProduct) {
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
}  // namespace testing
}  // namespace voxlume
