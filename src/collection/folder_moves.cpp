#include "collection/folder_moves.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "base/paths.h"
#include "collection/reachability.h"

namespace motifind {
namespace {

constexpr std::size_t kSampled = 100;

}  // namespace

bool FolderMoves::is_mostly_at(Catalogue& catalogue, const std::string& from,
                               const std::string& to) {
  const auto [known, is_new] = samples_.try_emplace(from);
  std::vector<std::string>& sample = known->second;
  if (is_new) {
    std::vector<std::string> all;
    catalogue.visit_under(from, [&](const EntryRecord& entry) {
      if (entry.row) all.push_back(entry.name.substr(from.size()));
    });
    for (std::size_t i = 0; i < all.size(); i += all.size() / kSampled + 1)
      sample.push_back(all[i]);
  }
  const auto is_there = [&](const std::string& rest) {
    std::error_code ignored;
    return std::filesystem::exists(to + rest, ignored);
  };
  return 2 * std::ranges::count_if(sample, is_there) > std::ssize(sample);
}

void FolderMoves::follow(Catalogue& catalogue, std::string_view from_file, std::string_view to_file,
                         const std::unordered_set<std::int64_t>& moved_keys) {
  const auto parent = [](std::string_view path) {
    return std::string(without_final_slash(folder_of(path)));
  };
  for (std::string from(from_file), to(to_file); from != to && leaf_of(from) == leaf_of(to);) {
    from = parent(from);
    to = parent(to);
    if (to == "/" || !places_.leaves_some_out(from) || !judged_.emplace(from, to).second) continue;
    if (!is_vacant(from) || !is_mostly_at(catalogue, from, to)) continue;
    bool was_known = false;
    catalogue.visit_under(to, [&](const EntryRecord& entry) {
      was_known |= entry.row && entry.key <= last_known_key_ && !moved_keys.contains(entry.key);
    });
    if (was_known) continue;
    places_.carry_over(catalogue, from, to);
    new_places_.insert(to);
  }
}

void FolderMoves::hand_over(Catalogue& catalogue, const Places& earlier, const Shard& shard) {
  std::vector<std::int64_t> keys;
  for (const auto& from : std::views::keys(earlier.roots())) {
    if (!is_vacant(from)) continue;
    for (const auto& to : std::views::keys(places_.roots())) {
      if (earlier.roots().contains(to) || !is_mostly_at(catalogue, from, to)) continue;
      catalogue.visit_under(from, [&](const EntryRecord& entry) {
        const std::string path = to + entry.name.substr(from.size());
        struct stat status{};
        if (shard.holds(path) || ::stat(path.c_str(), &status) != 0) return;
        const FileStamp stamp = stamp_of(status);
        if (stamp.size == entry.stamp.size && stamp.modified == entry.stamp.modified) {
          keys.push_back(entry.key);
        }
      });
    }
  }
  for (const std::int64_t key : keys) catalogue.erase(key);
}

std::size_t FolderMoves::drop_left_out(Catalogue& catalogue) const {
  std::size_t pictures = 0;
  for (const std::string& folder : new_places_) {
    std::vector<EntryRecord> unwanted;
    catalogue.visit_under(folder, [&](EntryRecord&& entry) {
      if (!places_.covers(entry.name)) unwanted.push_back(std::move(entry));
    });
    for (const EntryRecord& entry : unwanted) {
      pictures += catalogue.erase(entry.key) && entry.row ? 1 : 0;
    }
  }
  return pictures;
}

}  // namespace motifind
