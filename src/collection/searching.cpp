// From queries to matches, over one snapshot of the index.
#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "base/natural_order.h"
#include "base/parallel.h"
#include "base/text.h"
#include "collection/entries.h"
#include "collection/examples.h"
#include "collection/found_rows.h"
#include "collection/search_scope.h"

namespace motifind {
namespace {

/// For each row that ties with another in one of the rankings, its place among them all by name.
std::unordered_map<RowId, RowId> places_by_name(const SearchScope& scope, const Rankings& rankings,
                                                unsigned threads) {
  std::unordered_map<RowId, RowId> places;
  std::vector<RowId> rows;
  for (const std::vector<Neighbour>& sorted : rankings) {
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      const bool ties = (i > 0 && sorted[i - 1].distance == sorted[i].distance) ||
                        (i + 1 < sorted.size() && sorted[i + 1].distance == sorted[i].distance);
      if (ties && places.try_emplace(sorted[i].row).second) rows.push_back(sorted[i].row);
    }
  }
  const FoundRows found(scope, rows, threads);
  using Named = std::pair<std::string_view, RowId>;
  std::vector<Named> named(rows.size());
  std::ranges::transform(rows, named.begin(),
                         [&](RowId row) { return Named(found[row].entries.front().name, row); });
  std::ranges::sort(named, natural_less, &Named::first);
  for (RowId place = 0; place < named.size(); ++place) places[named[place].second] = place;
  return places;
}

/// What all the queries of one call share.
class Searcher {
 public:
  Searcher(Collection::State& state, const SearchOptions& options)
      : options_(options),
        scope_(state, options.ignore_colour, options.under),
        ranking_(ranking_for(scope_.descriptor, options)) {
    feedback_.distance = scope_.descriptor.choose_distance(options.distance);
    if (scope_.is_empty()) {
      if (options.under && catalogue().has_pictures()) throw nothing_under(*options.under);
      throw Error(ErrorCode::bad_index,
                  fmt::format("the index at {} is empty; add pictures with `motifind index FOLDER`",
                              printable(state.folder.native())));
    }
    feedback_.windows = scope_.windows;
    for (const Query& query : options.like) feedback_.like.push_back(example_for(query, {}));
    for (const Query& query : options.unlike) feedback_.unlike.push_back(example_for(query, {}));
  }

  std::vector<Outcome<std::vector<Match>>> search(std::span<const Query> queries) {
    std::vector<Outcome<std::vector<Match>>> outcomes(queries.size());
    std::vector<Example> examples(queries.size());
    parallel_for(queries.size(), options_.threads, [&](std::size_t query, unsigned) {
      try {
        examples[query] = example_for(queries[query], options_.region);
      } catch (const Error& error) {
        if (error.code() == ErrorCode::bad_index) throw;
        outcomes[query] = error;
      }
    });
    std::vector<std::size_t> asked;
    std::vector<Probe> probes;
    for (std::size_t query = 0; query < queries.size(); ++query) {
      if (std::holds_alternative<Error>(outcomes[query])) continue;
      asked.push_back(query);
      Probe& probe = probes.emplace_back(feedback_);
      probe.like.insert(probe.like.begin(), std::move(examples[query]));
    }
    if (probes.empty()) return outcomes;
    const Rankings rankings = rank(probes);
    const FoundRows found(scope_, rows_in(rankings), options_.threads);
    parallel_for(probes.size(), options_.threads, [&](std::size_t i, unsigned) {
      outcomes[asked[i]] = matches_of(probes[i], rankings[i], found);
    });
    return outcomes;
  }

 private:
  Catalogue& catalogue() const { return scope_.snapshot.catalogue(); }

  Example example_for(const Query& query, const std::optional<Box>& region) {
    const auto described = [&](const Query& picture) {
      return example_of(scope_.descriptor, picture, options_.any_orientation, region);
    };
    const auto* key = std::get_if<EntryKey>(&query);
    if (key == nullptr) return described(query);
    const std::lock_guard lock(catalogue_mutex_);
    const EntryRecord entry = picture_record(catalogue(), *key);
    if (!region && !options_.any_orientation) {
      return {std::string(intact_cell(scope_.snapshot, kVectorColumn, *entry.row))};
    }
    Example example;
    with_entry_source(catalogue(), entry,
                      [&](const PictureSource& source) { example = described(source); });
    return example;
  }

  /// The probes meet the rows together, and ties go by name.
  Rankings rank(std::span<const Probe> probes) {
    Rankings rankings = nearest_rows(scope_.table, scope_.rows(), probes,
                                     rows_needed(probes[0], ranking_), options_.threads);
    const auto places = places_by_name(scope_, rankings, options_.threads);
    RankingOptions by_name = ranking_;
    by_name.precedes = [&](RowId a, RowId b) { return places.at(a) < places.at(b); };
    parallel_for(probes.size(), options_.threads, [&](std::size_t i, unsigned) {
      rankings[i] = rank_nearest(scope_.table, std::move(rankings[i]), probes[i], by_name);
    });
    return rankings;
  }

  std::vector<Match> matches_of(const Probe& probe, std::span<const Neighbour> ranking,
                                const FoundRows& found) const {
    std::vector<Match> matches;
    matches.reserve(ranking.size());
    for (const Neighbour& neighbour : ranking) {
      std::optional<std::size_t> window;
      if (probe.windows.rows != 0)
        window = meet(probe.like[0], scope_.table, probe, neighbour.row).window;
      for (const Entry& entry : found[neighbour.row].entries) {
        if (matches.size() == options_.count) return matches;
        Match& match = matches.emplace_back(Match{entry, neighbour.distance});
        if (window) match.box = scope_.descriptor.windows(entry.width, entry.height).at(*window);
      }
    }
    return matches;
  }

  const SearchOptions& options_;
  SearchScope scope_;
  const RankingOptions ranking_;
  Probe feedback_;
  std::mutex catalogue_mutex_;
};

}  // namespace

std::vector<Match> Collection::search(const Query& query, const SearchOptions& options) const {
  auto outcome = std::move(search_all({&query, 1}, options).front());
  if (const auto* error = std::get_if<Error>(&outcome)) throw Error(*error);
  return std::move(std::get<std::vector<Match>>(outcome));
}

std::vector<Outcome<std::vector<Match>>> Collection::search_all(
    std::span<const Query> queries, const SearchOptions& options) const {
  return Searcher(*state_, options).search(queries);
}

}  // namespace motifind
