// Telling a deleted file from one that is out of reach.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "collection/places.h"

namespace motifind {

/// Whether a folder is missing, or holds only what file managers leave behind.
bool is_vacant(const std::string& folder);

struct Outage {
  std::string folder;
  std::string reason;
};

/// A folder is offline if it cannot be read, if its drive is not mounted, or if it is missing or
/// empty and a drive may have been there: at an outermost root, a mount point or a link. Any other
/// folder that is missing was deleted.
class Reachability {
 public:
  /// Borrows `places`.
  explicit Reachability(const Places& places);

  /// Why the files of `folder` cannot be seen now; none if those that are absent are really gone.
  /// Each folder is looked at once.
  std::optional<Outage> outage_at(std::string_view folder);

  /// The same for one file, which may be a link into a folder that has gone.
  std::optional<Outage> outage_of_file(const std::string& path);
  std::optional<Outage> outage_of_root(const PlaceRecord& root);

  /// Records a failure that the caller has met, and that a second look might not meet again.
  Outage note(std::string_view folder, const std::string& reason);

 private:
  std::optional<Outage> look_at(const std::string& folder);

  const Places& places_;
  PathSet anchors_;
  std::map<std::string, std::optional<Outage>, std::less<>> known_;
};

}  // namespace motifind
