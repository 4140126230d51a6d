/// Applies a named operation of `target/operations.cpp` to rows of numbers, on each target.
#pragma once

#include <bit>
#include <cfloat>
#include <random>

#include "operations.hpp"
#include "support/targets.hpp"

namespace voxlume {

#define VOXLUME_DECLARE(isa)         \
  namespace isa {                    \
  void perform(testing::Call* call); \
  }
VOXLUME_ISAS(VOXLUME_DECLARE)
namespace scalar {
void perform(testing::Call* call);
}

namespace testing {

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

inline Double3 vector_at(const Row& row, int first) {
  return {row[first].f(), row[first + 1].f(), row[first + 2].f()};
}
inline Row row_of(std::initializer_list<Double3> vectors) {
  Row row;
  for (const Double3 v : vectors) row.insert(row.end(), {v.x, v.y, v.z});
  return row;
}

inline Row odd_floats() {
  Row values{NAN};
  for (const float v :
       {0.0f, FLT_TRUE_MIN, FLT_MIN, 0.3f, 0.5f, 1.0f, 2.5f, 8388607.5f, 3e9f, FLT_MAX, INFINITY})
    values.insert(values.end(), {v, -v});
  return values;
}
inline Row odd_ints() {
  return {0, 1, -1, 2, 7, 31, 32, 33, -32, 0xffff, 16777217, 0x55555555, -0x12345678, INT32_MAX, INT32_MIN};
}
inline Rows pairs(const Row& firsts, const Row& seconds) {
  Rows rows;
  for (const Word a : firsts) {
    for (const Word b : seconds) rows.push_back({a, b});
  }
  return rows;
}

class Lanes : public OnEachTarget {
 protected:
  static auto performer() {
#define VOXLUME_PERFORMER(isa) isa::perform,
    void (*const on_target[])(Call*) = {perform_on_cuda, VOXLUME_ISAS(VOXLUME_PERFORMER) scalar::perform};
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

}  // namespace testing
}  // namespace voxlume
