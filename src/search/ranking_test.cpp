#include "search/ranking.h"

#include <algorithm>
#include <random>

#include "support/support.h"

namespace motifind {
namespace {

using testing::ElementsAre;

std::string point(double x, double y) { return encode_row(Values{x, y}, Encoding::float32); }

std::vector<RowId> rows_of(const std::vector<Neighbour>& ranking) {
  std::vector<RowId> rows(ranking.size());
  std::ranges::transform(ranking, rows.begin(), &Neighbour::row);
  return rows;
}

std::vector<Neighbour> rank_rows(const VectorTable& table, const Probe& probe,
                                 const RankingOptions& options) {
  const RowSet all(table.rows, true);
  return rank_nearest(table, nearest_rows(table, all, probe, rows_needed(probe, options)), probe,
                      options);
}

std::string random_bytes(std::size_t count, int values) {
  std::mt19937 random(1);
  std::string bytes(count, '\0');
  for (char& byte : bytes)
    byte = static_cast<char>(static_cast<int>(random() % values) - values / 2);
  return bytes;
}

TEST(Ranking, ALargerCountOnlyExtendsTheList) {
  const std::string bytes = random_bytes(600 * 256, 99);
  const VectorTable table{bytes.data(), 600, 256, Encoding::int8};
  const Probe probe{Distance::cosine, {{std::string(table.row(5))}}};
  const auto whole = rank_rows(table, probe, {.count = 600, .rerank = true});
  for (const int count : {1, 7, 450}) {
    EXPECT_EQ(rank_rows(table, probe, {.count = std::size_t(count), .rerank = true}),
              std::vector(whole.begin(), whole.begin() + count));
  }
}

TEST(Ranking, ManyLikedExamplesDoNotOutvoteTheQueryOnItself) {
  std::string points = point(100, 0);
  for (int i = 0; i < 500; ++i) points += point(0, i * 0.01);
  const Probe probe{Distance::l2, {{point(100, 0)}, {point(0, 0)}, {point(0, 1)}, {point(0, 2)}}};
  EXPECT_THAT(rows_of(rank_rows({points.data(), 501, 2}, probe, {.count = 4})),
              ElementsAre(0, 1, 101, 201));
}

class RankingOfPoints : public testing::Test {
 protected:
  std::vector<Neighbour> rank(const Probe& probe, const RankingOptions& options = {}) const {
    return rank_rows({points.data(), 4, 2}, probe, options);
  }

  std::string points = point(1, 0) + point(-2, 0) + point(0, 3) + point(2, 0);
};

TEST_F(RankingOfPoints, TiesAtTheCutAreBrokenByTheCaller) {
  const Probe probe{Distance::l2, {{point(0, 0)}}};
  EXPECT_THAT(rows_of(rank(probe, {.count = 2})), ElementsAre(0, 1));
  EXPECT_THAT(rows_of(rank(probe, {.count = 2, .precedes = std::greater()})), ElementsAre(0, 3));
}

TEST_F(RankingOfPoints, TheNearestFormOfAnExampleCounts) {
  EXPECT_EQ(rank({Distance::l2, {{point(9, 9), point(0, 3)}}}).at(0), (Neighbour{2, 0}));
}

TEST_F(RankingOfPoints, FeedbackMovesTheOrderButNotTheDistances) {
  const Example origin = {point(0, 0)};
  EXPECT_EQ(rank({Distance::l2, {origin, {point(0, 3.5)}}}).at(0), (Neighbour{2, 3}));
  const auto ranking = rank({Distance::l2, {origin}, {{point(1, 0)}}});
  EXPECT_THAT(rows_of(ranking), ElementsAre(1, 2, 3, 0));
  EXPECT_EQ(ranking.back().distance, 1);
}

}  // namespace
}  // namespace motifind
