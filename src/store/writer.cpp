#include "store/writer.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <set>
#include <utility>

#include "base/text.h"
#include "store/layout.h"

namespace motifind {
namespace fs = std::filesystem;
namespace {

constexpr std::chrono::seconds kCommitInterval(1);

File lock_folder(const fs::path& folder, Writer::IfAbsent if_absent) {
  const FolderState state = inspect_folder(folder);
  if (state != FolderState::index && if_absent == Writer::IfAbsent::fail) throw no_index(folder);
  if (state == FolderState::absent) {
    std::error_code ignored;  // mkdir then gives the reason.
    fs::create_directories(folder.parent_path(), ignored);
    // Private, as an index tells what pictures its owner has.
    if (::mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) {
      throw system_error("cannot create", folder);
    }
  }
  File lock(folder / kLockFile, O_RDWR | O_CREAT);
  if (::flock(lock.descriptor(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw system_error("cannot lock", lock.path());
    throw Error(ErrorCode::busy,
                fmt::format("another motifind is writing to {}; try again when it has finished",
                            printable(folder.native())));
  }
  return lock;
}

std::unique_ptr<Database> open_for_writing(const fs::path& folder) {
  if (inspect_folder(folder) != FolderState::index) create_catalogue(folder);
  auto database = open_catalogue(folder);
  database->run_script(
      "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
      "PRAGMA cache_size = -32768; BEGIN IMMEDIATE");
  return database;
}

bool is_sound(const ColumnReader& column) {
  return column.is_untouched() || column.damaged_rows().empty();
}

}  // namespace

Writer::Writer(fs::path folder, IfAbsent if_absent, Damage damage)
    : folder_(std::move(folder)),
      lock_(lock_folder(folder_, if_absent)),
      catalogue_(open_for_writing(folder_)) {
  // The next commit vouches for the files as they are then, so they are checked first.
  const auto commit = load_commit(folder_, catalogue_, damage);
  for (const auto& [name, column] : commit->columns) {
    columns_.try_emplace(name, folder_, column.state());
  }
  for (const ColumnState& state : catalogue_.columns(Stage::staged)) {
    if (!is_sound(ColumnReader(folder_, state))) {
      drop_staged();
      break;
    }
    staged_.try_emplace(state.name, folder_, state);
  }
}

std::size_t Writer::rows() const {
  const auto vectors = columns_.find(kVectorColumn);
  return vectors == columns_.end() ? 0 : vectors->second.state().rows;
}

void Writer::start(const DescriptorRecord& descriptor, const std::vector<ColumnState>& columns) {
  stage(descriptor, columns);
  adopt_staged();
}

RowId Writer::append(const Cells& cells, Stage stage) {
  RowId row = 0;
  for (auto& [name, column] : stage == Stage::current ? columns_ : staged_) {
    row = column.state().rows;
    const auto cell = cells.find(name);
    column.append(cell != cells.end() ? cell->second : std::string(column.state().row_bytes, '\0'));
  }
  return row;
}

std::string Writer::cell(std::string_view column, RowId row, Stage stage) const {
  return (stage == Stage::current ? columns_ : staged_).at(std::string(column)).row(row);
}

void Writer::commit() {
  for (const Stage stage : {Stage::current, Stage::staged}) {
    std::vector<ColumnState> states;
    for (auto& [name, column] : stage == Stage::current ? columns_ : staged_) {
      states.push_back(column.sync());
    }
    if (catalogue_.columns(stage) != states) catalogue_.set_columns(stage, states);
  }
  if (files_changed_) File(folder_, O_RDONLY).sync();

  Database& database = catalogue_.database();
  const auto changes = [&] { return database.integer("SELECT total_changes()").value_or(0); };
  if (changes() != committed_changes_) {
    database.run_script("UPDATE state SET revision = revision + 1; COMMIT; BEGIN IMMEDIATE");
    committed_changes_ = changes();
  }
  if (std::exchange(files_changed_, false)) delete_unlisted_files();
  last_commit_ = std::chrono::steady_clock::now();
}

void Writer::commit_if_due() {
  if (std::chrono::steady_clock::now() - last_commit_ >= kCommitInterval) commit();
}

std::shared_ptr<const Commit> Writer::committed(Damage damage) {
  commit();
  return load_commit(folder_, catalogue_, damage);
}

ColumnWriter Writer::next_generation(std::string_view name, std::size_t row_bytes) {
  // Above every generation that a commit has named, so that no reader has these files mapped.
  const std::int64_t generation = catalogue_.revision() + 1;
  files_changed_ = true;
  return {folder_, {.name = std::string(name), .generation = generation, .row_bytes = row_bytes}};
}

void Writer::replace_column(ColumnWriter column) {
  const std::string name = column.state().name;
  drop_column(name);
  columns_.try_emplace(name, std::move(column));
}

void Writer::drop_column(std::string_view name) {
  columns_.erase(std::string(name));
  files_changed_ = true;
}

std::size_t Writer::stage(const DescriptorRecord& descriptor,
                          const std::vector<ColumnState>& columns) {
  if (staged_.empty() || catalogue_.descriptor(Stage::staged) != descriptor) {
    drop_staged();
    catalogue_.set_descriptor(Stage::staged, descriptor);
    for (const ColumnState& column : columns) {
      staged_.try_emplace(column.name, next_generation(column.name, column.row_bytes));
    }
  }
  return staged_.begin()->second.state().rows;
}

void Writer::adopt_staged() {
  catalogue_.adopt_staged_descriptor();
  columns_ = std::exchange(staged_, {});
  files_changed_ = true;
}

void Writer::drop_staged() {
  catalogue_.set_descriptor(Stage::staged, std::nullopt);
  staged_.clear();
  files_changed_ = true;
}

void Writer::delete_unlisted_files() {
  std::set<std::string> listed;
  for (const Stage stage : {Stage::current, Stage::staged}) {
    for (const ColumnState& state : catalogue_.columns(stage)) {
      listed.insert({state.data_file(), state.checksum_file()});
    }
  }
  std::error_code ignored;  // A file that stays is only wasted space.
  for (const fs::directory_entry& file : fs::directory_iterator(folder_, ignored)) {
    const std::string name = file.path().filename();
    if (is_column_file(name) && !listed.contains(name)) fs::remove(file, ignored);
  }
}

}  // namespace motifind
