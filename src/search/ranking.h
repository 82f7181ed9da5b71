// From a query to the order of the results.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "search/scan.h"

namespace motifind {

struct RankingOptions {
  std::size_t count = 10;
  /// Diffusion works on cosines, so no other distance is re-ranked.
  bool rerank = false;
  /// Orders rows of equal score, which otherwise go by row number. Row numbers depend on how an
  /// index was built, and a ranking must not.
  std::function<bool(RowId, RowId)> precedes;
};

/// How many of the `nearest_rows` decide a ranking.
std::size_t rows_needed(const Probe& probe, const RankingOptions& options);

/// The best `count` of those rows, each with its plain distance to the query. A larger count only
/// extends the list.
std::vector<Neighbour> rank_nearest(const VectorTable& table, std::vector<Neighbour> ranking,
                                    const Probe& probe, const RankingOptions& options);

/// Re-orders the start of a list that is sorted by cosine distance and holds at least the best
/// kDiffusionCandidates, or all that there are.
void rerank(const VectorTable& table, std::span<Neighbour> ranking);

}  // namespace motifind
