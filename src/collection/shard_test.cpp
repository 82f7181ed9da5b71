// Shards give what one index gives.
#include <fmt/core.h>

#include "base/file.h"
#include "motifind/collection.h"
#include "motifind/shards.h"
#include "support/support.h"

namespace motifind {
namespace {

namespace fs = std::filesystem;

std::string line_of(const Match& match) {
  const Box box = match.box.value_or(Box());
  return fmt::format("{} {} {},{},{}", match.entry.name, match.distance, box.x, box.y, box.width);
}

class ShardSearch : public testing::Test {
 protected:
  /// Returns how often the shards were asked.
  int expect_equal_rankings(std::span<const Query> queries, const SearchOptions& options) {
    int rounds = 0;
    const auto ask = [&](std::string_view request) {
      ++rounds;
      std::vector<std::string> lists;
      lists.reserve(shards_.size());
      for (const Collection& shard : shards_) lists.push_back(shard.shortlist(request));
      return lists;
    };
    const auto outcomes =
        search_shards({whole_.descriptor(), shards_.size(), ask}, queries, options);
    for (std::size_t i = 0; i < queries.size(); ++i) {
      std::vector<std::string> found, expected;
      for (const ShardMatch& one : std::get<0>(outcomes.at(i))) found.push_back(line_of(one.match));
      for (const Match& one : whole_.search(queries[i], options)) expected.push_back(line_of(one));
      EXPECT_EQ(found, expected);
    }
    return rounds;
  }

  int expect_equal_rankings(const Query& query, const SearchOptions& options) {
    return expect_equal_rankings({&query, 1}, options);
  }

  /// To one shard and to the whole. Each value is `centre`'s, plus noise.
  void add(std::size_t shard, int count, unsigned seed, const Values& centre = Values(kLength)) {
    const Image noise = test::noise_image(kLength, count, 1, seed, 0, 60);
    std::vector<float> values;
    for (const std::uint8_t level : noise.samples()) {
      values.push_back(static_cast<float>(level - 30 + centre[values.size() % kLength]));
    }
    std::vector<std::string> ids(count);
    for (int i = 0; i < count; ++i) ids[i] = fmt::format("{}-{}-{}", seed, i, i % 2 ^ shard);
    for (Collection* index : {&whole_, &shards_[shard]}) {
      index->add_vectors(ids, {values.data(), ids.size(), kLength});
    }
  }

  static constexpr std::size_t kLength = 256;

  test::TemporaryFolder folder_;
  Collection whole_{folder_ / "whole"};
  std::array<Collection, 3> shards_{Collection(folder_ / "0"), Collection(folder_ / "1"),
                                    Collection(folder_ / "2")};
};

TEST_F(ShardSearch, ShareOutTheFilesAndAgreeOnCopiesAndBoxes) {
  const fs::path pictures = folder_ / "pictures";
  fs::create_directory(pictures);
  for (int i = 0; i < 9; ++i) {
    const Image image = resize(test::noise_image(5, 4, 3, i % 3), 80, 64);
    write_file(pictures / fmt::format("{}.png", i), encode_png(image));
  }
  IndexOptions options{.descriptor = {.regions = true}};
  whole_.index({&pictures, 1}, options);
  std::size_t added = 0;
  for (std::size_t number = 0; number < shards_.size(); ++number) {
    options.shard = {number, shards_.size()};
    added += shards_[number].index({&pictures, 1}, options).added;
  }
  EXPECT_EQ(added, 9);
  const Query query = pictures / "4.png";
  expect_equal_rankings(query, {.count = 2});
  expect_equal_rankings(query, {.unlike = {pictures / "0.png"}, .region = Box{0, 0, 40, 32}});
}

TEST_F(ShardSearch, AgreeWhenEachHoldsMoreThanIsReranked) {
  // The first two shards hold the same vectors, so every one of those ties.
  for (std::size_t shard = 0; shard < shards_.size(); ++shard) add(shard, 430, shard / 2);
  const Values query(kLength, 9);
  EXPECT_EQ(expect_equal_rankings(query, {.count = 25}), 1);
  EXPECT_EQ(expect_equal_rankings(query, {.count = 5, .rerank = false}), 1);
  EXPECT_EQ(expect_equal_rankings(query, {.count = 500, .ignore_colour = true}), 1);
}

TEST_F(ShardSearch, AskAgainWhereOneHoldsMostOfTheBest) {
  const Values crowded(kLength, 9), spread(kLength, -9);
  for (Collection& shard : shards_) shard.add_vectors({}, {});
  add(1, 300, 9, crowded);
  EXPECT_EQ(expect_equal_rankings(crowded, {.count = 400}), 2);
  for (std::size_t shard = 0; shard < shards_.size(); ++shard) add(shard, 300, shard);
  EXPECT_EQ(expect_equal_rankings(spread, {.count = 400}), 1);
  EXPECT_EQ(expect_equal_rankings(std::vector<Query>{spread, crowded, spread}, {.count = 400}), 2);
  EXPECT_EQ(expect_equal_rankings(crowded, {.count = 100, .rerank = false}), 2);
}

TEST_F(ShardSearch, RefuseAnotherDescriptorGarbledBytesAndMissingAnswers) {
  shards_[0].add_vectors({}, {}, {.name = "lemp"});
  std::string request;
  const auto keep = [&](std::string_view bytes) {
    request = bytes;
    return std::vector<std::string>();
  };
  const Query query = Values(kLength, 9);
  EXPECT_TRUE(test::fails_with(ErrorCode::invalid_argument, "0 of 2",
                               [&] { search_shards({Descriptor(), 2, keep}, {&query, 1}); }));
  const auto ask = [&] { shards_[0].shortlist(request); };
  EXPECT_TRUE(test::fails_with(ErrorCode::bad_index, "descriptor", ask));
  while (!request.empty()) {
    request.pop_back();
    EXPECT_TRUE(test::fails_with(ErrorCode::bad_input, "damaged", ask));
  }
}

}  // namespace
}  // namespace motifind
