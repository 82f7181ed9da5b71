#include "motifind/evaluation.h"

#include <limits>
#include <numeric>
#include <random>

#include "base/file.h"
#include "evaluation/query_ranking.h"
#include "motifind/report.h"
#include "search/distances.h"
#include "search/ranking.h"
#include "support/support.h"

namespace motifind {
namespace {

using enum Measure::Kind;
using test::fails_with;
using testing::ElementsAre;
using testing::HasSubstr;
using Labels = std::vector<std::string>;

Evaluation on_a_line(const std::vector<float>& points, const Labels& labels,
                     const EvaluationOptions& options = {}) {
  return evaluate(std::array{Features{.values = points}}, labels, options);
}

double overall(const Evaluation& evaluation, const Measure& measure) {
  return evaluation.scores[0].overall[evaluation.column(measure)].value;
}

// The others, nearest first:  0: 1 3 7 12   1: 0 3 7 12   3: 1 0 7 12   7: 3 12 1 0   12: 7 3 1 0
const std::vector<float> points = {0, 1, 3, 7, 12};
const Labels labels = {"a", "a", "b", "a", "b"};

TEST(Evaluate, CountsTheQueryAsTheFirstHit) {
  // Hits at 1 2 4, 1 2 4, 1 5, 1 4 5 and 1 3.
  const Evaluation found = on_a_line(points, labels, {.cutoffs = {2, 4}});
  EXPECT_DOUBLE_EQ(overall(found, {precision, 2}), 100.0 * 7 / 10);
  EXPECT_DOUBLE_EQ(overall(found, {recall, 4}), 100 * (1 + 1 + 0.5 + 2.0 / 3 + 1) / 5);
  EXPECT_DOUBLE_EQ(overall(found, {arr}), 100 * (2.0 / 3 + 2.0 / 3 + 0.5 + 1.0 / 3 + 0.5) / 5);
  EXPECT_DOUBLE_EQ(overall(found, {map}), 100 * (2 * 2.75 / 3 + 0.7 + 2.1 / 3 + 5.0 / 6) / 5);
  EXPECT_DOUBLE_EQ(overall(found, {accuracy}), 40);
  EXPECT_DOUBLE_EQ(found.scores[0].per_class[1][found.column({precision, 2})], 50);
  EXPECT_THAT(found.scores[0].confusion,
              ElementsAre(Confusion{0, 0, 2}, Confusion{0, 1, 1}, Confusion{1, 0, 2}));
  EXPECT_THAT(found.scores[0].queries[3].best, ElementsAre(2, 4, 1, 0));
}

TEST(Evaluate, LeavesTheQueryOut) {
  // Hits at 1 3, 1 3, 4, 3 4 and 2.
  const Evaluation found = on_a_line(points, labels, {.cutoffs = {2}, .exclude_query = true});
  EXPECT_DOUBLE_EQ(overall(found, {precision, 2}), 30);
  EXPECT_DOUBLE_EQ(overall(found, {recall, 2}), 40);
  EXPECT_DOUBLE_EQ(overall(found, {map}), 100 * (2 * 5.0 / 6 + 0.25 + 5.0 / 12 + 0.5) / 5);
  EXPECT_DOUBLE_EQ(overall(found, {accuracy}), 40);
}

TEST(Evaluate, PutsTheQueryBeforeItsEqualsAndThoseInOrder) {
  const Evaluation found = on_a_line({5, 5, 5, 5}, {"a", "a", "b", "b"}, {.cutoffs = {1, 2}});
  EXPECT_EQ(overall(found, {precision, 1}), 100);
  EXPECT_EQ(overall(found, {precision, 2}), 75);
}

TEST(Evaluate, KeepsALoneMemberAsADistraction) {
  const Evaluation found = on_a_line({0, 2, 3, 10, 11}, {"a", "a", "lone", "b", "b"},
                                     {.cutoffs = {1}, .exclude_query = true});
  EXPECT_EQ(overall(found, {precision, 1}), 75);
  EXPECT_THAT(found.warnings, ElementsAre(HasSubstr("'lone'")));
  EXPECT_THAT(results_json(found), HasSubstr(R"("lone":{"images":1,"precision":{"1":null})"));
}

TEST(Evaluate, RefusesWhatItCannotScore) {
  const auto refuses = [](std::string_view text, const std::vector<float>& values,
                          const EvaluationOptions& options = {}) {
    return fails_with(ErrorCode::invalid_argument, text,
                      [&] { on_a_line(values, labels, options); });
  };
  EXPECT_TRUE(refuses("cut-off 6", points, {.cutoffs = {6}}));
  EXPECT_TRUE(refuses("cut-off 5", points, {.cutoffs = {5}, .exclude_query = true}));
  EXPECT_TRUE(refuses("not 0", points, {.cutoffs = {0}}));
  EXPECT_TRUE(refuses("5 labels", {1, 2, 3}));
  EXPECT_TRUE(refuses("row 2, column 0", {0, 1, std::numeric_limits<float>::quiet_NaN(), 3, 4}));
  EXPECT_TRUE(refuses("chi2 needs", {0, -1, 2, 3, 4}, {.distances = {Distance::chi2}}));
  EXPECT_TRUE(fails_with(ErrorCode::bad_input, "one class", [] { on_a_line({0, 1}, {"a", "a"}); }));
  EXPECT_TRUE(fails_with(ErrorCode::cancelled, "", [] {
    on_a_line(points, labels, {.progress = [](const Progress&) { return false; }});
  }));
}

/// Small whole numbers, so that many distances tie.
std::vector<float> random_values(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(1 + random() % 5);
  return values;
}

TEST(QueryRanking, EqualsASearchForEverything) {
  for (const std::size_t rows : {2, 11, 12, 450}) {
    const std::vector<float> values = random_values(rows * 4, rows);
    const std::string bytes = encode_row(Values(values.begin(), values.end()), Encoding::int8);
    const VectorTable table{bytes.data(), rows, 4, Encoding::int8};
    std::vector<std::uint32_t> classes(rows, 0);
    std::vector<RowId> members;
    for (RowId row = 0; row < rows; row += 3) classes[members.emplace_back(row)] = 1;
    std::vector<float> distances(rows);
    compute_distances(Distance::cosine, table.row(0), table, 0, distances);

    for (const bool exclude_query : {false, true}) {
      for (const bool rerank : {false, true}) {
        RowSet allowed(rows, true);
        if (exclude_query) allowed.erase(0);
        std::vector<std::uint32_t> expected;
        std::uint32_t place = 0;
        const Probe probe{.like = {{std::string(table.row(0))}}};
        for (const Neighbour& result :
             rank_nearest(table, nearest_rows(table, allowed, probe, rows), probe,
                          {.count = rows, .rerank = rerank})) {
          ++place;
          if (classes[result.row] == 1) expected.push_back(place);
        }
        QueryRanking ranking(table, classes, exclude_query, rerank);
        ranking.rank(0, distances, members);
        EXPECT_THAT(ranking.hit_ranks(), testing::ElementsAreArray(expected)) << rows << " rows";
      }
    }
  }
}

TEST(Evaluate, GivesTheSameOnAnyNumberOfThreads) {
  const std::vector<float> first = random_values(150 * 3, 1);
  const std::vector<float> second = random_values(150 * 7, 2);
  Labels classes;
  for (int row = 0; row < 150; ++row) classes.push_back(std::to_string(row * row % 11));
  const std::array features = {Features{"first", first}, Features{"second", second}};
  const auto run = [&](unsigned threads) {
    return evaluate(features, classes,
                    {.distances = {Distance::l1, Distance::d1}, .threads = threads});
  };
  const Evaluation found = run(1);
  EXPECT_EQ(results_json(found), results_json(run(3)));
  EXPECT_FALSE(found.scores[0].comparison);
  EXPECT_EQ(found.scores[1].comparison->baseline, 0);
  EXPECT_EQ(found.scores[2].comparison->baseline, 0);
  EXPECT_EQ(found.scores[3].comparison->baseline, 1);
  EXPECT_NEAR(found.scores[3].comparison->differences[0].value,
              found.scores[3].overall[0].value - found.scores[1].overall[0].value, 1e-9);
}

TEST(Report, NeedsNoPictures) {
  const test::TemporaryFolder folder;
  write_report(on_a_line(points, labels), folder / "report");
  EXPECT_THAT(read_file(folder / "report/index.html"), HasSubstr("<b>Worst</b>: row "));
  EXPECT_THAT(read_file(folder / "report/arr-by-class.svg"), testing::Not(HasSubstr("nan")));
}

}  // namespace
}  // namespace motifind
