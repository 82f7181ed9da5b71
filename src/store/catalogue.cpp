// Everything in the catalogue but the entries. In each sealed query, column 0 checks the seal.
#include "store/catalogue.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "store/layout.h"

#define CONTENT_FIELDS \
  "seal = seal(row, hash, width, height, pages, format), hash, width, height, pages, format "

namespace motifind {
namespace {

constexpr std::string_view kLostRecord = "a picture has lost its record";

}  // namespace

Error Catalogue::damage(std::string_view reason) const {
  return damaged_catalogue(database_->file(), reason);
}

void Catalogue::check_seal(const Rows& rows) const {
  if (rows.integer(0) != 1) throw damage("a record fails its checksum");
}

std::int64_t Catalogue::revision() {
  const auto revision = database_->integer("SELECT revision FROM state");
  if (!revision) throw damage("it has no revision");
  return *revision;
}

std::optional<DescriptorRecord> Catalogue::descriptor(Stage stage) {
  Rows rows = database_->query(
      "SELECT seal = seal(name, version, size, fit, regions, grid_rows, grid_columns), name, "
      "version, size, fit, regions, grid_rows, grid_columns FROM descriptors WHERE staged = ?",
      static_cast<int>(stage));
  if (!rows.next()) return std::nullopt;
  check_seal(rows);
  return DescriptorRecord{
      .spec = {.name = std::string(rows.bytes(1)),
               .size = static_cast<int>(rows.integer(3)),
               .fit = std::string(rows.bytes(4)),
               .regions = rows.integer(5) != 0,
               .grid = {static_cast<int>(rows.integer(6)), static_cast<int>(rows.integer(7))}},
      .version = static_cast<int>(rows.integer(2))};
}

void Catalogue::set_descriptor(Stage stage, const std::optional<DescriptorRecord>& descriptor) {
  database_->run("DELETE FROM descriptors WHERE staged = ?", static_cast<int>(stage));
  if (!descriptor) return;
  const DescriptorSpec& spec = descriptor->spec;
  database_->run(
      "INSERT INTO descriptors VALUES(?1, ?2, ?3, ?4, ?6, ?7, ?8, seal(?2, ?3, ?4, ?5, ?6, ?7, "
      "?8), ?5)",
      static_cast<int>(stage), spec.name, descriptor->version, spec.size, spec.fit, spec.regions,
      spec.grid.rows, spec.grid.columns);
}

void Catalogue::adopt_staged_descriptor() {
  database_->run("UPDATE OR REPLACE descriptors SET staged = 0 WHERE staged = 1");
}

std::vector<ColumnState> Catalogue::columns(Stage stage) {
  std::vector<ColumnState> columns;
  for (Rows rows = database_->query(
           "SELECT seal = seal(name, staged, generation, row_bytes, rows), name, generation, "
           "row_bytes, rows, stamp, staged FROM columns");
       rows.next();) {
    check_seal(rows);
    if (rows.integer(6) != static_cast<int>(stage)) continue;
    const std::string name(rows.bytes(1));
    if (name.find('/') != std::string::npos) throw damage("a column lies outside the index");
    columns.push_back({name, rows.integer(2), static_cast<std::size_t>(rows.integer(3)),
                       static_cast<std::size_t>(rows.integer(4)), rows.integer(5)});
  }
  return columns;
}

void Catalogue::set_columns(Stage stage, std::span<const ColumnState> columns) {
  database_->run("DELETE FROM columns WHERE staged = ?", static_cast<int>(stage));
  for (const ColumnState& column : columns) {
    database_->run("INSERT INTO columns VALUES(?1, ?2, ?3, ?4, ?5, ?6, seal(?1, ?2, ?3, ?4, ?5))",
                   column.name, static_cast<int>(stage), column.generation, column.row_bytes,
                   column.rows, column.stamp);
  }
}

std::optional<RowId> Catalogue::find_content(const ContentHash& hash) {
  Rows rows = database_->query(
      "SELECT seal = seal(row, ?1, width, height, pages, format), row FROM contents "
      "WHERE substr(hash, 1, 4) = substr(?1, 1, 4) AND hash = ?1",
      bytes_of(hash));
  if (!rows.next()) return std::nullopt;
  check_seal(rows);
  return rows.integer(1);
}

ContentRecord Catalogue::content_in(const Rows& rows) const {
  check_seal(rows);
  ContentRecord content{.width = static_cast<int>(rows.integer(2)),
                        .height = static_cast<int>(rows.integer(3)),
                        .pages = static_cast<int>(rows.integer(4)),
                        .format = std::string(rows.bytes(5))};
  rows.bytes(1).copy(content.hash.data(), content.hash.size());
  return content;
}

std::optional<ContentRecord> Catalogue::content(RowId row) {
  Rows rows = database_->query("SELECT " CONTENT_FIELDS "FROM contents WHERE row = ?", row);
  return rows.next() ? std::optional(content_in(rows)) : std::nullopt;
}

std::vector<PictureRecord> Catalogue::pictures(std::span<const RowId> rows) {
  std::vector<PictureRecord> pictures;
  pictures.reserve(rows.size());
  for (std::vector<EntryRecord>& entries : entries_of(rows))
    pictures.push_back({std::move(entries)});
  for (Rows found =
           database_->query("SELECT " CONTENT_FIELDS ", key FROM json_each(CAST(? AS TEXT)) "
                            "CROSS JOIN contents ON row = value",
                            as_json(rows));
       found.next();) {
    pictures[found.integer(6)].content = content_in(found);
  }
  for (const auto& [entries, content] : pictures) {
    if (entries.empty()) throw damage("a vector has lost its entry");
    if (!content && entries.front().stamp.size != 0) throw damage(kLostRecord);
  }
  return pictures;
}

std::string Catalogue::as_json(std::span<const RowId> rows) {
  return fmt::format("[{}]", fmt::join(rows, ","));
}

ContentRecord Catalogue::content_of(const EntryRecord& picture) {
  const std::optional<ContentRecord> found = content(picture.row.value());
  if (!found && picture.stamp.size != 0) throw damage(kLostRecord);
  return found.value_or(ContentRecord());
}

void Catalogue::add_content(RowId row, const ContentRecord& content) {
  database_->run(
      "INSERT INTO contents VALUES(?1, ?2, ?3, ?4, ?5, ?6, seal(?1, ?2, ?3, ?4, ?5, ?6))", row,
      bytes_of(content.hash), content.width, content.height, content.pages, content.format);
}

void Catalogue::forget_content(RowId row) {
  database_->run("DELETE FROM contents WHERE row = ?", row);
}

RowSet Catalogue::named_rows(std::size_t rows) {
  RowSet named(rows, true);
  for (Rows unused = database_->query(
           "SELECT seal = seal(row) AND row BETWEEN 0 AND ? - 1, row FROM unused", rows);
       unused.next();) {
    check_seal(unused);
    named.erase(unused.integer(1));
  }
  return named;
}

void Catalogue::renumber_rows(std::span<const RowId> new_rows) {
  database_->run("DELETE FROM contents WHERE row IN (SELECT row FROM unused)");
  const RowSet named = named_rows(new_rows.size());
  // Each run of named rows moves down as one. A seal changes by the difference that its row makes,
  // so a broken one stays broken.
  for (std::size_t first = 0, end = 0; first < new_rows.size(); first = ++end) {
    while (end < new_rows.size() && named.contains(end)) ++end;
    if (end == first || new_rows[first] == first) continue;
    for (const char* sql :
         {"UPDATE OR FAIL contents SET row = row - ?3, seal = seal - seal(row, hash, width, "
          "height, "
          "pages, format) + seal(row - ?3, hash, width, height, pages, format) "
          "WHERE row >= ?1 AND row < ?2",
          "UPDATE OR FAIL entries SET row = row - ?3, seal = (SELECT seal - seal(path, leaf, size, "
          "status, row) + seal(path, leaf, size, status, row - ?3) FROM folders WHERE id = folder) "
          "WHERE row >= ?1 AND row < ?2",
          "UPDATE OR FAIL shared SET row = row - ?3 WHERE row >= ?1 AND row < ?2"}) {
      database_->run(sql, first, end, first - new_rows[first]);
    }
  }
  database_->run("DELETE FROM unused");
  database_->run("DELETE FROM folders WHERE id NOT IN (SELECT folder FROM entries)");
  last_folder_.reset();
}

std::optional<std::string> Catalogue::upload(std::int64_t key) {
  Rows rows = database_->query("SELECT bytes FROM uploads WHERE key = ?", key);
  return rows.next() ? std::optional(std::string(rows.bytes(0))) : std::nullopt;
}

void Catalogue::set_upload(std::int64_t key, std::optional<std::string_view> bytes) {
  database_->run("DELETE FROM uploads WHERE key = ?", key);
  if (bytes) database_->run("INSERT INTO uploads VALUES(?, ?)", key, *bytes);
}

std::vector<PlaceRecord> Catalogue::places() {
  std::vector<PlaceRecord> places;
  for (Rows rows =
           database_->query("SELECT seal = seal(kind, path, globs), kind, path, globs FROM places");
       rows.next();) {
    check_seal(rows);
    PlaceRecord& place = places.emplace_back(
        PlaceRecord{static_cast<PlaceKind>(rows.integer(1)), std::string(rows.bytes(2))});
    for (std::string_view globs = rows.bytes(3); !globs.empty();) {
      const std::string& glob =
          place.excluded_globs.emplace_back(globs.substr(0, globs.find('\0')));
      globs.remove_prefix(std::min(globs.size(), glob.size() + 1));
    }
  }
  return places;
}

void Catalogue::put_place(const PlaceRecord& place) {
  std::string globs;
  for (const std::string& glob : place.excluded_globs) globs += glob + '\0';
  database_->run("INSERT OR REPLACE INTO places VALUES(?1, ?2, ?3, seal(?1, ?2, ?3))",
                 static_cast<int>(place.kind), place.path, globs);
}

void Catalogue::erase_place(PlaceKind kind, std::string_view path) {
  database_->run("DELETE FROM places WHERE kind = ? AND path = ?", static_cast<int>(kind), path);
}

std::unordered_map<std::uint64_t, bool> Catalogue::suspects() {
  std::unordered_map<std::uint64_t, bool> suspects;
  for (Rows rows = database_->query("SELECT path_hash, crashed FROM suspects"); rows.next();) {
    suspects[rows.integer(0)] = rows.integer(1) != 0;
  }
  return suspects;
}

void Catalogue::set_suspect(std::uint64_t path_hash, std::optional<bool> crashed) {
  database_->run("DELETE FROM suspects WHERE path_hash = ?", path_hash);
  if (crashed) database_->run("INSERT INTO suspects VALUES(?, ?)", path_hash, *crashed);
}

void Catalogue::check_all(std::size_t rows) {
  if (Rows verdict = database_->query("PRAGMA integrity_check(1)");
      verdict.next() && verdict.bytes(0) != "ok") {
    throw damage(printable(verdict.bytes(0)));
  }
  places();
  not_copies();
  descriptor(Stage::staged);
  RowSet with_content(rows, false);
  for (Rows contents = database_->query("SELECT seal = seal(row, hash, width, height, pages, "
                                        "format) AND row BETWEEN 0 AND ? - 1, "
                                        "row FROM contents",
                                        rows);
       contents.next();) {
    check_seal(contents);
    with_content.insert(contents.integer(1));
  }
  RowSet named(rows, false);
  std::size_t pictures = 0;
  visit_all([&](const EntryRecord& entry) {
    if (!entry.row) return;
    if (*entry.row >= rows) throw damage("an entry has no vector");
    named.insert(*entry.row);
    ++pictures;
    if (entry.stamp.size == 0) return;
    if (!with_content.contains(*entry.row)) throw damage(kLostRecord);
    if (const auto bytes = entry.is_file ? std::nullopt : upload(entry.key);
        bytes && find_content(content_hash(*bytes)) != entry.row) {
      throw damage("the picture stored as '" + printable(entry.name) + "' fails its checksum");
    }
  });
  if (database_->integer("SELECT row FROM shared WHERE names IS NOT (SELECT count(*) FROM entries "
                         "WHERE entries.row = shared.row)") ||
      pictures != named.size() + further_names()) {
    throw damage("a copy has lost its entry");
  }
  const RowSet listed = named_rows(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    if (named.contains(row) != listed.contains(row)) throw damage("a vector has lost its entry");
  }
}

}  // namespace motifind
