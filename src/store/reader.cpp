#include "store/reader.h"

#include <stdexcept>
#include <utility>

#include "store/layout.h"

namespace motifind {
namespace {

/// The same files in an earlier commit, if they were and still are usable.
const ColumnReader* same_files(const Commit* earlier, const ColumnState& state) {
  if (earlier == nullptr) return nullptr;
  const auto found = earlier->columns.find(state.name);
  if (found == earlier->columns.end()) return nullptr;
  const ColumnReader& column = found->second;
  return column.state().generation == state.generation && !column.has_shrunk() ? &column : nullptr;
}

}  // namespace

const ColumnReader& Commit::column(std::string_view name) const {
  const auto found = columns.find(name);
  if (found == columns.end()) throw std::logic_error("no column " + std::string(name));
  return found->second;
}

std::vector<ColumnState> Commit::column_states() const {
  std::vector<ColumnState> states;
  states.reserve(columns.size());
  for (const auto& [name, column] : columns) states.push_back(column.state());
  return states;
}

std::shared_ptr<const Commit> load_commit(const std::filesystem::path& folder, Catalogue& catalogue,
                                          Damage damage, const Commit* earlier) {
  const auto commit = std::make_shared<Commit>();
  commit->revision = catalogue.revision();
  for (const ColumnState& state : catalogue.columns()) {
    const ColumnReader& column =
        commit->columns.try_emplace(state.name, folder, state).first->second;
    const ColumnReader* known = same_files(earlier, state);
    if (damage == Damage::refuse && !column.is_untouched()) {
      const std::size_t vouched = known && column.is_whole() ? known->state().rows : 0;
      const std::size_t damaged = column.damaged_rows(vouched).size();
      if (damaged != 0) throw damaged_column(folder, state, damaged);
    }
    if (state.name != kVectorColumn) continue;
    commit->rows = state.rows;
    // Another descriptor means another generation of vectors, so a fit is not read at each commit.
    if (known) {
      commit->descriptor = earlier->descriptor;
    } else if (auto descriptor = catalogue.descriptor()) {
      commit->descriptor = std::make_shared<const DescriptorRecord>(std::move(*descriptor));
    }
  }
  if (commit->revision != 0 && !commit->descriptor) {
    throw damaged_catalogue(catalogue.database().file(), "it names no descriptor");
  }
  commit->named_rows = catalogue.named_rows(commit->rows);
  return commit;
}

std::unique_ptr<Catalogue> Reader::take_idle() {
  const std::lock_guard lock(mutex_);
  while (!idle_.empty()) {
    auto catalogue = std::move(idle_.back());
    idle_.pop_back();
    if (!catalogue->database().has_moved()) return catalogue;
  }
  return nullptr;
}

std::unique_ptr<Catalogue> Reader::connect() {
  if (auto idle = take_idle()) return idle;
  {
    const std::lock_guard lock(mutex_);
    latest_.reset();  // The index may have been made anew, and then repeats the old revisions.
  }
  const FolderState state = inspect_folder(folder_);
  if (state == FolderState::absent) throw no_index(folder_);
  return std::make_unique<Catalogue>(state == FolderState::index ? open_catalogue(folder_)
                                                                 : blank_catalogue());
}

std::shared_ptr<const Commit> Reader::commit_seen_by(Catalogue& catalogue) {
  const std::int64_t revision = catalogue.revision();
  const std::lock_guard lock(mutex_);
  bool is_current = latest_ && latest_->revision == revision;
  if (is_current) {
    for (const auto& [name, column] : latest_->columns) is_current &= !column.has_shrunk();
  }
  if (!is_current) latest_ = load_commit(folder_, catalogue, Damage::refuse, latest_.get());
  return latest_;
}

Reader::Snapshot::Snapshot(Reader& reader, Damage damage)
    : reader_(reader), catalogue_(reader.connect()) {
  for (std::int64_t failed_revision = -1; !commit_;) {
    catalogue_->database().run("BEGIN");
    const std::int64_t revision = catalogue_->revision();
    try {
      commit_ = damage == Damage::refuse ? reader.commit_seen_by(*catalogue_)
                                         : load_commit(reader.folder_, *catalogue_, damage);
    } catch (const Error&) {
      // A writer may have replaced the files since this transaction began.
      if (std::exchange(failed_revision, revision) == revision) throw;
      catalogue_->database().roll_back();
    }
  }
  ++reader.snapshots_;
}

std::shared_ptr<const RowSet> Reader::Snapshot::rows_under(const std::string& path) const {
  if (auto known = commit_->rows_under.find(path)) return known;
  return commit_->rows_under.keep(path, catalogue_->rows_under(path, commit_->rows),
                                  commit_->rows / 8);
}

std::unique_ptr<Reader::Snapshot> Reader::Snapshot::twin() const {
  const Database& own = catalogue_->database();
  if (reader_.snapshots_ >= kMostForTwins || own.has_moved()) return nullptr;
  std::unique_ptr<Catalogue> other = reader_.take_idle();
  if (!other) other = std::make_unique<Catalogue>(open_catalogue(folder()));
  if (own.has_moved()) return nullptr;  // Then `other` may belong to its successor.
  other->database().run("BEGIN");
  std::unique_ptr<Snapshot> twin(new Snapshot(*this, std::move(other)));
  return twin->catalogue_->revision() == commit_->revision ? std::move(twin) : nullptr;
}

Reader::Snapshot::~Snapshot() {
  --reader_.snapshots_;
  catalogue_->database().roll_back();
  if (commit_->revision == 0) return;  // Perhaps the stand-in for a catalogue that is being made.
  const std::lock_guard lock(reader_.mutex_);
  reader_.idle_.push_back(std::move(catalogue_));
}

}  // namespace motifind
