// The one writer of an index.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "store/catalogue.h"
#include "store/column.h"
#include "store/reader.h"

namespace motifind {

/// One row's bytes, by the name of the column. A column that is left out gets zeros.
using Cells = std::map<std::string, std::string, std::less<>>;

/// Holds the index's lock and an open transaction. What is not committed is lost with it, as in a
/// crash. After an error it must not be used again. For one thread at a time.
class Writer {
 public:
  enum class IfAbsent { fail, create };

  /// Throws `busy` if there is another writer.
  Writer(std::filesystem::path folder, IfAbsent if_absent, Damage damage = Damage::refuse);

  const std::filesystem::path& folder() const { return folder_; }
  Catalogue& catalogue() { return catalogue_; }
  /// Including those not yet committed.
  std::size_t rows() const;

  /// Gives an index without rows its descriptor and its columns.
  void start(const DescriptorRecord& descriptor, const std::vector<ColumnState>& columns);

  /// The caller must give the row a name before it commits.
  RowId append(const Cells& cells, Stage stage = Stage::current);

  std::string cell(std::string_view column, RowId row, Stage stage = Stage::current) const;

  /// Syncs the columns and then the catalogue, so that it never counts a row that a power cut lost.
  void commit();
  /// Commits if the last commit is more than a second ago.
  void commit_if_due();
  /// Commits, and maps what is then stored.
  std::shared_ptr<const Commit> committed(Damage damage = Damage::refuse);

  /// The next generation of a column, empty, to be filled and passed to `replace_column`.
  ColumnWriter next_generation(std::string_view name, std::size_t row_bytes);
  /// Takes effect with the next commit, which also deletes the old files.
  void replace_column(ColumnWriter column);
  void drop_column(std::string_view name);

  /// Opens the columns of a rebuild, and returns how many rows they have. They are committed with
  /// the rest, so that it can be resumed, and start afresh if they were for another descriptor.
  std::size_t stage(const DescriptorRecord& descriptor, const std::vector<ColumnState>& columns);
  /// Makes the staged descriptor and its columns, which must be complete, the current ones.
  void adopt_staged();
  void drop_staged();

 private:
  using Columns = std::map<std::string, ColumnWriter, std::less<>>;

  void delete_unlisted_files();

  std::filesystem::path folder_;
  File lock_;
  Catalogue catalogue_;
  Columns columns_;
  Columns staged_;
  /// Whether columns were made or replaced since the last commit.
  bool files_changed_ = false;
  std::int64_t committed_changes_ = 0;
  std::chrono::steady_clock::time_point last_commit_ = std::chrono::steady_clock::now();
};

}  // namespace motifind
