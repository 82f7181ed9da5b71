#include "evaluation/query_ranking.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>

#include "search/diffusion.h"
#include "search/ranking.h"

namespace motifind {
namespace {

constexpr std::uint64_t kAfterAll = std::numeric_limits<std::uint64_t>::max();
constexpr std::size_t kFewestForRadix = 64;

std::uint64_t key_of(float distance, RowId row) {
  // Adding 0 turns -0 into 0. The mask makes the bits of any float sort as its value does.
  const auto bits = std::bit_cast<std::int32_t>(distance + 0.0F);
  const auto ordered = static_cast<std::uint32_t>(bits ^ (bits >> 31 | INT32_MIN));
  return std::uint64_t{ordered} << 32 | row;
}

/// For keys that already rise by row, so that only the four bytes of the distance are left.
void sort_by_distance(std::vector<std::uint64_t>& keys, std::vector<std::uint64_t>& spare) {
  std::array<std::array<std::uint32_t, 256>, 4> starts{};
  const auto digit = [](std::uint64_t key, int place) { return key >> (32 + 8 * place) & 255; };
  for (const std::uint64_t key : keys) {
    for (int place = 0; place < 4; ++place) ++starts[place][digit(key, place)];
  }
  spare.resize(keys.size());
  for (int place = 0; place < 4; ++place) {
    auto& next = starts[place];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    for (const std::uint64_t key : keys) spare[next[digit(key, place)]++] = key;
    keys.swap(spare);
  }
}

/// counts[i] += the number of `keys` that have exactly i of `sorted` at or below them. All lie
/// below the last. A table by the leading bits leaves most keys one comparison to make.
void count_between(std::span<const std::uint64_t> keys, std::span<const std::uint64_t> sorted,
                   std::span<std::uint32_t> counts, std::vector<std::uint32_t>& below) {
  const std::uint64_t least = sorted.front();
  const int table_bits = std::bit_width(std::min(8 * sorted.size(), keys.size()) | 1);
  const int shift = std::max<int>(std::bit_width(sorted.back() - least) - table_bits, 0);
  const auto slot = [=](std::uint64_t key) { return (std::max(key, least) - least) >> shift; };
  below.assign(slot(sorted.back()) + 2, 0);
  for (const std::uint64_t key : sorted) ++below[slot(key) + 1];
  std::partial_sum(below.begin(), below.end(), below.begin());
  for (const std::uint64_t key : keys) {
    auto place = sorted.begin() + below[slot(key)];
    place += *place <= key ? 1 : 0;
    if (*place <= key) place = std::upper_bound(place, sorted.begin() + below[slot(key) + 1], key);
    ++counts[place - sorted.begin()];
  }
}

}  // namespace

QueryRanking::QueryRanking(const VectorTable& table, std::span<const std::uint32_t> labels,
                           bool exclude_query, bool rerank)
    : table_(table), labels_(labels), exclude_query_(exclude_query), rerank_(rerank) {}

void QueryRanking::rank(RowId query, std::span<const float> distances,
                        std::span<const RowId> members) {
  keys_.resize(distances.size());
  for (std::size_t row = 0; row < distances.size(); ++row) keys_[row] = key_of(distances[row], row);
  keys_[query] = kAfterAll;
  select_best(distances);
  if (rerank_) rerank_best(query, distances[query]);

  hit_ranks_.clear();
  std::uint32_t place = 0;
  if (!exclude_query_) hit_ranks_.push_back(++place);
  for (const Neighbour& result : best_) {
    ++place;
    if (labels_[result.row] == labels_[query]) hit_ranks_.push_back(place);
  }
  rank_remaining_hits(query, members);
}

void QueryRanking::select_best(std::span<const float> distances) {
  const std::size_t count =
      std::min(keys_.size() - 1, rerank_ ? kDiffusionCandidates : kShownResults);
  std::uint64_t bound = kAfterAll;
  const auto trim = [&] {
    std::ranges::nth_element(chosen_, chosen_.begin() + (count - 1));
    chosen_.resize(count);
    bound = chosen_.back();
  };
  chosen_.clear();
  for (const std::uint64_t key : keys_) {
    if (key >= bound) continue;
    chosen_.push_back(key);
    if (chosen_.size() == 3 * count) trim();
  }
  trim();
  last_best_key_ = bound;
  std::ranges::sort(chosen_);
  best_.clear();
  for (const std::uint64_t key : chosen_) {
    const auto row = static_cast<RowId>(key);
    best_.push_back({row, distances[row]});
  }
}

void QueryRanking::rerank_best(RowId query, float own_distance) {
  // A search for an indexed picture has that picture among its candidates.
  if (!exclude_query_) best_.insert(best_.begin(), {query, own_distance});
  rerank(table_, best_);
  std::erase_if(best_, [&](const Neighbour& result) { return result.row == query; });
}

void QueryRanking::rank_remaining_hits(RowId query, std::span<const RowId> members) {
  chosen_.clear();
  for (const RowId member : members) {
    if (member != query && keys_[member] > last_best_key_) chosen_.push_back(keys_[member]);
  }
  const std::size_t hits = chosen_.size();
  if (hits == 0) return;
  if (hits < kFewestForRadix) {
    std::ranges::sort(chosen_);
  } else {
    sort_by_distance(chosen_, spare_);
  }

  // Rows behind the last hit move none.
  const std::uint64_t last_hit = chosen_.back();
  std::size_t kept = 0;
  for (const std::uint64_t key : keys_) {
    keys_[kept] = key;
    kept += key < last_hit ? 1 : 0;
  }
  rows_before_.assign(hits, 0);
  count_between(std::span(keys_).first(kept), chosen_, rows_before_, slots_);

  std::uint32_t place = exclude_query_ ? 1 : 2;
  for (std::size_t hit = 0; hit < hits; ++hit) hit_ranks_.push_back(place += rows_before_[hit]);
}

}  // namespace motifind
