#include "search/distances.h"

#include <cmath>
#include <random>

#include "search/distance_matrix.h"
#include "support/support.h"

namespace motifind {
namespace {

double plain_distance(Distance distance, const Values& a, const Values& b) {
  const auto sum = [&](auto term) {
    double total = 0;
    for (std::size_t i = 0; i < a.size(); ++i) total += term(a[i], b[i]);
    return total;
  };
  const auto ratio = [](double top, double bottom) { return bottom == 0 ? 0 : top / bottom; };
  switch (distance) {
    case Distance::d1sq:
      return sum([](double x, double y) { return std::pow((x - y) / (1 + x + y), 2); });
    case Distance::d1:
      return sum([](double x, double y) { return std::abs(x - y) / (1 + x + y); });
    case Distance::l1:
      return sum([](double x, double y) { return std::abs(x - y); });
    case Distance::l2:
      return std::sqrt(sum([](double x, double y) { return (x - y) * (x - y); }));
    case Distance::canberra:
      return sum(
          [&](double x, double y) { return ratio(std::abs(x - y), std::abs(x) + std::abs(y)); });
    case Distance::chi2:
      return sum([&](double x, double y) { return ratio((x - y) * (x - y), x + y); });
    case Distance::cosine:
      return 1 - ratio(sum([](double x, double y) { return x * y; }),
                       std::sqrt(sum([](double x, double) { return x * x; }) *
                                 sum([](double, double y) { return y * y; })));
    case Distance::kld:
      break;  // Its values come in pairs, and it has tests of its own.
  }
  return NAN;
}

float kernel_distance(Distance distance, const Values& a, const Values& b,
                      Encoding encoding = Encoding::float32) {
  const std::string row = encode_row(b, encoding);
  float result = NAN;
  compute_distances(distance, encode_row(a, encoding), {row.data(), 1, b.size(), encoding}, 0,
                    {&result, 1});
  return result;
}

/// A third of the values are 0, so that some denominators are.
Values random_values(std::size_t length, Encoding encoding, std::mt19937& random) {
  Values values(length);
  for (double& value : values) {
    if (random() % 3 == 0) continue;
    value = encoding == Encoding::int8 ? random() % 255 - 127.0 : random() % 5000;
  }
  return values;
}

TEST(Distances, WorkedOutOnPaper) {
  const Values a = {0, 3, 0, 4};
  const Values b = {0, 0, 1, 0};
  EXPECT_FLOAT_EQ(kernel_distance(Distance::d1sq, a, b), 9. / 16 + 1. / 4 + 16. / 25);
  EXPECT_FLOAT_EQ(kernel_distance(Distance::d1, a, b), 3. / 4 + 1. / 2 + 4. / 5);
  EXPECT_FLOAT_EQ(kernel_distance(Distance::l1, a, b), 8);
  EXPECT_FLOAT_EQ(kernel_distance(Distance::l2, a, b), std::sqrt(26));
  EXPECT_FLOAT_EQ(kernel_distance(Distance::canberra, a, b), 3);
  EXPECT_FLOAT_EQ(kernel_distance(Distance::chi2, a, b), 8);
  EXPECT_FLOAT_EQ(kernel_distance(Distance::cosine, a, {0, 0, 0, 7}), 1 - 4. / 5);
  EXPECT_FLOAT_EQ(kernel_distance(Distance::cosine, a, {0, 0, 0, 0}), 1);
}

TEST(Distances, EveryTargetAgreesWithThePlainSumAtAnyLength) {
  std::mt19937 random(1);
  test::for_each_simd_target([&] {
    for (const Encoding encoding : {Encoding::float32, Encoding::int8}) {
      for (const std::size_t length : {2, 7, 16, 17, 33, 48, 59, 256, 1944}) {
        Values a = random_values(length, encoding, random);
        const Values b = random_values(length, encoding, random);
        a[0] = 1;
        for (const Distance distance : all_distances()) {
          if (distance == Distance::kld) continue;
          if (encoding == Encoding::int8 && needs_counts(distance)) continue;
          SCOPED_TRACE(testing::Message() << distance_name(distance) << " of " << length);
          const double expected = plain_distance(distance, a, b);
          EXPECT_NEAR(kernel_distance(distance, a, b, encoding), expected, 1e-5 * (1 + expected));
          EXPECT_EQ(kernel_distance(distance, a, a, encoding), 0);
        }
      }
    }
  });
}

TEST(Distances, AMatrixHoldsTheFloatsOfSinglePairs) {
  std::mt19937 random(2);
  const auto check = [&](Distance distance, Encoding encoding, std::size_t length,
                         std::size_t asked) {
    constexpr std::size_t kRows = 263;
    const std::string rows = encode_row(random_values(kRows * length, encoding, random), encoding);
    const VectorTable table{rows.data(), kRows, length, encoding};
    std::vector<std::string_view> queries(asked);
    for (std::size_t q = 0; q < asked; ++q) queries[q] = table.row(3 * q);
    std::vector<float> matrix(asked * kRows);
    std::vector<float> pairs(matrix.size());
    fill_distance_matrix(distance, queries, table, matrix.data(), kRows);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      compute_distances(distance, queries[i / kRows], table, i % kRows, {&pairs[i], 1});
    }
    EXPECT_EQ(matrix, pairs) << distance_name(distance) << " of " << length;
  };
  test::for_each_simd_target([&] {
    for (const Distance distance : all_distances()) {
      if (distance == Distance::kld) continue;
      for (const auto& [length, asked] : {std::pair(3, 5), {256, 2}, {59, 7}}) {
        check(distance, Encoding::float32, length, asked);
        if (!needs_counts(distance)) check(distance, Encoding::int8, length, asked);
      }
    }
  });
}

TEST(Distances, LookOnlyAtTheComparedValues) {
  for (const Encoding encoding : {Encoding::float32, Encoding::int8}) {
    const std::string rows = encode_row(Values{1, 2, 9, 2, 1, 0}, encoding);
    const VectorTable table{rows.data(), 2, 3, encoding, 2};
    std::array<float, 2> found{};
    compute_distances(Distance::cosine, encode_row(Values{1, 2, -5}, encoding), table, 0, found);
    EXPECT_THAT(found, testing::ElementsAre(0, testing::FloatEq(0.2)));
  }
}

TEST(Distances, NamesRoundTrip) {
  for (const Distance distance : all_distances()) {
    EXPECT_EQ(parse_distance(distance_name(distance)), distance);
  }
  EXPECT_TRUE(test::fails_with(ErrorCode::invalid_argument, "chi2", [] { parse_distance("x"); }));
}

}  // namespace
}  // namespace motifind
