// What follows from the move of a whole folder.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "collection/places.h"
#include "motifind/indexing.h"

namespace motifind {

/// A folder has moved if it is gone or empty, most of its pictures' names are at the new place, and
/// the index knew no picture there. So its globs and removals never cost another folder a picture.
class FolderMoves {
 public:
  /// Borrows `places`. Entries that the catalogue has now count as known.
  FolderMoves(Catalogue& catalogue, Places& places)
      : places_(places), last_known_key_(catalogue.last_key()) {}

  /// Carries over the places of each folder that has moved with this file. `moved_keys` are those
  /// of the entries that have a new name.
  void follow(Catalogue& catalogue, std::string_view from, std::string_view to,
              const std::unordered_set<std::int64_t>& moved_keys);

  /// For a shard, whose files mostly belong to others once their root has moved: erases the entries
  /// of each `earlier` root that those will find, unchanged, in a root that is new.
  void hand_over(Catalogue& catalogue, const Places& earlier, const Shard& shard);

  /// Erases what came in before its folder's move was known. Returns how many were pictures.
  std::size_t drop_left_out(Catalogue& catalogue) const;

 private:
  bool is_mostly_at(Catalogue& catalogue, const std::string& from, const std::string& to);

  Places& places_;
  const std::int64_t last_known_key_;
  std::set<std::pair<std::string, std::string>> judged_;
  /// By folder, the rest of the paths of some of its pictures.
  std::map<std::string, std::vector<std::string>> samples_;
  PathSet new_places_;
};

}  // namespace motifind
