#include "collection/walk.h"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>

#include "base/hash.h"
#include "base/natural_order.h"
#include "base/paths.h"

namespace motifind {
namespace {

struct CloseFolder {
  void operator()(DIR* folder) const { ::closedir(folder); }
};

const dirent* next_name(DIR* folder) {
  errno = 0;
  return ::readdir(folder);
}

}  // namespace

bool Shard::holds(std::string_view path) const {
  return count == 1 || hash64(path) % count == number;
}

Walker::Walker(const Places& places, const std::string& index_folder, Shard shard)
    : places_(places), index_folder_(index_folder), shard_(shard), claimed_{index_folder} {
  for (const auto& [path, root] : places.roots()) claimed_.insert(path);
}

void Walker::start_at(const std::string& folder) {
  if (is_within(folder, index_folder_)) return;
  start_ = folder;
  std::error_code error;
  const std::string real_path = std::filesystem::canonical(folder, error);
  if (error || real_path == folder) {
    waiting_.push_back({folder, folder});
  } else if (const auto target = claim_target(folder, "")) {  // A root has become a link.
    waiting_.push_back({folder, *target});
  }
}

std::optional<Listing> Walker::next() {
  if (waiting_.empty()) return std::nullopt;
  const Folder folder = std::move(waiting_.back());
  waiting_.pop_back();

  Listing listing{.folder = as_folder(folder.path)};
  Children children;
  read_folder(folder, listing, children);
  std::ranges::sort(children.links, natural_less);
  for (const std::string& link : children.links) follow_link(link, folder, listing, children);
  std::erase_if(listing.files, [&](const FoundFile& file) { return !shard_.holds(file.path); });
  std::ranges::sort(children.folders, natural_less,
                    [](const Folder& child) { return leaf_of(child.path); });
  waiting_.insert(waiting_.end(), children.folders.rbegin(), children.folders.rend());
  return listing;
}

void Walker::read_folder(const Folder& folder, Listing& listing, Children& children) const {
  const std::unique_ptr<DIR, CloseFolder> stream(::opendir(folder.path.c_str()));
  if (!stream) {
    listing.problem = std::generic_category().message(errno);
    return;
  }
  const std::string real_folder = as_folder(folder.real_path);
  const bool is_linked = real_folder != listing.folder;

  while (const dirent* item = next_name(stream.get())) {
    const std::string_view name = item->d_name;
    if (name == "." || name == "..") continue;
    std::string path = listing.folder + item->d_name;
    // Passing over other shards' files here spares asking the system about each.
    if ((item->d_type == DT_REG && !shard_.holds(path)) || places_.leaves_out(path)) continue;
    struct stat status{};
    if (item->d_type == DT_DIR) {
      status.st_mode = S_IFDIR;
    } else if (::fstatat(::dirfd(stream.get()), item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
      if (errno != ENOENT) listing.files.push_back({std::move(path)});
      continue;
    }
    if (is_linked && places_.was_removed(real_folder + item->d_name)) continue;
    if (S_ISDIR(status.st_mode)) {
      std::string real_path = real_folder + item->d_name;
      if (!claimed_.contains(real_path)) {
        children.folders.push_back({std::move(path), std::move(real_path)});
      }
    } else if (S_ISLNK(status.st_mode)) {
      children.links.push_back(std::move(path));
    } else if (S_ISREG(status.st_mode) &&
               !(is_linked && claimed_.contains(real_folder + item->d_name))) {
      listing.files.push_back({std::move(path), stamp_of(status)});
    } else if (shard_.holds(path)) {
      ++listing.others;
    }
  }
  if (errno != 0) listing.problem = std::generic_category().message(errno);
}

void Walker::follow_link(const std::string& link, const Folder& folder, Listing& listing,
                         Children& children) {
  struct stat status{};
  const bool leads_to_files =
      ::stat(link.c_str(), &status) == 0 && (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode));
  const auto target = leads_to_files ? claim_target(link, folder.real_path) : std::nullopt;
  if (!target) {
    listing.others += shard_.holds(link) ? 1 : 0;
  } else if (S_ISDIR(status.st_mode)) {
    children.folders.push_back({link, *target});
  } else {
    listing.files.push_back({link, stamp_of(status)});
  }
}

std::optional<std::string> Walker::claim_target(const std::string& link,
                                                const std::string& real_parent) {
  std::error_code error;
  std::string target = std::filesystem::canonical(link, error);
  if (error || is_within(real_parent, target) || is_within(start_, target) ||
      is_within(target, index_folder_) || claimed_.contains(target) ||
      places_.was_removed(target)) {
    return std::nullopt;
  }
  // A file may lie in an excluded store, as under git-annex, and be wanted by its link alone.
  const bool is_stored_away = places_.lies_below_a_root(target) && !places_.covers(target) &&
                              std::filesystem::is_regular_file(target, error);
  if (!is_stored_away &&
      any_up_from(target, [&](std::string_view at) { return claimed_.contains(at); })) {
    return std::nullopt;
  }
  claimed_.insert(target);
  return target;
}

}  // namespace motifind
