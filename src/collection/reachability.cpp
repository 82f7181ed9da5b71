#include "collection/reachability.h"

#include <algorithm>
#include <filesystem>

#include "base/paths.h"

namespace motifind {
namespace fs = std::filesystem;
namespace {

/// The folder that holds a root's files.
std::string_view folder_of_root(const PlaceRecord& root) {
  return without_final_slash(root.kind == PlaceKind::file_root ? folder_of(root.path) : root.path);
}

/// File systems and file managers leave these in any folder.
bool is_clutter(const fs::directory_entry& file) {
  const std::string name = file.path().filename();
  return name.starts_with('.') || name == "lost+found" || name == "Thumbs.db" ||
         name == "desktop.ini";
}

bool holds_nothing(const fs::directory_iterator& files) {
  return std::all_of(files, fs::directory_iterator(), is_clutter);
}

}  // namespace

bool is_vacant(const std::string& folder) {
  std::error_code error;
  const fs::directory_iterator files(folder, error);
  return error ? !fs::exists(folder, error) : holds_nothing(files);
}

Reachability::Reachability(const Places& places) : places_(places) {
  for (const auto& [path, root] : places.roots()) {
    if (!places.lies_below_a_root(path)) anchors_.emplace(folder_of_root(root));
  }
}

std::optional<Outage> Reachability::outage_at(std::string_view folder) {
  folder = without_final_slash(folder);
  if (const auto known = known_.find(folder); known != known_.end()) return known->second;
  const std::string path(folder);
  return known_.emplace(path, look_at(path)).first->second;
}

std::optional<Outage> Reachability::outage_of_file(const std::string& path) {
  if (auto outage = outage_at(folder_of(path))) return outage;
  std::error_code error;
  const fs::path target = fs::read_symlink(path, error);
  if (error || fs::exists(path, error)) return std::nullopt;
  const fs::path folder = (folder_of(path) / target).lexically_normal().parent_path();
  const fs::directory_iterator files(folder, error);
  if (error) return Outage{folder, "it cannot be reached"};
  return holds_nothing(files) ? std::optional(Outage{folder, "it is empty"}) : std::nullopt;
}

std::optional<Outage> Reachability::outage_of_root(const PlaceRecord& root) {
  return outage_at(folder_of_root(root));
}

Outage Reachability::note(std::string_view folder, const std::string& reason) {
  const std::string path(without_final_slash(folder));
  return *(known_[path] = outage_at(path).value_or(Outage{path, reason}));
}

std::optional<Outage> Reachability::look_at(const std::string& folder) {
  std::string mount;
  if (any_up_from(folder, [&](std::string_view at) {
        return places_.mounts().contains(at) && !is_mount_point(mount = at);
      })) {
    return Outage{mount, "its drive is not mounted"};
  }
  std::error_code error;
  const bool is_anchor = anchors_.contains(folder) || places_.mounts().contains(folder) ||
                         fs::is_symlink(folder, error);
  const fs::directory_iterator files(folder, error);
  if (!error) {
    return is_anchor && holds_nothing(files) ? std::optional(Outage{folder, "it is empty"})
                                             : std::nullopt;
  }
  if (folder != "/") {
    if (auto above = outage_at(folder_of(folder))) return above;
  }
  if (error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory) {
    return Outage{folder, error.message()};
  }
  return is_anchor ? std::optional(Outage{folder, "it is missing"}) : std::nullopt;
}

}  // namespace motifind
