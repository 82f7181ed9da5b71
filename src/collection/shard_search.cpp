// Each shard is first asked for its likely share of the best rows, and only where that proves too
// few for all of them.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "collection/entries.h"
#include "collection/examples.h"
#include "collection/shard_pool.h"

namespace motifind {
namespace {

using Outcomes = std::vector<Outcome<std::vector<ShardMatch>>>;

/// Files are dealt out by a hash, so a shard's part of `rows` is binomial. Five deviations above
/// its mean, and a few rows for small means, are exceeded at most about once in ten million times.
std::size_t ample_share(std::size_t rows, std::size_t shards) {
  const double mean = static_cast<double>(rows) / static_cast<double>(shards);
  const double share = mean + 5 * std::sqrt(mean) + 6;
  return share < static_cast<double>(rows) ? static_cast<std::size_t>(share) : rows;
}

class ShardSearch {
 public:
  ShardSearch(const Shards& shards, const SearchOptions& options)
      : shards_(shards), options_(options), ranking_(ranking_for(shards.descriptor, options)) {
    request_.descriptor = fingerprint(shards.descriptor);
    request_.distance = shards.descriptor.choose_distance(options.distance);
    request_.ignore_colour = options.ignore_colour;
    if (options.under) request_.under = absolute_path(*options.under);
    for (const Query& query : options.like) request_.like.push_back(example_for(query, {}));
    for (const Query& query : options.unlike) request_.unlike.push_back(example_for(query, {}));
  }

  Outcomes search(std::span<const Query> queries) {
    Outcomes outcomes(queries.size());
    std::vector<Example> examples(queries.size());
    parallel_for(queries.size(), options_.threads, [&](std::size_t i, unsigned) {
      try {
        examples[i] = example_for(queries[i], options_.region);
      } catch (const Error& error) {
        outcomes[i] = error;
      }
    });
    for (const std::size_t sharers : {shards_.count, std::size_t{1}}) {
      std::vector<std::size_t> open;
      request_.queries.clear();
      for (std::size_t i = 0; i < queries.size(); ++i) {
        const auto* matches = std::get_if<std::vector<ShardMatch>>(&outcomes[i]);
        if (matches == nullptr || !matches->empty()) continue;
        open.push_back(i);
        request_.queries.push_back(examples[i]);
      }
      if (open.empty()) break;
      request_.rows = ample_share(rows_needed(request_.probe_for(0), ranking_), sharers);
      const std::vector<Shortlist> shortlists = ask();
      parallel_for(open.size(), options_.threads, [&](std::size_t i, unsigned) {
        if (auto matches = rank_pooled(shards_.descriptor, request_, i, shortlists, ranking_)) {
          outcomes[open[i]] = std::move(*matches);
        }
      });
    }
    return outcomes;
  }

 private:
  Example example_for(const Query& query, const std::optional<Box>& region) const {
    if (std::holds_alternative<EntryKey>(query)) {
      throw Error(ErrorCode::invalid_argument, "an entry's key means nothing to the other shards");
    }
    return example_of(shards_.descriptor, query, options_.any_orientation, region);
  }

  std::vector<Shortlist> ask() const {
    const std::vector<std::string> answers = shards_.ask(to_bytes(request_));
    if (answers.size() != shards_.count) {
      throw Error(ErrorCode::invalid_argument,
                  fmt::format("{} of {} shards answered", answers.size(), shards_.count));
    }
    std::vector<Shortlist> shortlists(answers.size());
    parallel_for(answers.size(), request_.queries.size() > 1 ? options_.threads : 1,
                 [&](std::size_t i, unsigned) { shortlists[i] = shortlist_from(answers[i]); });
    return shortlists;
  }

  const Shards& shards_;
  const SearchOptions& options_;
  const RankingOptions ranking_;
  ShardRequest request_;
};

}  // namespace

Outcomes search_shards(const Shards& shards, std::span<const Query> queries,
                       const SearchOptions& options) {
  return ShardSearch(shards, options).search(queries);
}

}  // namespace motifind
