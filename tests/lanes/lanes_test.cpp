#include <thread>

#include "fixture.hpp"

namespace voxlume::testing {
namespace {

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
    expect("shifts", pairs(odd_ints(), {n}),
           [&](const Row& r) -> Row { return {r[0].u() << n, r[0].i >> n, r[0].u() >> n}; });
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
  expect("packed normal", rows, [](const Row& r) { return row_of({normalize(vector_at(r, 0))}); }, 1e-4);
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

}  // namespace
}  // namespace voxlume::testing
