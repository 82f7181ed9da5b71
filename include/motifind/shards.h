// Searching several indexes, wherever they lie, with exactly the result of one merged index.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "motifind/search.h"

namespace motifind {

struct Shards {
  Descriptor descriptor;  ///< That of each shard.
  std::size_t count = 0;
  /// Carries a request to each shard's `Collection::shortlist`, and returns their answers in order.
  /// Both are opaque bytes, for one version of motifind. A search calls it once, on its own thread,
  /// or twice where a shard holds far more than its share of a query's best pictures.
  std::function<std::vector<std::string>(std::string_view request)> ask;
};

struct ShardMatch {
  std::size_t shard = 0;  ///< Which of the answers it came from. Its key is of that index.
  Match match;
};

/// An outcome for each query, none of which may be an `EntryKey`. Throws as
/// `Collection::search_all` does if no shard has a picture.
std::vector<Outcome<std::vector<ShardMatch>>> search_shards(const Shards& shards,
                                                            std::span<const Query> queries,
                                                            const SearchOptions& options = {});

}  // namespace motifind
