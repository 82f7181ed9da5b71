// A column is a file of equal rows that only ever grows, with a file of their checksums beside it.
// The catalogue says how many rows are committed; bytes beyond them mean nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/vector_table.h"

namespace motifind {

inline constexpr std::string_view kVectorColumn = "vectors";
/// Its rows follow from the vectors, so damage to it loses nothing. Not every index has it.
inline constexpr std::string_view kSketchColumn = "sketches";

/// What the catalogue records of a column.
struct ColumnState {
  std::string name;
  std::int64_t generation = 1;  ///< A column is rewritten into new files, never in place.
  std::size_t row_bytes = 0;
  std::size_t rows = 0;
  /// Of the files' sizes and times at the last commit. While it holds, nothing has touched them.
  std::int64_t stamp = 0;

  bool operator==(const ColumnState&) const = default;

  std::string data_file() const;
  std::string checksum_file() const;
};

bool is_column_file(std::string_view name);

Error damaged_column(const std::filesystem::path& folder, const ColumnState& state,
                     std::size_t damaged_rows);

/// The committed rows, memory-mapped. Missing or cut files open too, with those rows damaged.
class ColumnReader {
 public:
  ColumnReader(const std::filesystem::path& folder, ColumnState state);

  const ColumnState& state() const { return state_; }
  const char* data() const { return data_.bytes().data(); }
  std::string_view row(std::size_t index) const {
    return data_.bytes().substr(index * state_.row_bytes, state_.row_bytes);
  }

  /// Whether the files are as the last commit left them, which spares reading every checksum.
  bool is_untouched() const { return untouched_; }
  /// Whether a file has become shorter than its mapping, which can then no longer be read.
  bool has_shrunk() const;
  /// Whether the files are long enough for every committed row.
  bool is_whole() const;
  bool is_intact(std::size_t row) const;
  /// The row, or `bad_index` if it fails its checksum.
  std::string_view intact_row(std::size_t index) const;
  std::vector<RowId> damaged_rows(std::size_t first = 0) const;

 private:
  std::filesystem::path folder_;
  ColumnState state_;
  std::optional<File> data_file_;
  std::optional<File> checksum_file_;
  Mapping data_;
  Mapping checksums_;
  bool untouched_;
};

class ColumnWriter {
 public:
  /// Creates the files if need be, and drops what lies beyond the committed rows.
  ColumnWriter(const std::filesystem::path& folder, ColumnState state);

  /// `rows` includes those not yet committed.
  const ColumnState& state() const { return state_; }
  void append(std::string_view row);
  std::string row(std::size_t index) const;
  /// Makes the appended rows durable, and returns the state for the catalogue to commit.
  const ColumnState& sync();

 private:
  void flush();

  ColumnState state_;
  File data_file_;
  File checksum_file_;
  std::size_t written_rows_;
  std::size_t synced_rows_;
  std::string pending_data_;
  std::string pending_checksums_;
};

}  // namespace motifind
