#include "collection/places.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/paths.h"
#include "collection/globs.h"

namespace motifind {
namespace {

std::string_view path_of(const std::string& path) { return path; }
std::string_view path_of(const std::pair<const std::string, PlaceRecord>& root) {
  return root.first;
}

/// The paths of a set or a map that are `top` or lie below it.
template <class Sorted>
std::vector<std::string> paths_within(const Sorted& places, const std::string& top) {
  std::vector<std::string> paths;
  if (places.contains(top)) paths.push_back(top);
  const std::string folder = as_folder(top);
  for (auto at = places.upper_bound(folder); at != places.end() && path_of(*at).starts_with(folder);
       ++at) {
    paths.emplace_back(path_of(*at));
  }
  return paths;
}

/// Whether a root's glob matches this path, or a folder between the two.
bool excludes(const std::string& root, const std::string& glob, std::string_view path) {
  return any_up_from(path, [&](std::string_view at) {
    return at.size() > root.size() && glob_matches(glob, std::string(at), as_folder(root).size());
  });
}

}  // namespace

bool is_mount_point(const std::string& folder) {
#ifdef STATX_ATTR_MOUNT_ROOT
  if (struct statx status{}; ::statx(AT_FDCWD, folder.c_str(), 0, 0, &status) == 0 &&
                             (status.stx_attributes_mask & STATX_ATTR_MOUNT_ROOT) != 0) {
    return (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
  }
#endif
  struct stat own{};
  struct stat parent{};
  return ::stat(folder.c_str(), &own) == 0 && ::stat((folder + "/..").c_str(), &parent) == 0 &&
         own.st_dev != parent.st_dev;
}

Places::Places(Catalogue& catalogue) {
  for (PlaceRecord& place : catalogue.places()) {
    has_globs_ |= !place.excluded_globs.empty();
    if (place.kind == PlaceKind::mount) {
      mounts_.insert(place.path);
    } else if (place.kind == PlaceKind::removed) {
      removed_.insert(place.path);
    } else {
      roots_[place.path] = place;
    }
  }
}

bool Places::leaves_out(const std::string& path) const {
  if (removed_.contains(path)) return true;
  const auto excludes_path = [&](std::string_view folder) {
    const auto root = roots_.find(folder);
    return root != roots_.end() &&
           std::ranges::any_of(root->second.excluded_globs, [&](const std::string& glob) {
             return glob_matches(glob, path, as_folder(folder).size());
           });
  };
  return has_globs_ && any_up_from(folder_of(path), excludes_path);
}

bool Places::was_removed(std::string_view path) const {
  return any_up_from(path, [&](std::string_view at) { return removed_.contains(at); });
}

bool Places::leaves_some_out(const std::string& folder) const {
  const auto has_globs = [&](const std::string& root) {
    return !roots_.at(root).excluded_globs.empty();
  };
  return !paths_within(removed_, folder).empty() ||
         (has_globs_ && std::ranges::any_of(paths_within(roots_, folder), has_globs));
}

bool Places::covers(const std::string& path) const {
  bool is_reached = false;
  any_up_from(path, [&](std::string_view at) {
    is_reached = roots_.contains(at);
    return is_reached || leaves_out(std::string(at));
  });
  return is_reached;
}

bool Places::lies_below_a_root(std::string_view path) const {
  return path != "/" &&
         any_up_from(folder_of(path), [&](std::string_view at) { return roots_.contains(at); });
}

void Places::forget(Catalogue& catalogue, PlaceKind kind, const std::string& path) {
  catalogue.erase_place(kind, path);
  kind == PlaceKind::mount     ? mounts_.erase(path)
  : kind == PlaceKind::removed ? removed_.erase(path)
                               : roots_.erase(path);
}

void Places::add_globs(Catalogue& catalogue, PlaceRecord& root,
                       const std::vector<std::string>& globs) {
  std::vector<std::string>& own = root.excluded_globs;
  if (std::ranges::count(globs, "") != 0) own.clear();
  const std::size_t known = own.size();
  for (const std::string& glob : globs) {
    if (!glob.empty() && std::ranges::count(own, glob) == 0) own.push_back(glob);
  }
  has_globs_ |= !own.empty();
  // What was named earlier yields to a glob that is given now.
  for (const std::string& nested : paths_within(roots_, root.path)) {
    const auto excludes_it = [&](const std::string& glob) {
      return excludes(root.path, glob, nested);
    };
    if (std::any_of(own.begin() + known, own.end(), excludes_it)) {
      forget(catalogue, roots_.at(nested).kind, nested);
    }
  }
}

void Places::include(Catalogue& catalogue, const std::string& path, bool is_folder,
                     const std::vector<std::string>& globs) {
  for (const std::string& gone : paths_within(removed_, path)) {
    // One that lay below no root was kept only so that no link would lead back to it.
    if (gone == path || !lies_below_a_root(gone)) forget(catalogue, PlaceKind::removed, gone);
  }
  const PlaceKind kind = is_folder ? PlaceKind::folder_root : PlaceKind::file_root;
  const bool has_globs = is_folder && !globs.empty();
  if (const auto known = roots_.find(path); known != roots_.end() && known->second.kind != kind) {
    forget(catalogue, known->second.kind, path);
  }
  if (!has_globs && covers(path)) return;
  PlaceRecord& root = roots_.try_emplace(path, PlaceRecord{kind, path}).first->second;
  if (has_globs) add_globs(catalogue, root, globs);
  catalogue.put_place(root);
}

void Places::note_mount(Catalogue& catalogue, const std::string& folder, bool is_mount) {
  if (is_mount && folder != "/" && mounts_.insert(folder).second) {
    catalogue.put_place({PlaceKind::mount, folder});
  }
  if (!is_mount && mounts_.contains(folder)) forget(catalogue, PlaceKind::mount, folder);
}

void Places::remove(Catalogue& catalogue, const std::string& path) {
  for (const std::string& root : paths_within(roots_, path))
    forget(catalogue, roots_.at(root).kind, root);
  for (const std::string& mount : paths_within(mounts_, path))
    forget(catalogue, PlaceKind::mount, mount);
  for (const std::string& gone : paths_within(removed_, path))
    forget(catalogue, PlaceKind::removed, gone);
  catalogue.put_place({PlaceKind::removed, path});
  removed_.insert(path);
}

void Places::carry_over(Catalogue& catalogue, const std::string& from, const std::string& to) {
  for (const std::string& gone : paths_within(removed_, from)) {
    const std::string place = to + gone.substr(from.size());
    if (gone == from || removed_.contains(place)) continue;
    remove(catalogue, place);
  }
  for (const std::string& root : paths_within(roots_, from)) {
    if (!roots_.contains(root) || roots_.at(root).excluded_globs.empty()) continue;
    std::vector<std::string> globs = roots_.at(root).excluded_globs;
    for (std::string& glob : globs) {
      if (is_within(glob, from)) glob.replace(0, from.size(), to);
    }
    include(catalogue, to + root.substr(from.size()), true, globs);
  }
}

void Places::spare_pictures(Catalogue& catalogue, const std::string& root) {
  PlaceRecord& record = roots_.at(root);
  if (record.excluded_globs.empty()) return;
  catalogue.visit_under(root, [&](const EntryRecord& entry) {
    if (!entry.row || covers(entry.name)) return;
    std::erase_if(record.excluded_globs,
                  [&](const std::string& glob) { return excludes(root, glob, entry.name); });
  });
  catalogue.put_place(record);
}

}  // namespace motifind
