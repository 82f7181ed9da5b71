// The folders that an index covers, and what it leaves out of them.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "store/catalogue.h"

namespace motifind {

using PathSet = std::set<std::string, std::less<>>;

/// Also true of a bind mount, where the system can tell.
bool is_mount_point(const std::string& folder);

/// A copy of the catalogue's places. Changes are made to both.
class Places {
 public:
  explicit Places(Catalogue& catalogue);

  const std::map<std::string, PlaceRecord, std::less<>>& roots() const { return roots_; }
  const PathSet& mounts() const { return mounts_; }

  /// Whether a walk passes over this file or folder. The folders above it are not considered.
  bool leaves_out(const std::string& path) const;
  bool was_removed(std::string_view path) const;
  /// Whether something below this folder was removed, or a root at or below it has globs.
  bool leaves_some_out(const std::string& folder) const;

  /// Whether a refresh from a root above reaches this path.
  bool covers(const std::string& path) const;
  bool lies_below_a_root(std::string_view path) const;

  /// Makes a refresh reach `path`, which becomes a root unless one covers it already. The globs are
  /// added to those that it has; an empty one first clears those.
  void include(Catalogue& catalogue, const std::string& path, bool is_folder,
               const std::vector<std::string>& globs = {});
  void note_mount(Catalogue& catalogue, const std::string& folder, bool is_mount);
  /// Makes a refresh pass over `path` and all that lies below it.
  void remove(Catalogue& catalogue, const std::string& path);
  /// Gives a folder's new place the globs and the removals of its old one.
  void carry_over(Catalogue& catalogue, const std::string& from, const std::string& to);
  /// Drops the globs of this root that would cost the catalogue a picture at the next refresh.
  void spare_pictures(Catalogue& catalogue, const std::string& root);

 private:
  void forget(Catalogue& catalogue, PlaceKind kind, const std::string& path);
  void add_globs(Catalogue& catalogue, PlaceRecord& root, const std::vector<std::string>& globs);

  std::map<std::string, PlaceRecord, std::less<>> roots_;
  PathSet mounts_;
  PathSet removed_;
  bool has_globs_ = false;
};

}  // namespace motifind
