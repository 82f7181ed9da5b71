#include "search/ranking.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "search/diffusion.h"

namespace motifind {
namespace {

/// Keeps the first `needed`.
void break_ties(std::vector<Neighbour>& sorted, std::size_t needed, const RankingOptions& options) {
  const auto last = sorted.begin() + static_cast<std::ptrdiff_t>(std::min(needed, sorted.size()));
  for (auto begin = sorted.begin(); options.precedes && begin < last;) {
    const auto end = std::find_if(
        begin, sorted.end(), [&](const Neighbour& n) { return n.distance != begin->distance; });
    std::ranges::partial_sort(begin, std::min(end, last), end, std::cref(options.precedes),
                              &Neighbour::row);
    begin = end;
  }
  sorted.erase(last, sorted.end());
}

/// Each picture takes part through the vector by which it matched.
void rerank_by_windows(const VectorTable& table, const Probe& probe, std::span<Neighbour> ranking) {
  const auto best = ranking.first(std::min(ranking.size(), kDiffusionCandidates));
  std::string vectors;
  std::vector<RowId> rows;
  for (Neighbour& candidate : best) {
    vectors += meet(probe.like[0], table, probe, candidate.row).vector;
    rows.push_back(std::exchange(candidate.row, rows.size()));
  }
  rerank({vectors.data(), rows.size(), table.length, table.encoding, table.compared}, best);
  for (Neighbour& candidate : best) candidate.row = rows[candidate.row];
}

/// Sorts the candidates by (place + kFirstPlace) x (distance to the nearest liked example /
/// distance to the nearest unliked one)^2. Working on places lets feedback add to what diffusion
/// has found.
void weigh_feedback(const VectorTable& table, const Probe& probe, std::span<Neighbour> ranking) {
  constexpr double kFirstPlace = 10;
  const auto nearest = [&](std::span<const Example> examples, RowId row) {
    float least = std::numeric_limits<float>::infinity();
    for (const Example& example : examples) {
      least = std::min(least, meet(example, table, probe, row).distance);
    }
    return double{least};
  };
  using Keyed = std::pair<std::pair<double, float>, Neighbour>;
  std::vector<Keyed> keyed;
  for (const Neighbour& candidate : ranking.first(std::min(ranking.size(), kDiffusionCandidates))) {
    const float to_query = meet(probe.like[0], table, probe, candidate.row).distance;
    const double liked =
        std::min<double>(to_query, nearest(std::span(probe.like).subspan(1), candidate.row));
    const double unliked = probe.unlike.empty() ? 1 : nearest(probe.unlike, candidate.row);
    const double ratio = unliked == 0 ? std::numeric_limits<double>::infinity() : liked / unliked;
    keyed.emplace_back(std::pair((keyed.size() + kFirstPlace) * ratio * ratio, to_query),
                       candidate);
  }
  std::ranges::stable_sort(keyed, {}, &Keyed::first);
  std::ranges::transform(keyed, ranking.begin(), &Keyed::second);
}

bool has_feedback(const Probe& probe) { return probe.like.size() + probe.unlike.size() > 1; }

bool diffuses(const Probe& probe, const RankingOptions& options) {
  return options.rerank && probe.distance == Distance::cosine;
}

}  // namespace

std::size_t rows_needed(const Probe& probe, const RankingOptions& options) {
  const bool reorders = diffuses(probe, options) || has_feedback(probe);
  return std::max(options.count, reorders ? kDiffusionCandidates : 0);
}

void rerank(const VectorTable& table, std::span<Neighbour> ranking) {
  const auto best = ranking.first(std::min(ranking.size(), kDiffusionCandidates));
  const std::vector<Neighbour> candidates(best.begin(), best.end());
  std::ranges::transform(diffusion_order(table, candidates), best.begin(),
                         [&](std::uint32_t index) { return candidates[index]; });
}

std::vector<Neighbour> rank_nearest(const VectorTable& table, std::vector<Neighbour> ranking,
                                    const Probe& probe, const RankingOptions& options) {
  break_ties(ranking, rows_needed(probe, options), options);
  if (diffuses(probe, options)) {
    probe.windows.rows == 0 ? rerank(table, ranking) : rerank_by_windows(table, probe, ranking);
  }
  if (has_feedback(probe)) weigh_feedback(table, probe, ranking);
  ranking.resize(std::min(ranking.size(), options.count));
  if (probe.like.size() > 1) {
    for (Neighbour& result : ranking)
      result.distance = meet(probe.like[0], table, probe, result.row).distance;
  }
  return ranking;
}

}  // namespace motifind
