// What the catalogue knows of the rows that a search has found.
#pragma once

#include <optional>
#include <vector>

#include "collection/search_scope.h"
#include "search/scan.h"

namespace motifind {

struct FoundRow {
  std::vector<Entry> entries;          ///< Those that the scope admits, in natural name order.
  std::optional<ContentHash> content;  ///< None for a bare vector.
};

/// Reads each row once, in the order of the catalogue's pages, and many rows on several threads.
/// Their vectors, sketches and windows are tested against their checksums.
class FoundRows {
 public:
  FoundRows(const SearchScope& scope, std::vector<RowId> rows, unsigned threads);

  /// `row` must be one of those.
  const FoundRow& operator[](RowId row) const;

 private:
  std::vector<RowId> rows_;
  std::vector<FoundRow> found_;
};

std::vector<RowId> rows_in(const Rankings& rankings);

}  // namespace motifind
