// The catalogue's entries. A path is stored as a folder and a leaf; an id is a leaf in folder "".
#include <algorithm>
#include <utility>

#include "base/natural_order.h"
#include "base/paths.h"
#include "store/catalogue.h"

#define SELECT_ENTRIES                                                                            \
  "SELECT seal = seal(path, leaf, size, status, row), key, path, leaf, size, modified, changed, " \
  "status, row, problem FROM entries JOIN folders ON folders.id = entries.folder "

namespace motifind {
namespace {

std::pair<std::string_view, std::string_view> split_name(std::string_view name, bool is_file) {
  return is_file ? std::pair(folder_of(name), leaf_of(name)) : std::pair(std::string_view(), name);
}

}  // namespace

template <class... Arguments>
void Catalogue::visit_entries(const EntryVisitor& visit, const char* sql,
                              const Arguments&... arguments) {
  for (Rows rows = database_->query(sql, arguments...); rows.next();) {
    check_seal(rows);
    visit({.key = rows.integer(1),
           .name = std::string(rows.bytes(2)).append(rows.bytes(3)),
           .is_file = !rows.bytes(2).empty(),
           .stamp = {rows.integer(4), rows.integer(5), rows.integer(6)},
           .status = static_cast<EntryStatus>(rows.integer(7)),
           .row = rows.is_null(8) ? std::nullopt : std::optional<RowId>(rows.integer(8)),
           .problem = std::string(rows.bytes(9))});
  }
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
  std::vector<EntryRecord> entries;
  visit_entries(
      [&](EntryRecord&& entry) {
        if (entry.row != row) throw damage("an entry is filed under another vector");
        entries.push_back(std::move(entry));
      },
      SELECT_ENTRIES "WHERE row = ?", row);
  if (!entries.empty() && std::ssize(entries) != name_count(row)) {
    throw damage("a copy has lost its entry");
  }
  std::ranges::sort(entries, natural_less, &EntryRecord::name);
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
  visit_under(path, [&](const EntryRecord& entry) {
    if (entry.row && *entry.row < rows) found.insert(*entry.row);
  });
  return found;
}

void Catalogue::visit_all(const EntryVisitor& visit) { visit_entries(visit, SELECT_ENTRIES); }

std::vector<std::string> Catalogue::folders_under(std::string_view path) {
  const std::string first = as_folder(path);
  std::string beyond = first;
  ++beyond.back();
  std::vector<std::string> folders;
  for (Rows rows = database_->query("SELECT path FROM folders WHERE path >= ? AND path < ? AND "
                                    "EXISTS (SELECT 1 FROM entries WHERE folder = id)",
                                    first, beyond);
       rows.next();) {
    folders.emplace_back(rows.bytes(0));
  }
  return folders;
}

std::size_t Catalogue::picture_count() {
  return database_->integer("SELECT count(row) FROM entries").value_or(0);
}

bool Catalogue::has_pictures() {
  return database_->integer("SELECT row FROM entries WHERE row >= 0 LIMIT 1").has_value();
}

std::int64_t Catalogue::folder_id(std::string_view folder) {
  if (const auto id = database_->integer("SELECT id FROM folders WHERE path = ?", folder))
    return *id;
  database_->run("INSERT INTO folders(path) VALUES(?)", folder);
  return database_->last_inserted();
}

std::int64_t Catalogue::name_count(RowId row) {
  return database_->integer("SELECT names FROM shared WHERE row = ?", row).value_or(1);
}

void Catalogue::set_name_count(RowId row, std::int64_t names) {
  if (names > 1) return database_->run("INSERT OR REPLACE INTO shared VALUES(?, ?)", row, names);
  database_->run("DELETE FROM shared WHERE row = ?", row);
  database_->run(names == 0 ? "INSERT OR IGNORE INTO unused VALUES(?1, seal(?1))"
                            : "DELETE FROM unused WHERE row = ?",
                 row);
}

void Catalogue::delete_entry(std::int64_t key) {
  const auto row = database_->integer("SELECT row FROM entries WHERE key = ?", key);
  database_->run("DELETE FROM entries WHERE key = ?", key);
  if (row) set_name_count(*row, name_count(*row) - 1);
}

std::int64_t Catalogue::put(const EntryRecord& entry) {
  const auto [folder, leaf] = split_name(entry.name, entry.is_file);
  const auto key = entry.key != 0 ? std::optional(entry.key) : std::nullopt;
  if (key) delete_entry(*key);
  if (entry.row) {
    const bool is_named =
        database_->integer("SELECT 1 FROM entries WHERE row = ?", *entry.row) == 1;
    set_name_count(*entry.row, is_named ? name_count(*entry.row) + 1 : 1);
  }
  database_->run(
      "INSERT OR FAIL INTO entries VALUES(?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, seal(?10, ?3, ?4, "
      "?7, "
      "?8))",
      key, folder_id(folder), leaf, entry.stamp.size, entry.stamp.modified, entry.stamp.changed,
      static_cast<int>(entry.status), entry.row, entry.problem, folder);
  return database_->last_inserted();
}

bool Catalogue::erase(std::int64_t key) {
  const std::optional<EntryRecord> old = entry(key);
  if (!old) return false;
  delete_entry(key);
  if (!old->is_file) set_upload(key, std::nullopt);
  return true;
}

}  // namespace motifind
