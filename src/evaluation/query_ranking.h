// Where the members of a query's class come in its ranking, found without sorting the rest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/vector_table.h"
#include "search/scan.h"

namespace motifind {

/// Ranks one query after another, in the same buffers. Ties go to the earlier row.
class QueryRanking {
 public:
  /// `table` and `labels`, one a row, must outlive this.
  QueryRanking(const VectorTable& table, std::span<const std::uint32_t> labels, bool exclude_query,
               bool rerank);

  /// `distances` are from row `query` to every row; `members` are the rows of its class, rising.
  void rank(RowId query, std::span<const float> distances, std::span<const RowId> members);

  /// The first results other than the query: at least kShownResults, or all.
  std::span<const Neighbour> best() const { return best_; }

  /// The places of the hits, from 1, rising.
  std::span<const std::uint32_t> hit_ranks() const { return hit_ranks_; }

  static constexpr std::size_t kShownResults = 10;

 private:
  void select_best(std::span<const float> distances);
  void rerank_best(RowId query, float own_distance);
  void rank_remaining_hits(RowId query, std::span<const RowId> members);

  const VectorTable& table_;
  std::span<const std::uint32_t> labels_;
  bool exclude_query_;
  bool rerank_;
  /// By row; they sort as (distance, row) does.
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint64_t> chosen_;
  std::vector<std::uint64_t> spare_;
  /// Of the last of `best_` in the plain order.
  std::uint64_t last_best_key_ = 0;
  std::vector<std::uint32_t> rows_before_;
  std::vector<std::uint32_t> slots_;
  std::vector<Neighbour> best_;
  std::vector<std::uint32_t> hit_ranks_;
};

}  // namespace motifind
