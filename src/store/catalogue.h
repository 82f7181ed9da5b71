// The SQLite side of an index. Each record that a search relies on carries a checksum, its seal,
// and reading one whose seal is broken throws `bad_index`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/row_set.h"
#include "store/column.h"
#include "store/records.h"
#include "store/sqlite.h"

namespace motifind {

struct FolderCount {
  std::string folder;
  std::size_t pictures = 0;
};

class Catalogue {
 public:
  using EntryVisitor = std::function<void(EntryRecord&&)>;

  explicit Catalogue(std::unique_ptr<Database> database) : database_(std::move(database)) {}

  Database& database() { return *database_; }

  /// Rises with each commit.
  std::int64_t revision();

  std::optional<DescriptorRecord> descriptor(Stage stage = Stage::current);
  void set_descriptor(Stage stage, const std::optional<DescriptorRecord>& descriptor);
  void adopt_staged_descriptor();
  std::vector<ColumnState> columns(Stage stage = Stage::current);
  void set_columns(Stage stage, std::span<const ColumnState> columns);

  std::optional<RowId> find_content(const ContentHash& hash);
  std::optional<ContentRecord> content(RowId row);
  /// With a width of 0 for an entry that has only a vector.
  ContentRecord content_of(const EntryRecord& picture);
  /// Each of the rows must have a name. One statement for many rows is several times as quick as
  /// one for each, and allocates little, for which SQLite takes a lock that all threads share.
  std::vector<PictureRecord> pictures(std::span<const RowId> rows);
  void add_content(RowId row, const ContentRecord& content);
  /// After this, the picture is decoded anew when it is next met.
  void forget_content(RowId row);

  /// Those of the first `rows` rows that have a name.
  RowSet named_rows(std::size_t rows);
  /// Moves row r to `new_rows[r]`, and drops the rows that have no name. No row may move up.
  void renumber_rows(std::span<const RowId> new_rows);

  std::optional<EntryRecord> entry(std::int64_t key);
  std::optional<EntryRecord> entry(std::string_view name, bool is_file);
  /// In natural name order.
  std::vector<EntryRecord> entries_of(RowId row);
  std::vector<EntryRecord> failed_entries();
  /// The files directly in `folder`, which ends in a slash; for "", the entries that have ids.
  void visit_folder(std::string_view folder, const EntryVisitor& visit);
  /// The file at `path`, or all files below it.
  void visit_under(std::string_view path, const EntryVisitor& visit);
  /// Those of the first `rows` rows that have a name there. It checks no seals.
  RowSet rows_under(std::string_view path, std::size_t rows);
  void visit_all(const EntryVisitor& visit);
  /// The folders at or below `path` that hold entries, each ending in a slash.
  std::vector<std::string> folders_under(std::string_view path);
  /// The names that rows have beyond their first.
  std::size_t further_names();
  bool has_pictures();
  /// Any later entry has a greater key.
  std::int64_t last_key();
  /// The folders that directly hold pictures, named as for `visit_folder`.
  std::vector<FolderCount> pictures_by_folder();
  /// In natural name order.
  std::vector<std::int64_t> picture_keys_in(std::string_view folder);

  /// Inserts the entry, or replaces the one that has its key. Returns the key.
  std::int64_t put(const EntryRecord& entry);
  /// `put` for a new entry whose row was appended for it, which spares keeping count of its names.
  std::int64_t put_first(const EntryRecord& entry);
  /// Returns whether there was such an entry. Its row stays, so its picture is still recognised.
  bool erase(std::int64_t key);

  /// The bytes of a picture that was added under an id.
  std::optional<std::string> upload(std::int64_t key);
  void set_upload(std::int64_t key, std::optional<std::string_view> bytes);

  std::vector<PlaceRecord> places();
  void put_place(const PlaceRecord& place);
  void erase_place(PlaceKind kind, std::string_view path);

  /// The pairs that were marked as not copies. They outlast the pictures' rows and names.
  std::vector<ContentPair> not_copies();
  void set_not_copies(const ContentPair& pair, bool marked);

  /// The files that were being decoded when a run died, by the hash of their path. The value says
  /// whether that file is known to have been the cause.
  std::unordered_map<std::uint64_t, bool> suspects();
  void set_suspect(std::uint64_t path_hash, std::optional<bool> crashed);

  /// Reads everything. Throws `bad_index` at the first thing that is wrong.
  void check_all(std::size_t rows);

 private:
  Error damage(std::string_view reason) const;
  void check_seal(const Rows& rows) const;
  EntryRecord entry_in(const Rows& rows) const;
  ContentRecord content_in(const Rows& rows) const;
  static std::string as_json(std::span<const RowId> rows);
  std::vector<std::vector<EntryRecord>> entries_of(std::span<const RowId> rows);
  template <class... Arguments>
  void visit_entries(const EntryVisitor& visit, const char* sql, const Arguments&... arguments);
  std::int64_t folder_id(std::string_view folder);
  /// For a row that has a name. A count beside the entries shows when damage has hidden one.
  std::int64_t name_count(RowId row);
  void count_new_name(RowId row);
  bool delete_entry(std::int64_t key);

  std::unique_ptr<Database> database_;
  std::optional<std::pair<std::string, std::int64_t>> last_folder_;  ///< With its id.
};

}  // namespace motifind
