// Comparing what is on disk with what the catalogue knows, without opening a file.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "collection/reachability.h"
#include "collection/walk.h"
#include "motifind/indexing.h"

namespace motifind {

/// A file that is new, or may have changed.
struct PendingFile {
  FoundFile found;
  std::int64_t key = 0;  ///< Of the entry that has its name.
};

class Survey {
 public:
  /// Borrows them all.
  Survey(Places& places, Reachability& reachability, IndexSummary& summary)
      : places_(places), reachability_(reachability), summary_(summary) {}

  void add_listing(Catalogue& catalogue, Listing listing);
  /// Once all the folders are listed: notes the known folders at or below `path` that were not.
  void add_unlisted(Catalogue& catalogue, const std::string& path);
  /// A file that was named by itself, and that no listing holds.
  void add_file(Catalogue& catalogue, const std::string& path);

  bool has_listed(std::string_view folder) const { return listed_.contains(folder); }

  std::size_t files_seen() const { return files_seen_; }
  std::size_t pending_count() const { return pending_.size(); }
  std::vector<PendingFile> take_pending() { return std::exchange(pending_, {}); }

  /// Counts each entry that was not found as offline, or erases it, unless it has moved.
  void settle_missing(Catalogue& catalogue, const std::unordered_set<std::int64_t>& moved_keys);

 private:
  struct MissingEntry {
    std::int64_t key;
    bool is_picture;
  };

  struct Ancestor {
    bool is_mount = false;
    bool holds_known_pictures = false;
  };

  void compare(FoundFile found, const EntryRecord* known);
  void note_mounts(Catalogue& catalogue, const std::string& folder, bool holds_known_pictures);
  void note_missing(const EntryRecord& entry);

  Places& places_;
  Reachability& reachability_;
  IndexSummary& summary_;
  std::size_t files_seen_ = 0;
  std::vector<PendingFile> pending_;
  PathSet listed_;
  std::unordered_map<std::string, Ancestor> ancestors_;  ///< What `note_mounts` has met.
  std::unordered_set<std::int64_t> found_by_name_;
  std::map<std::string, std::vector<MissingEntry>, std::less<>> missing_by_folder_;
  std::map<std::string, OfflineFolder> offline_;
};

}  // namespace motifind
