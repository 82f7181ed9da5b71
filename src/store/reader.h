// Reading an index, also while another process writes to it.
#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/cache.h"
#include "base/row_set.h"
#include "store/catalogue.h"
#include "store/column.h"

namespace motifind {

/// What one commit left in the columns. Shared by all who read that commit.
struct Commit {
  std::int64_t revision = 0;
  /// None only while the index is new. The same object for as long as the descriptor is the same.
  std::shared_ptr<const DescriptorRecord> descriptor;
  std::map<std::string, ColumnReader, std::less<>> columns;
  std::size_t rows = 0;
  RowSet named_rows;
  /// By the folder's path, as `Snapshot::rows_under` found them.
  mutable Cache<RowSet> rows_under{8 << 20};

  const ColumnReader& column(std::string_view name) const;
  std::vector<ColumnState> column_states() const;
};

enum class Damage { refuse, tolerate };

/// Maps the columns that `catalogue` lists. Those that were touched since their commit are checked
/// against their checksums, except for the rows that `earlier` has vouched for.
std::shared_ptr<const Commit> load_commit(const std::filesystem::path& folder, Catalogue& catalogue,
                                          Damage damage, const Commit* earlier = nullptr);

/// Safe to use from many threads at once.
class Reader {
 public:
  explicit Reader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// A view of the latest commit, which later commits do not disturb. For one thread at a time.
  class Snapshot {
   public:
    explicit Snapshot(Reader& reader, Damage damage = Damage::refuse);
    ~Snapshot();
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;

    const std::filesystem::path& folder() const { return reader_.folder_; }
    Catalogue& catalogue() const { return *catalogue_; }
    const Commit& commit() const { return *commit_; }

    std::size_t pictures() const {
      return commit_->named_rows.size() + catalogue_->further_names();
    }
    /// The rows that have a name at or below `path`.
    std::shared_ptr<const RowSet> rows_under(const std::string& path) const;

    /// The same view, for another thread. None if the index has changed since, or if the reader has
    /// kMostForTwins snapshots, each of which holds files and a cache.
    std::unique_ptr<Snapshot> twin() const;

   private:
    Snapshot(const Snapshot& first, std::unique_ptr<Catalogue> catalogue)
        : reader_(first.reader_), catalogue_(std::move(catalogue)), commit_(first.commit_) {
      ++reader_.snapshots_;
    }

    Reader& reader_;
    std::unique_ptr<Catalogue> catalogue_;
    std::shared_ptr<const Commit> commit_;
  };

 private:
  /// None if each open catalogue is in use, or belongs to an index that has been replaced.
  std::unique_ptr<Catalogue> take_idle();
  std::unique_ptr<Catalogue> connect();
  std::shared_ptr<const Commit> commit_seen_by(Catalogue& catalogue);

  static constexpr int kMostForTwins = 8;

  const std::filesystem::path folder_;
  std::atomic<int> snapshots_ = 0;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Catalogue>> idle_;
  std::shared_ptr<const Commit> latest_;
};

}  // namespace motifind
