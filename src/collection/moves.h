// Recognising that a new name is a known file that has moved.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "collection/folder_moves.h"
#include "collection/reachability.h"
#include "store/catalogue.h"

namespace motifind {

/// A file takes over an entry with its content if that entry
///  - is another name for it through a link,
///  - was deleted, or
///  - is offline and has the same leaf name and time, as when a whole root has moved. Otherwise a
///    copy made elsewhere would cost an unplugged drive its entry.
class MoveFinder {
 public:
  MoveFinder(Catalogue& catalogue, Places& places, Reachability& reachability)
      : reachability_(reachability), folders_(catalogue, places) {}

  /// The key of the entry that this new file replaces. Each is given out once.
  std::optional<std::int64_t> claim(Catalogue& catalogue, RowId row, const std::string& path,
                                    const FileStamp& stamp);

  const std::unordered_set<std::int64_t>& claimed() const { return claimed_; }
  /// As they were: the claimed entries that are still there, and whose new name is a link's.
  const std::vector<EntryRecord>& relinked() const { return relinked_; }
  const FolderMoves& folders() const { return folders_; }

 private:
  /// The earlier entries of one row, looked for on disk once however many copies arrive.
  struct Origins {
    std::multimap<std::string, std::int64_t> by_real_path;
    std::multimap<std::string, std::int64_t> deleted_by_leaf;
    std::multimap<std::pair<std::string, std::int64_t>, std::int64_t> offline_by_leaf_and_time;
  };

  Origins look_for(Catalogue& catalogue, RowId row);

  Reachability& reachability_;
  std::unordered_map<RowId, Origins> origins_;
  std::unordered_set<std::int64_t> claimed_;
  std::vector<EntryRecord> relinked_;
  FolderMoves folders_;
};

}  // namespace motifind
