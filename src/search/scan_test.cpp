#include "search/scan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "search/distances.h"
#include "search/screen.h"
#include "search/sketch.h"
#include "support/support.h"

namespace motifind {
namespace {

// A build for one target may get Highway's one-lane fallback, whose floors from sketches are all 0.
#ifdef HWY_COMPILE_ONLY_STATIC
constexpr bool kReadsSketches = false;
#else
constexpr bool kReadsSketches = true;
#endif

/// Rows in clusters of every tightness, with copies and the extremes that a sketch must survive.
class Rows {
 public:
  Rows(ValueKind kind, std::size_t length, std::size_t count, unsigned seed)
      : kind_(kind), length_(length), random_(seed) {
    for (std::size_t row = 0; row < count; ++row) {
      const std::string vector = next();
      vectors_ += vector;
      sketches_ += sketch_of(vector, kind);
    }
  }

  VectorTable table(std::size_t compared) const {
    const Encoding encoding = encoding_of(kind_);
    const std::size_t rows = vectors_.size() / length_ / value_bytes(encoding);
    return {vectors_.data(), rows, length_, encoding, compared, sketches_.data()};
  }

  std::string next() {
    std::mt19937 cluster(random_() % 12);
    const double spread = std::array{0.0, 0.02, 0.2, 1.0}[random_() % 4];
    const unsigned oddity = random_() % 40;
    const double scale = std::exp(cluster() % 18);
    Values values(length_);
    for (std::size_t i = 0; i < length_; ++i) {
      double value = uniform(cluster) + spread * uniform(random_);
      if (oddity == 0) value = 0;
      if (oddity == 1) value = i == 0 ? 1 : 0;
      if (oddity == 2) value = 1;
      if (oddity == 3 && i < length_ / 2) value = 0;
      if (oddity == 5 && i >= length_ / 2) value = 0;
      if (oddity == 4) value = random_() % 2 == 0 ? -2 : 2;
      values[i] = kind_ == ValueKind::bytes ? value : std::floor(scale * std::exp(3 * value) / 20);
    }
    return encode_row(values, encoding_of(kind_));
  }

 private:
  static double uniform(std::mt19937& random) { return static_cast<double>(random()) / 0x1p31 - 1; }

  ValueKind kind_;
  std::size_t length_;
  std::mt19937 random_;
  std::string vectors_;
  std::string sketches_;
};

struct Case {
  ValueKind kind;
  std::size_t length;
  std::size_t compared;
  Distance distance;
  std::size_t queries;
};

constexpr std::array kCases = {
    Case{ValueKind::bytes, 256, 256, Distance::cosine, 2},
    Case{ValueKind::bytes, 256, 128, Distance::cosine, 2},
    Case{ValueKind::bytes, 256, 256, Distance::cosine, 21},
    Case{ValueKind::bytes, 256, 128, Distance::cosine, 14},
    Case{ValueKind::counts, 472, 472, Distance::d1sq, 3},
    Case{ValueKind::counts, 472, 100, Distance::d1sq, 3},
    Case{ValueKind::counts, 10, 10, Distance::d1, 3},
    Case{ValueKind::counts, 59, 59, Distance::canberra, 3},
};

TEST(Screen, NoFloorExceedsItsDistance) {
  for (const Case& one : kCases) {
    Rows rows(one.kind, one.length, 3 * kBlockRows, one.length);
    const VectorTable table = rows.table(one.compared);
    for (int round = 0; round < 8; ++round) {
      std::vector<std::string> queries(one.queries);
      std::ranges::generate(queries, [&] { return rows.next(); });
      test::for_each_simd_target([&] {
        const Screen screen = screen_for(
            table, one.distance, std::vector<std::string_view>(queries.begin(), queries.end()));
        std::vector<float> floors(queries.size() * kBlockRows), exact(floors.size());
        const std::size_t first = round % 2 * kBlockRows;
        screen(first, floors.data());
        for (std::size_t q = 0; q < queries.size(); ++q) {
          compute_distances(one.distance, queries[q], table, first,
                            std::span(exact).subspan(q * kBlockRows, kBlockRows));
        }
        EXPECT_TRUE(std::ranges::equal(floors, exact, std::less_equal())) << one.compared;
      });
    }
  }
}

TEST(Screen, BoundsEveryPairOfSmallCountsAndOfAnyRatio) {
  Values counts(3 * kBlockRows);
  for (std::size_t i = 0; i < counts.size(); ++i)
    counts[i] = i < 40 ? i : 40 * std::pow(1.13, i - 39);
  const std::string column = encode_row(counts, Encoding::float32);
  std::string sketches;
  for (const double count : counts) {
    sketches += sketch_of(encode_row(Values{count}, Encoding::float32), ValueKind::counts);
  }
  const VectorTable table{column.data(), counts.size(), 1, Encoding::float32, 1, sketches.data()};
  for (int count = 0; count < 10'000'000; count += count / 300 + 1) {
    const std::string query = encode_row(Values{1.0 * count}, Encoding::float32);
    const Screen screen = screen_for(table, Distance::d1, std::array{std::string_view(query)});
    std::array<float, 2 * kBlockRows> floors, exact;
    screen(0, floors.data());
    screen(kBlockRows, floors.data() + kBlockRows);
    compute_distances(Distance::d1, query, table, 0, exact);
    ASSERT_TRUE(std::ranges::equal(floors, exact, std::less_equal())) << count;
  }
}

/// A query in the plane of a row and its sketch's error meets the bound with the least to spare.
TEST(Screen, BoundsQueriesAtEveryAngleToARow) {
  if (!kReadsSketches) GTEST_SKIP();
  Rows rows(ValueKind::bytes, 256, 2 * kBlockRows, 1);
  const VectorTable table = rows.table(256);
  constexpr std::array kLevels = {-63, -48, -38, -29, -22, -15, -9, -3,
                                  3,   9,   15,  22,  29,  38,  48, 63};
  float least_spare = 1;
  for (std::size_t row = 0; row < kBlockRows; ++row) {
    const Values exact = decode_row(table.row(row), Encoding::int8);
    const std::string sketch = sketch_of(table.row(row), ValueKind::bytes);
    Values sketched(256);
    for (unsigned i = 0; i < 256 * 256; ++i) {
      const int level = kLevels[sketch[i % 128] >> (i & 128) / 32 & 15];
      sketched[i / 256] += std::popcount(i / 256 & i) % 2 == 0 ? level : -level;
    }
    const double stretch = std::inner_product(exact.begin(), exact.end(), exact.begin(), 0.0) /
                           std::inner_product(exact.begin(), exact.end(), sketched.begin(), 1e-9);
    for (const double part : {-1.0, -0.1, 0.0, 0.03, 0.1, 0.3, 1.0, 3.0}) {
      Values query(256);
      for (int i = 0; i < 256; ++i) query[i] = (1 + part) * exact[i] - stretch * sketched[i];
      const std::string encoded = encode_row(query, Encoding::int8);
      std::array<float, kBlockRows> floors;
      screen_for(table, Distance::cosine, std::array{std::string_view(encoded)})(0, floors.data());
      float distance = 0;
      compute_distances(Distance::cosine, encoded, table, row, {&distance, 1});
      ASSERT_LE(floors[row], distance) << row << " " << part;
      if (part == 0 && floors[row] > 0) least_spare = std::min(least_spare, distance - floors[row]);
    }
  }
  EXPECT_LT(least_spare, 0.02);
}

/// Indexes store sketches, so a change here is a change of their format.
TEST(Sketch, WorkedOutOnPaper) {
  // 32 ln 0.5 = -22.2, 32 ln 1.5 = 13.0, and 32 ln 10000.5 = 294.7.
  EXPECT_EQ(sketch_of(encode_row(Values{0, 1, 10'000}, Encoding::float32), ValueKind::counts),
            (std::string{char(256 - 22), 13, 295 - 256}));
  EXPECT_EQ(sketch_bytes(ValueKind::counts, 472), 320);

  // Values 0 and 129 turn into (0.6 +- 0.8) / 16, minus where i has just one of bits 0 and 7. In
  // steps from the middle those are 32.3 and -4.6, and become levels 12 and 7, at 29 and -3. Those
  // need a stretch of 1.121, which leaves an error of 0.0388.
  Values values(256);
  values[0] = 3;
  values[129] = 4;
  std::string expected;
  for (int i = 0; i < 64; ++i) expected += {12 | 7 << 4, char(7 | 12 << 4)};
  expected += {40, char(252), char(153)};
  EXPECT_EQ(sketch_of(encode_row(values, Encoding::int8), ValueKind::bytes), expected);
}

/// Every allowed row, scored alone and sorted.
std::vector<Neighbour> full_scan(const VectorTable& table, const RowSet& allowed,
                                 const Probe& probe, std::size_t count) {
  std::vector<Neighbour> sorted;
  for (RowId row = 0; row < table.rows; ++row) {
    if (!allowed.contains(row)) continue;
    score_rows(table, probe, row, {&sorted.emplace_back(Neighbour{row}).distance, 1});
  }
  std::ranges::stable_sort(sorted, {}, &Neighbour::distance);
  const float bound = sorted[std::min(count, sorted.size()) - 1].distance;
  std::erase_if(sorted, [&](const Neighbour& n) { return n.distance > bound; });
  return sorted;
}

TEST(Scan, PrunedEqualsFullWithAnyFilterFeedbackCountAndThreads) {
  std::mt19937 random(1);
  for (const Case& one : kCases) {
    Rows rows(one.kind, one.length, 3000 + random() % 64, random());
    const VectorTable table = rows.table(one.compared);
    for (const std::size_t count : {1, 10, 400, 5000}) {
      RowSet allowed(table.rows, count < 10);
      for (RowId row = 0; row < table.rows; ++row) {
        if (random() % 8 < row / 300) allowed.insert(row);
      }
      std::vector<Probe> probes(one.queries, {one.distance});
      for (Probe& probe : probes) probe.like = {{rows.next()}};
      probes[0].like[0].push_back(rows.next());
      probes[1].like.push_back({rows.next()});
      if (probes.size() > 2) probes[2].like.push_back({rows.next(), rows.next()});
      Rankings expected;
      for (const Probe& probe : probes) expected.push_back(full_scan(table, allowed, probe, count));
      for (const unsigned threads : {1, 3}) {
        EXPECT_EQ(nearest_rows(table, allowed, probes, count, threads), expected)
            << one.compared << " values, the best " << count;
      }
      // Alone, a probe has few enough vectors for the sketches of `fusion`.
      for (const int i : {0, 1})
        EXPECT_EQ(nearest_rows(table, allowed, probes[i], count), expected[i]);
    }
  }
}

TEST(Scan, ManyProbesTakeSeveralPasses) {
  Rows rows(ValueKind::counts, 472, 300, 1);
  const VectorTable table = rows.table(472);
  const RowSet all(table.rows, true);
  std::vector<Probe> probes(150, {Distance::d1sq});
  for (Probe& probe : probes) probe.like = {{rows.next()}};
  Rankings expected;
  for (const Probe& probe : probes) expected.push_back(full_scan(table, all, probe, 2));
  for (const unsigned threads : {1, 2, 5}) {
    EXPECT_EQ(nearest_rows(table, all, probes, 2, threads), expected) << threads;
  }
}

TEST(Scan, ManyProbesLeaveMoreRowsToTheEndThanAreKept) {
  Rows rows(ValueKind::counts, 10, 6000, 1);
  VectorTable table = rows.table(10);
  const RowSet all(table.rows, true);
  std::vector<Probe> probes(2000, {Distance::d1sq});
  for (Probe& probe : probes) probe.like = {{rows.next()}};
  const Rankings pruned = nearest_rows(table, all, probes, 40, 1);
  table.sketches = nullptr;
  EXPECT_TRUE(pruned == nearest_rows(table, all, probes, 40, 1));
}

/// With every row made a copy of the query behind its sketch's back, only pruning can leave any
/// out.
TEST(Scan, RulesOutMostRowsByTheirSketches) {
  if (!kReadsSketches) GTEST_SKIP();
  for (const Case& one : {kCases[0], kCases[1], kCases[4]}) {
    Rows rows(one.kind, one.length, 2000, 1);
    VectorTable table = rows.table(one.compared);
    const std::string query(table.row(0));
    std::string copies;
    for (std::size_t row = 0; row < table.rows; ++row) copies += query;
    table.data = copies.data();
    const auto found =
        nearest_rows(table, RowSet(table.rows, true), {one.distance, {{query}}}, 1, 1);
    EXPECT_LT(found.size(), table.rows / 3) << one.compared;
  }
}

}  // namespace
}  // namespace motifind
