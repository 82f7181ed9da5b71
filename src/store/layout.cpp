#include "store/layout.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cstdio>

#include "base/file.h"
#include "base/text.h"
#include "store/column.h"

namespace motifind {
namespace fs = std::filesystem;
namespace {

constexpr int kApplicationId = 0x4D'54'46'44;  // "MTFD"
constexpr std::string_view kDraftFile = "catalogue.draft";

constexpr const char* kSchema = R"(
CREATE TABLE state(revision INTEGER NOT NULL);
INSERT INTO state VALUES(0);
CREATE TABLE descriptors(staged INTEGER PRIMARY KEY, name, version, size, regions, grid_rows,
                         grid_columns, seal, fit);
CREATE TABLE columns(name, staged, generation, row_bytes, rows, stamp, seal,
                     PRIMARY KEY(name, staged)) WITHOUT ROWID;
CREATE TABLE contents(row INTEGER PRIMARY KEY, hash, width, height, pages, format, seal);
CREATE INDEX contents_by_hash ON contents(substr(hash, 1, 4));
CREATE TABLE unused(row INTEGER PRIMARY KEY, seal);
CREATE TABLE shared(row INTEGER PRIMARY KEY, names);
CREATE TABLE folders(id INTEGER PRIMARY KEY, path UNIQUE);
CREATE TABLE entries(key INTEGER PRIMARY KEY AUTOINCREMENT, folder INTEGER, leaf, size, modified,
                     changed, status, row INTEGER, problem, seal, UNIQUE(folder, leaf));
CREATE INDEX entries_by_row ON entries(row);
CREATE TABLE uploads(key INTEGER PRIMARY KEY, bytes);
CREATE TABLE places(kind, path, globs, seal, PRIMARY KEY(kind, path)) WITHOUT ROWID;
CREATE TABLE not_copies(one, other, seal, PRIMARY KEY(one, other)) WITHOUT ROWID;
CREATE TABLE suspects(path_hash INTEGER PRIMARY KEY, crashed);
)";

/// What file systems and file managers put into any folder.
bool is_clutter(std::string_view name) { return name == "lost+found" || name == ".DS_Store"; }

}  // namespace

FolderState inspect_folder(const fs::path& folder) {
  std::error_code error;
  if (fs::exists(folder / kCatalogueFile, error)) return FolderState::index;
  fs::directory_iterator files(folder, error);
  if (error == std::errc::no_such_file_or_directory) return FolderState::absent;
  if (error) throw system_error("cannot use as an index", folder, error.value());
  FolderState state = FolderState::absent;
  for (const fs::directory_entry& file : files) {
    const std::string name = file.path().filename();
    if (name == kLockFile || name == kDraftFile) {
      state = FolderState::begun;
    } else if (is_clutter(name)) {
      continue;
    } else if (fs::exists(folder / kCatalogueFile, error)) {
      return FolderState::index;  // Another process has made it meanwhile.
    } else if (is_column_file(name) || name.starts_with(kCatalogueFile) || name == kJournalFile) {
      throw damaged_catalogue(folder / kCatalogueFile, "it is missing");
    } else {
      throw Error(ErrorCode::bad_index,
                  fmt::format("{} holds other things ({}) and is not an index; name a new or empty "
                              "folder",
                              printable(folder.native()), printable(name)));
    }
  }
  return state;
}

Error no_index(const fs::path& folder) {
  return {ErrorCode::not_found, fmt::format("there is no index at {}; make one with `motifind "
                                            "index FOLDER`",
                                            printable(folder.native()))};
}

Error damaged_catalogue(const fs::path& file, std::string_view reason) {
  return {ErrorCode::bad_index,
          fmt::format("{} is damaged ({}); restore the index from a backup, or delete its folder "
                      "and index the pictures again",
                      printable(file.native()), reason)};
}

void create_catalogue(const fs::path& folder) {
  const fs::path draft = folder / kDraftFile;
  std::remove(draft.c_str());
  {
    Database database(draft, Database::Open::create);
    database.run_script(fmt::format("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN; {}"
                                    "PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT;"
                                    "PRAGMA journal_mode = WAL",
                                    kSchema, kApplicationId, kFormatVersion)
                            .c_str());
  }
  File(draft, O_RDONLY).sync();
  if (std::rename(draft.c_str(), (folder / kCatalogueFile).c_str()) != 0) {
    throw system_error("cannot write", draft);
  }
}

std::unique_ptr<Database> open_catalogue(const fs::path& folder) {
  auto database = std::make_unique<Database>(folder / kCatalogueFile, Database::Open::existing);
  if (database->integer("PRAGMA application_id") != kApplicationId) {
    throw damaged_catalogue(database->file(), "it is empty, or not motifind's");
  }
  const std::int64_t version = database->integer("PRAGMA user_version").value_or(0);
  if (version > kFormatVersion) {
    throw Error(ErrorCode::bad_index,
                fmt::format("the index at {} has format version {}, newer than the {} that this "
                            "motifind reads; upgrade motifind",
                            printable(folder.native()), version, kFormatVersion));
  }
  if (version < 1) throw damaged_catalogue(database->file(), "it has no format version");
  // The log is emptied when the last connection closes.
  database->run_script("PRAGMA journal_size_limit = 0; PRAGMA cell_size_check = ON");
  return database;
}

std::unique_ptr<Database> blank_catalogue() {
  auto database = std::make_unique<Database>(":memory:", Database::Open::create);
  database->run_script(kSchema);
  return database;
}

}  // namespace motifind
