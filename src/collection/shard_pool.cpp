#include "collection/shard_pool.h"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "base/natural_order.h"
#include "collection/search_scope.h"

namespace motifind {
namespace {

/// A row of the table: one picture, with its entries in all the shards.
struct PooledRow {
  const Candidate* candidate;
  std::vector<ShardMatch> entries;
  /// A shard has further rows, of which all that is known is that they are farther than this one.
  bool ends_a_list = false;
};

const std::string& name_of(const ShardMatch& one) { return one.match.entry.name; }

std::vector<PooledRow> pool(std::span<const Shortlist> shortlists, std::size_t query,
                            std::size_t asked) {
  std::vector<PooledRow> rows;
  std::unordered_map<std::string_view, std::size_t> row_of_content;
  for (std::size_t shard = 0; shard < shortlists.size(); ++shard) {
    const std::vector<Candidate>& list = shortlists[shard].at(query);
    for (const Candidate& candidate : list) {
      std::size_t row = rows.size();
      if (!candidate.content.empty()) {
        row = row_of_content.try_emplace(candidate.content, row).first->second;
      }
      if (row == rows.size()) rows.push_back({&candidate});
      for (const Entry& entry : candidate.entries) rows[row].entries.push_back({shard, {entry}});
      rows[row].ends_a_list |= &candidate == &list.back() && list.size() >= asked;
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

/// Whether the pool's `nearest` are the `needed` nearest of all the shards' rows.
bool is_settled(std::span<const PooledRow> rows, std::span<const Neighbour> nearest,
                std::size_t needed) {
  const float cut =
      nearest.size() < needed ? std::numeric_limits<float>::infinity() : nearest.back().distance;
  return std::ranges::none_of(nearest, [&](const Neighbour& one) {
    return rows[one.row].ends_a_list && one.distance < cut;
  });
}

}  // namespace

std::optional<std::vector<ShardMatch>> rank_pooled(const Descriptor& descriptor,
                                                   const ShardRequest& request, std::size_t query,
                                                   std::span<const Shortlist> shortlists,
                                                   RankingOptions options) {
  const std::vector<PooledRow> rows = pool(shortlists, query, request.rows);
  if (rows.empty()) {
    throw request.under.empty() ? Error(ErrorCode::bad_index, "no shard has a picture")
                                : nothing_under(request.under);
  }
  std::string vectors;
  for (const PooledRow& row : rows) vectors += row.candidate->vector;
  const DescriptorInfo& info = descriptor.info();
  VectorTable table{vectors.data(), rows.size(), info.length, encoding_of(info.kind)};
  if (request.ignore_colour) table.compared = info.colourless_length;
  const std::string windows = pooled_windows(rows);
  Probe probe = request.probe_for(query);
  probe.windows = table;
  probe.windows.data = windows.data();
  probe.windows.rows = windows.size() / table.row_bytes();

  const std::size_t needed = rows_needed(probe, options);
  std::vector<Neighbour> nearest = nearest_rows(table, RowSet(rows.size(), true), probe, needed, 1);
  if (request.rows < needed && !is_settled(rows, nearest, needed)) return std::nullopt;

  options.precedes = [&](RowId a, RowId b) {
    return natural_less(name_of(rows[a].entries.front()), name_of(rows[b].entries.front()));
  };
  std::vector<ShardMatch> matches;
  for (const Neighbour& best : rank_nearest(table, std::move(nearest), probe, options)) {
    const auto window = meet(probe.like[0], table, probe, best.row).window;
    for (const ShardMatch& entry : rows[best.row].entries) {
      if (matches.size() == options.count) return matches;
      Match& match = matches.emplace_back(entry).match;
      match.distance = best.distance;
      if (!window) continue;
      match.box = descriptor.windows(match.entry.width, match.entry.height)
                      .at(rows[best.row].candidate->window_numbers.at(*window));
    }
  }
  return matches;
}

}  // namespace motifind
