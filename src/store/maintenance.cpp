#include "store/maintenance.h"

#include <algorithm>

namespace motifind {
namespace {

/// Copies the rows that have a name into new files, closing the gaps.
std::size_t keep_named_rows(Writer& writer, const Commit& commit) {
  const RowSet& named = commit.named_rows;
  std::vector<RowId> new_rows(commit.rows);
  RowId kept = 0;
  for (std::size_t row = 0; row < commit.rows; ++row) {
    if (named.contains(row)) new_rows[row] = kept++;
  }
  if (kept == commit.rows) return 0;

  writer.drop_staged();
  for (const auto& [name, column] : commit.columns) {
    ColumnWriter copy = writer.next_generation(name, column.state().row_bytes);
    for (std::size_t row = 0; row < commit.rows; ++row) {
      // The copy gets a new checksum, which must not bless a damaged row.
      if (named.contains(row)) copy.append(column.intact_row(row));
    }
    writer.replace_column(std::move(copy));
  }
  writer.catalogue().renumber_rows(new_rows);
  return commit.rows - kept;
}

}  // namespace

std::vector<RowId> damaged_rows(const Commit& commit) {
  std::vector<RowId> damaged;
  for (const auto& [name, column] : commit.columns) {
    if (name == kSketchColumn) continue;
    const std::vector<RowId> rows = column.damaged_rows();
    damaged.insert(damaged.end(), rows.begin(), rows.end());
  }
  std::ranges::sort(damaged);
  damaged.erase(std::unique(damaged.begin(), damaged.end()), damaged.end());
  return damaged;
}

void drop_damaged_rows(Writer& writer, const Sketching& sketching) {
  Catalogue& catalogue = writer.catalogue();
  const auto commit = load_commit(writer.folder(), catalogue, Damage::tolerate);
  const std::vector<RowId> damaged = damaged_rows(*commit);
  for (const RowId row : damaged) {
    for (const EntryRecord& entry : catalogue.entries_of(row)) catalogue.erase(entry.key);
    catalogue.forget_content(row);
  }
  // Rows keep their numbers, so the vectors of files that are gone for now stay too.
  const auto rewrite = [&](std::string_view name, std::size_t row_bytes, const auto& cell_of) {
    ColumnWriter copy = writer.next_generation(name, row_bytes);
    const std::string blank(row_bytes, '\0');
    for (RowId row = 0; row < commit->rows; ++row) {
      std::ranges::binary_search(damaged, row) ? copy.append(blank) : copy.append(cell_of(row));
    }
    writer.replace_column(std::move(copy));
  };
  for (const auto& [name, column] : commit->columns) {
    if (name == kSketchColumn) continue;
    rewrite(name, column.state().row_bytes, std::bind_front(&ColumnReader::row, &column));
  }
  if (sketching.bytes != 0) {
    const ColumnReader& vectors = commit->column(kVectorColumn);
    rewrite(kSketchColumn, sketching.bytes,
            [&](RowId row) { return sketching.of(vectors.row(row)); });
  } else {
    writer.drop_column(kSketchColumn);
  }
  writer.commit();
}

std::size_t discard_unused_rows(Writer& writer) {
  const std::size_t discarded = keep_named_rows(writer, *writer.committed());
  writer.commit();
  writer.catalogue().database().run_script(
      "COMMIT; VACUUM; PRAGMA wal_checkpoint(TRUNCATE); BEGIN IMMEDIATE");
  return discarded;
}

}  // namespace motifind
