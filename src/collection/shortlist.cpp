// One shard's part in a search. A row that is among the best of all is among the best of its shard.
#include "collection/shortlist.h"

#include <fmt/core.h>

#include <map>

#include "base/parallel.h"
#include "base/text.h"
#include "collection/found_rows.h"
#include "collection/search_scope.h"

namespace motifind {
namespace {

Candidate candidate_of(const SearchScope& scope, const Probe& probe, RowId row,
                       const FoundRow& found) {
  Candidate candidate{.vector = std::string(scope.table.row(row)), .entries = found.entries};
  if (found.content) candidate.content = bytes_of(*found.content);
  std::map<std::size_t, std::string_view> windows;
  for (const auto* examples : {&probe.like, &probe.unlike}) {
    for (const Example& example : *examples) {
      const Meeting meeting = meet(example, scope.table, probe, row);
      if (meeting.window) windows[*meeting.window] = meeting.vector;
    }
  }
  for (const auto& [number, vector] : windows) {
    candidate.window_numbers.push_back(number);
    candidate.windows += vector;
  }
  return candidate;
}

}  // namespace

Probe ShardRequest::probe_for(std::size_t query) const {
  Probe probe{.distance = distance, .like = {queries[query]}, .unlike = unlike};
  probe.like.insert(probe.like.end(), like.begin(), like.end());
  return probe;
}

std::uint64_t fingerprint(const Descriptor& descriptor) {
  // Bound by position, so that a new field cannot be left out.
  const auto& [name, size, fit, regions, grid] = descriptor.spec();
  const int version = descriptor.info().version;
  return hash64(
      fit, hash64(fmt::format("{} {} {} {} {}", name, version, size, regions, grid_name(grid))));
}

std::string Collection::shortlist(std::string_view request_bytes, unsigned threads) const {
  const ShardRequest request = request_from(request_bytes);
  const SearchScope scope(*state_, request.ignore_colour,
                          request.under.empty() ? std::nullopt : std::optional(request.under));
  if (!scope.snapshot.commit().descriptor || fingerprint(scope.descriptor) != request.descriptor) {
    throw Error(ErrorCode::bad_index, fmt::format("the shard {} lacks the descriptor of the others",
                                                  printable(folder().native())));
  }
  Shortlist shortlist(request.queries.size());
  if (scope.is_empty()) return to_bytes(shortlist);
  std::vector<Probe> probes;
  for (std::size_t query = 0; query < shortlist.size(); ++query) {
    probes.emplace_back(request.probe_for(query)).windows = scope.windows;
  }
  const Rankings nearest = nearest_rows(scope.table, scope.rows(), probes, request.rows, threads);
  const FoundRows found(scope, rows_in(nearest), threads);
  parallel_for(probes.size(), threads, [&](std::size_t query, unsigned) {
    for (const Neighbour& neighbour : nearest[query]) {
      shortlist[query].push_back(
          candidate_of(scope, probes[query], neighbour.row, found[neighbour.row]));
    }
  });
  return to_bytes(shortlist);
}

}  // namespace motifind
