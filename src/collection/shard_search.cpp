// The shards' shortlists become one small table, which is ranked by the code that ranks an index.
#include <algorithm>
#include <unordered_map>

#include "base/natural_order.h"
#include "base/parallel.h"
#include "collection/examples.h"
#include "collection/search_scope.h"
#include "collection/shortlist.h"
#include "motifind/shards.h"

namespace motifind {
namespace {

/// A row of the table: one picture, with its entries in all the shards.
struct PooledRow {
  const Candidate* candidate;
  std::vector<ShardMatch> entries;
};

const std::string& name_of(const ShardMatch& one) { return one.match.entry.name; }

std::vector<PooledRow> pool(std::span<const Shortlist> shortlists, std::size_t query) {
  std::vector<PooledRow> rows;
  std::unordered_map<std::string_view, std::size_t> row_of_content;
  for (std::size_t shard = 0; shard < shortlists.size(); ++shard) {
    for (const Candidate& candidate : shortlists[shard].at(query)) {
      std::size_t row = rows.size();
      if (!candidate.content.empty()) {
        row = row_of_content.try_emplace(candidate.content, row).first->second;
      }
      if (row == rows.size()) rows.push_back({&candidate});
      for (const Entry& entry : candidate.entries) rows[row].entries.push_back({shard, {entry}});
    }
  }
  for (PooledRow& row : rows) {
    if (row.entries.size() == 1) continue;
    std::ranges::stable_sort(row.entries, natural_less, name_of);
    const auto repeats = std::ranges::unique(row.entries, {}, [](const ShardMatch& one) {
      return std::tie(one.match.entry.name, one.match.entry.is_file);
    });
    row.entries.erase(repeats.begin(), repeats.end());
  }
  return rows;
}

/// Equally many windows for each row. One that has fewer repeats its own vector, which is never
/// nearer than itself.
std::string pooled_windows(std::span<const PooledRow> rows) {
  std::size_t bytes_each = 0;
  for (const PooledRow& row : rows)
    bytes_each = std::max(bytes_each, row.candidate->windows.size());
  std::string windows;
  for (const PooledRow& row : rows) {
    const std::size_t end = windows.size() + bytes_each;
    windows += row.candidate->windows;
    while (windows.size() < end) windows += row.candidate->vector;
  }
  return windows;
}

}  // namespace

struct ShardSearch::State {
  Descriptor descriptor;
  RankingOptions ranking;
  ShardRequest request;
  /// For each of the caller's queries, its place in the request.
  std::vector<Outcome<std::size_t>> places;

  std::vector<ShardMatch> rank(std::span<const PooledRow> rows, Probe probe) const;
};

std::vector<ShardMatch> ShardSearch::State::rank(std::span<const PooledRow> rows,
                                                 Probe probe) const {
  std::string vectors;
  for (const PooledRow& row : rows) vectors += row.candidate->vector;
  const DescriptorInfo& info = descriptor.info();
  VectorTable table{vectors.data(), rows.size(), info.length, encoding_of(info.kind)};
  if (request.ignore_colour) table.compared = info.colourless_length;
  const std::string windows = pooled_windows(rows);
  probe.windows = table;
  probe.windows.data = windows.data();
  probe.windows.rows = windows.size() / table.row_bytes();

  RankingOptions options = ranking;
  options.threads = 1;
  options.precedes = [&](RowId a, RowId b) {
    return natural_less(name_of(rows[a].entries.front()), name_of(rows[b].entries.front()));
  };
  std::vector<ShardMatch> matches;
  for (const Neighbour& best : rank_rows(table, RowSet(rows.size(), true), probe, options)) {
    const auto window = meet(probe.like[0], table, probe, best.row).window;
    for (const ShardMatch& entry : rows[best.row].entries) {
      if (matches.size() == ranking.count) return matches;
      Match& match = matches.emplace_back(entry).match;
      match.distance = best.distance;
      if (!window) continue;
      match.box = descriptor.windows(match.entry.width, match.entry.height)
                      .at(rows[best.row].candidate->window_numbers.at(*window));
    }
  }
  return matches;
}

ShardSearch::ShardSearch(const Descriptor& descriptor, std::span<const Query> queries,
                         const SearchOptions& options)
    : state_(new State{descriptor, ranking_for(descriptor, options)}) {
  const auto described = [&](const Query& query, const std::optional<Box>& region) {
    if (std::holds_alternative<EntryKey>(query)) {
      throw Error(ErrorCode::invalid_argument, "an entry's key means nothing to the other shards");
    }
    return example_of(descriptor, query, options.any_orientation, region);
  };
  ShardRequest& request = state_->request;
  request.descriptor = fingerprint(descriptor);
  request.distance = descriptor.choose_distance(options.distance);
  request.ignore_colour = options.ignore_colour;
  if (options.under) request.under = std::filesystem::absolute(*options.under);
  for (const Query& query : options.like) request.like.push_back(described(query, {}));
  for (const Query& query : options.unlike) request.unlike.push_back(described(query, {}));

  std::vector<Example> examples(queries.size());
  state_->places.resize(queries.size());
  parallel_for(queries.size(), options.threads, [&](std::size_t i, unsigned) {
    try {
      examples[i] = described(queries[i], options.region);
    } catch (const Error& error) {
      state_->places[i] = error;
    }
  });
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (std::holds_alternative<Error>(state_->places[i])) continue;
    state_->places[i] = request.queries.size();
    request.queries.push_back(std::move(examples[i]));
  }
  if (!request.queries.empty()) request.rows = rows_needed(request.probe_for(0), state_->ranking);
}

ShardSearch::~ShardSearch() = default;

std::string ShardSearch::request() const { return to_bytes(state_->request); }

std::vector<Outcome<std::vector<ShardMatch>>> ShardSearch::combine(
    std::span<const std::string_view> shortlists) const {
  const ShardRequest& request = state_->request;
  std::vector<Shortlist> lists(shortlists.size());
  std::ranges::transform(shortlists, lists.begin(), shortlist_from);
  std::vector<Outcome<std::vector<ShardMatch>>> outcomes(state_->places.size());
  parallel_for(outcomes.size(), state_->ranking.threads, [&](std::size_t i, unsigned) {
    const auto* place = std::get_if<std::size_t>(&state_->places[i]);
    if (place == nullptr) {
      outcomes[i] = std::get<Error>(state_->places[i]);
    } else if (const auto rows = pool(lists, *place); !rows.empty()) {
      outcomes[i] = state_->rank(rows, request.probe_for(*place));
    } else {
      throw request.under.empty() ? Error(ErrorCode::bad_index, "no shard has a picture")
                                  : nothing_under(request.under);
    }
  });
  return outcomes;
}

}  // namespace motifind
