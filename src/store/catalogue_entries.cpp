// The catalogue's entries. A path is stored as a folder and a leaf; an id is a leaf in folder "".
#include <algorithm>
#include <utility>

#include "base/natural_order.h"
#include "base/paths.h"
#include "store/catalogue.h"

#define ENTRY_FIELDS                                                                            \
  "seal = seal(folders.path, leaf, size, status, row), entries.key, folders.path, leaf, size, " \
  "modified, changed, "                                                                         \
  "status, row, problem "
#define SELECT_ENTRIES "SELECT " ENTRY_FIELDS "FROM entries JOIN folders ON folders.id = folder "

namespace motifind {
namespace {

std::pair<std::string_view, std::string_view> split_name(std::string_view name, bool is_file) {
  return is_file ? std::pair(folder_of(name), leaf_of(name)) : std::pair(std::string_view(), name);
}

/// The folders at or below `path` sort from the first up to the second.
std::pair<std::string, std::string> range_of_folders(std::string_view path) {
  std::pair range(as_folder(path), as_folder(path));
  ++range.second.back();
  return range;
}

}  // namespace

EntryRecord Catalogue::entry_in(const Rows& rows) const {
  check_seal(rows);
  return {.key = rows.integer(1),
          .name = std::string(rows.bytes(2)).append(rows.bytes(3)),
          .is_file = !rows.bytes(2).empty(),
          .stamp = {rows.integer(4), rows.integer(5), rows.integer(6)},
          .status = static_cast<EntryStatus>(rows.integer(7)),
          .row = rows.is_null(8) ? std::nullopt : std::optional<RowId>(rows.integer(8)),
          .problem = std::string(rows.bytes(9))};
}

template <class... Arguments>
void Catalogue::visit_entries(const EntryVisitor& visit, const char* sql,
                              const Arguments&... arguments) {
  for (Rows rows = database_->query(sql, arguments...); rows.next();) visit(entry_in(rows));
}

std::optional<EntryRecord> Catalogue::entry(std::int64_t key) {
  std::optional<EntryRecord> found;
  visit_entries([&](EntryRecord&& entry) { found = std::move(entry); },
                SELECT_ENTRIES "WHERE key = ?", key);
  return found;
}

std::optional<EntryRecord> Catalogue::entry(std::string_view name, bool is_file) {
  const auto [folder, leaf] = split_name(name, is_file);
  std::optional<EntryRecord> found;
  visit_entries([&](EntryRecord&& entry) { found = std::move(entry); },
                SELECT_ENTRIES "WHERE path = ? AND leaf = ?", folder, leaf);
  return found;
}

std::vector<EntryRecord> Catalogue::entries_of(RowId row) {
  return std::move(entries_of({&row, 1}).front());
}

std::vector<std::vector<EntryRecord>> Catalogue::entries_of(std::span<const RowId> rows) {
  std::vector<std::vector<EntryRecord>> entries(rows.size());
  std::vector<std::int64_t> counts(rows.size());
  for (Rows found = database_->query(
           "SELECT " ENTRY_FIELDS ", asked.key, (SELECT names FROM shared WHERE row = value) "
           "FROM json_each(CAST(? AS TEXT)) AS asked CROSS JOIN entries ON row = value "
           "CROSS JOIN folders ON folders.id = folder",
           as_json(rows));
       found.next();) {
    const std::size_t i = found.integer(10);
    counts[i] = found.is_null(11) ? 1 : found.integer(11);
    if (entries[i].emplace_back(entry_in(found)).row != rows[i]) {
      throw damage("an entry is filed under another vector");
    }
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (std::ssize(entries[i]) != counts[i]) throw damage("a copy has lost its entry");
    std::ranges::sort(entries[i], natural_less, &EntryRecord::name);
  }
  return entries;
}

std::vector<EntryRecord> Catalogue::failed_entries() {
  std::vector<EntryRecord> entries;
  visit_entries([&](EntryRecord&& entry) { entries.push_back(std::move(entry)); },
                SELECT_ENTRIES "WHERE row IS NULL AND status <> ?",
                static_cast<int>(EntryStatus::ignored));
  std::ranges::sort(entries, natural_less, &EntryRecord::name);
  return entries;
}

void Catalogue::visit_folder(std::string_view folder, const EntryVisitor& visit) {
  visit_entries(visit, SELECT_ENTRIES "WHERE path = ?", folder);
}

void Catalogue::visit_under(std::string_view path, const EntryVisitor& visit) {
  if (auto file = entry(path, true)) visit(std::move(*file));
  for (const std::string& folder : folders_under(path)) visit_folder(folder, visit);
}

RowSet Catalogue::rows_under(std::string_view path, std::size_t rows) {
  RowSet found(rows, false);
  if (const auto file = entry(path, true); file && file->row && *file->row < rows)
    found.insert(*file->row);
  const auto [first, beyond] = range_of_folders(path);
  for (Rows named = database_->query("SELECT row FROM folders CROSS JOIN entries ON folder = id "
                                     "WHERE path >= ? AND path < ? AND +row BETWEEN 0 AND ? - 1",
                                     first, beyond, rows);
       named.next();) {
    found.insert(named.integer(0));
  }
  return found;
}

void Catalogue::visit_all(const EntryVisitor& visit) { visit_entries(visit, SELECT_ENTRIES); }

std::vector<std::string> Catalogue::folders_under(std::string_view path) {
  const auto [first, beyond] = range_of_folders(path);
  std::vector<std::string> folders;
  for (Rows rows = database_->query("SELECT path FROM folders WHERE path >= ? AND path < ? AND "
                                    "EXISTS (SELECT 1 FROM entries WHERE folder = id)",
                                    first, beyond);
       rows.next();) {
    folders.emplace_back(rows.bytes(0));
  }
  return folders;
}

std::size_t Catalogue::further_names() {
  return database_->integer("SELECT sum(names - 1) FROM shared").value_or(0);
}

bool Catalogue::has_pictures() {
  return database_->integer("SELECT row FROM entries WHERE row >= 0 LIMIT 1").has_value();
}

std::int64_t Catalogue::last_key() {
  return database_->integer("SELECT max(key) FROM entries").value_or(0);
}

std::int64_t Catalogue::folder_id(std::string_view folder) {
  if (!last_folder_ || last_folder_->first != folder) {
    const auto id = database_->integer("SELECT id FROM folders WHERE path = ?", folder);
    if (!id) database_->run("INSERT INTO folders(path) VALUES(?)", folder);
    last_folder_.emplace(folder, id.value_or(database_->last_inserted()));
  }
  return last_folder_->second;
}

std::int64_t Catalogue::name_count(RowId row) {
  return database_->integer("SELECT names FROM shared WHERE row = ?", row).value_or(1);
}

void Catalogue::count_new_name(RowId row) {
  if (database_->integer("SELECT 1 FROM entries WHERE row = ?", row)) {
    database_->run("INSERT OR REPLACE INTO shared VALUES(?, ?)", row, name_count(row) + 1);
  } else {
    database_->run("DELETE FROM unused WHERE row = ?", row);
  }
}

bool Catalogue::delete_entry(std::int64_t key) {
  const auto row = database_->integer("SELECT row FROM entries WHERE key = ?", key);
  database_->run("DELETE FROM entries WHERE key = ?", key);
  if (!row) return database_->changed_rows() != 0;
  if (const std::int64_t left = name_count(*row) - 1; left == 0) {
    database_->run("INSERT OR IGNORE INTO unused VALUES(?1, seal(?1))", *row);
  } else if (left == 1) {
    database_->run("DELETE FROM shared WHERE row = ?", *row);
  } else {
    database_->run("UPDATE shared SET names = ? WHERE row = ?", left, *row);
  }
  return true;
}

std::int64_t Catalogue::put(const EntryRecord& entry) {
  if (entry.key != 0) delete_entry(entry.key);
  if (entry.row) count_new_name(*entry.row);
  return put_first(entry);
}

std::int64_t Catalogue::put_first(const EntryRecord& entry) {
  const auto [folder, leaf] = split_name(entry.name, entry.is_file);
  database_->run(
      "INSERT OR FAIL INTO entries VALUES(nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, "
      "seal(?10, ?3, ?4, ?7, ?8))",
      entry.key, folder_id(folder), leaf, entry.stamp.size, entry.stamp.modified,
      entry.stamp.changed, static_cast<int>(entry.status), entry.row, entry.problem, folder);
  return database_->last_inserted();
}

bool Catalogue::erase(std::int64_t key) {
  set_upload(key, std::nullopt);
  return delete_entry(key);
}

}  // namespace motifind
