// The shards' candidates for one query become a small table, which is ranked as an index is.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "collection/shortlist.h"
#include "motifind/shards.h"
#include "search/ranking.h"

namespace motifind {

/// The matches of one query of `request`, or none if a shard may have held back a row that matters.
std::optional<std::vector<ShardMatch>> rank_pooled(const Descriptor& descriptor,
                                                   const ShardRequest& request, std::size_t query,
                                                   std::span<const Shortlist> shortlists,
                                                   RankingOptions options);

}  // namespace motifind
