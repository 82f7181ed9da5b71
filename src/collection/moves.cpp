#include "collection/moves.h"

#include <filesystem>

#include "base/paths.h"

namespace motifind {
namespace {

template <class Map>
std::optional<std::int64_t> take(Map& keys, typename Map::iterator at) {
  if (at == keys.end()) return std::nullopt;
  return keys.extract(at).mapped();
}

}  // namespace

MoveFinder::Origins MoveFinder::look_for(Catalogue& catalogue, RowId row) {
  Origins origins;
  for (const EntryRecord& entry : catalogue.entries_of(row)) {
    if (!entry.is_file) continue;
    const std::string leaf(leaf_of(entry.name));
    std::error_code error;
    const std::string real_path = std::filesystem::canonical(entry.name, error);
    if (!error) {
      origins.by_real_path.emplace(real_path, entry.key);
    } else if (error != std::errc::no_such_file_or_directory &&
               error != std::errc::not_a_directory) {
      continue;
    } else if (reachability_.outage_of_file(entry.name)) {
      origins.offline_by_leaf_and_time.emplace(std::pair(leaf, entry.stamp.modified), entry.key);
    } else {
      origins.deleted_by_leaf.emplace(leaf, entry.key);
    }
  }
  return origins;
}

std::optional<std::int64_t> MoveFinder::claim(Catalogue& catalogue, RowId row,
                                              const std::string& path, const FileStamp& stamp) {
  const auto [at, is_new] = origins_.try_emplace(row);
  if (is_new) at->second = look_for(catalogue, row);
  auto& [present, deleted, offline] = at->second;
  const std::size_t candidates = present.size() + deleted.size() + offline.size();

  const std::string leaf(leaf_of(path));
  std::error_code ignored;
  const std::string real_path = present.empty() ? "" : std::filesystem::canonical(path, ignored);
  std::optional<std::int64_t> key = take(present, present.find(real_path));
  const bool is_relinked = key && real_path != path;
  if (!key) key = take(deleted, deleted.find(leaf));
  if (!key) key = take(offline, offline.find({leaf, stamp.modified}));
  if (!key) key = take(deleted, deleted.begin());

  // Most rows have one name, and a second look at those is cheaper than remembering millions.
  if (is_new && candidates <= 1) origins_.erase(at);
  if (!key) return std::nullopt;
  claimed_.insert(*key);
  if (const auto origin = catalogue.entry(*key)) {
    folders_.follow(catalogue, origin->name, path, claimed_);
    if (is_relinked) relinked_.push_back(*origin);
  }
  return key;
}

}  // namespace motifind
