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
/// Fewer do not repay a further thread and its connection.
constexpr std::size_t kRowsPerThread = 128;

/// In the columns that a search reads.
void check_cells(const Commit& commit, std::span<const RowId> rows) {
  for (const auto& [name, column] : commit.columns) {
    if (name == kSignatureColumn) continue;
    for (const RowId row : rows) column.intact_row(row);
  }
}

FoundRow found_row(const SearchScope& scope, PictureRecord picture) {
  FoundRow found;
  if (picture.content) found.content = picture.content->hash;
  for (EntryRecord& entry : picture.entries) {
    if (!scope.admits(entry)) continue;
    found.entries.push_back(
        public_entry(std::move(entry), picture.content.value_or(ContentRecord())));
  }
  if (found.entries.empty()) {
    throw damaged_catalogue(scope.snapshot.catalogue().database().file(),
                            "an entry is filed under another folder");
  }
  return found;
}

}  // namespace

FoundRows::FoundRows(const SearchScope& scope, std::vector<RowId> rows, unsigned threads)
    : rows_(std::move(rows)) {
  std::ranges::sort(rows_);
  rows_.erase(std::unique(rows_.begin(), rows_.end()), rows_.end());
  found_.resize(rows_.size());

  std::vector<std::unique_ptr<Reader::Snapshot>> twins;
  while (twins.size() + 1 <
         std::min<std::size_t>(rows_.size() / kRowsPerThread, thread_count(threads))) {
    auto twin = scope.snapshot.twin();
    if (!twin) break;
    twins.push_back(std::move(twin));
  }
  const std::size_t tasks = (rows_.size() + kRowsPerTask - 1) / kRowsPerTask;
  parallel_for(tasks, twins.size() + 1, [&](std::size_t task, unsigned worker) {
    Catalogue& catalogue = (worker == 0 ? scope.snapshot : *twins[worker - 1]).catalogue();
    std::size_t i = task * kRowsPerTask;
    const auto part = std::span(rows_).subspan(i, std::min(kRowsPerTask, rows_.size() - i));
    check_cells(scope.snapshot.commit(), part);
    for (PictureRecord& picture : catalogue.pictures(part))
      found_[i++] = found_row(scope, std::move(picture));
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
