#include "collection/found_rows.h"

#include <algorithm>
#include <memory>

#include "base/parallel.h"
#include "collection/entries.h"
#include "collection/features.h"
#include "store/layout.h"

namespace motifind {
namespace {

constexpr std::size_t kRowsPerTask = 32;
/// Each further thread needs a connection, with its files and its cache.
constexpr std::size_t kRowsPerThread = 128;
constexpr std::size_t kMostThreads = 8;

FoundRow look_up(const SearchScope& scope, Catalogue& catalogue, RowId row) {
  intact_cell(scope.snapshot, kVectorColumn, row);
  if (scope.windows.rows != 0) intact_cell(scope.snapshot, kRegionColumn, row);
  std::vector<EntryRecord> records = catalogue.entries_of(row);
  std::erase_if(records, [&](const EntryRecord& record) { return !scope.admits(record); });
  if (records.empty()) {
    throw damaged_catalogue(catalogue.database().file(), "a vector has lost its entry");
  }
  const ContentRecord content = catalogue.content_of(records.front());
  FoundRow found;
  if (content.width != 0) found.content = content.hash;
  for (EntryRecord& record : records)
    found.entries.push_back(public_entry(std::move(record), content));
  return found;
}

}  // namespace

FoundRows::FoundRows(const SearchScope& scope, std::vector<RowId> rows, unsigned threads)
    : rows_(std::move(rows)) {
  std::ranges::sort(rows_);
  rows_.erase(std::unique(rows_.begin(), rows_.end()), rows_.end());
  found_.resize(rows_.size());

  std::vector<std::unique_ptr<Reader::Snapshot>> twins;
  while (twins.size() + 1 < std::min({rows_.size() / kRowsPerThread, kMostThreads,
                                      std::size_t{thread_count(threads)}})) {
    auto twin = scope.snapshot.twin();
    if (!twin) break;
    twins.push_back(std::move(twin));
  }
  const std::size_t tasks = (rows_.size() + kRowsPerTask - 1) / kRowsPerTask;
  parallel_for(tasks, twins.size() + 1, [&](std::size_t task, unsigned worker) {
    Catalogue& catalogue = (worker == 0 ? scope.snapshot : *twins[worker - 1]).catalogue();
    const std::size_t end = std::min(rows_.size(), (task + 1) * kRowsPerTask);
    for (std::size_t i = task * kRowsPerTask; i < end; ++i) {
      found_[i] = look_up(scope, catalogue, rows_[i]);
    }
  });
}

const FoundRow& FoundRows::operator[](RowId row) const {
  return found_[std::ranges::lower_bound(rows_, row) - rows_.begin()];
}

std::vector<RowId> rows_in(const Rankings& rankings) {
  std::vector<RowId> rows;
  for (const std::vector<Neighbour>& ranking : rankings) {
    for (const Neighbour& neighbour : ranking) rows.push_back(neighbour.row);
  }
  return rows;
}

}  // namespace motifind
