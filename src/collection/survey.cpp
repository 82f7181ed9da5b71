#include "collection/survey.h"

#include <algorithm>
#include <filesystem>
#include <span>

#include "base/natural_order.h"
#include "base/paths.h"

namespace motifind {

void Survey::compare(FoundFile found, const EntryRecord* known) {
  ++files_seen_;
  if (known == nullptr || known->stamp != found.stamp || known->status == EntryStatus::failed) {
    pending_.push_back({std::move(found), known != nullptr ? known->key : 0});
  } else if (known->status == EntryStatus::crashed) {
    summary_.failed.push_back({known->name, known->problem});
  } else {
    ++(known->row ? summary_.unchanged : summary_.ignored);
  }
}

void Survey::note_missing(const EntryRecord& entry) {
  missing_by_folder_[std::string(folder_of(entry.name))].push_back(
      {entry.key, entry.row.has_value()});
}

void Survey::note_mounts(Catalogue& catalogue, const std::string& folder,
                         bool holds_known_pictures) {
  any_up_from(folder, [&](std::string_view at) {
    const std::string path(at);
    const auto [known, is_new] = ancestors_.try_emplace(path);
    Ancestor& ancestor = known->second;
    // Then all the folders above it have been noted too.
    if (!is_new && (ancestor.holds_known_pictures || !holds_known_pictures)) return true;
    ancestor = {is_new ? is_mount_point(path) : ancestor.is_mount, holds_known_pictures};
    // Pictures that are here without their drive have been moved onto the one below for good.
    if (ancestor.is_mount || holds_known_pictures)
      places_.note_mount(catalogue, path, ancestor.is_mount);
    return false;
  });
}

void Survey::add_listing(Catalogue& catalogue, Listing listing) {
  if (!listed_.insert(listing.folder).second) return;
  summary_.ignored += listing.others;
  if (std::error_code error;
      listing.problem && (std::filesystem::exists(listing.folder, error) || error)) {
    const Outage outage = reachability_.note(listing.folder, *listing.problem);
    offline_.try_emplace(outage.folder, OfflineFolder{outage.folder, outage.reason});
  }

  std::unordered_map<std::string_view, FoundFile*> unmatched(listing.files.size());
  for (FoundFile& file : listing.files) unmatched.emplace(leaf_of(file.path), &file);
  const std::size_t first_pending = pending_.size();
  bool holds_known_pictures = false;
  catalogue.visit_folder(listing.folder, [&](const EntryRecord& entry) {
    const auto match = unmatched.extract(leaf_of(entry.name));
    holds_known_pictures |= match && entry.row;
    match ? compare(std::move(*match.mapped()), &entry) : note_missing(entry);
  });
  note_mounts(catalogue, listing.folder, holds_known_pictures);
  for (const auto& [leaf, file] : unmatched) compare(std::move(*file), nullptr);
  std::ranges::sort(std::span(pending_).subspan(first_pending), natural_less,
                    [&](const PendingFile& file) {
                      return std::string_view(file.found.path).substr(listing.folder.size());
                    });
}

void Survey::add_unlisted(Catalogue& catalogue, const std::string& path) {
  for (const std::string& folder : catalogue.folders_under(path)) {
    if (listed_.contains(folder) || missing_by_folder_.contains(folder)) continue;
    catalogue.visit_folder(folder, [&](const EntryRecord& entry) { note_missing(entry); });
  }
}

void Survey::add_file(Catalogue& catalogue, const std::string& path) {
  const std::optional<EntryRecord> known = catalogue.entry(path, true);
  struct stat status{};
  const bool exists = ::stat(path.c_str(), &status) == 0;
  if (exists && S_ISREG(status.st_mode)) {
    if (known) found_by_name_.insert(known->key);
    note_mounts(catalogue, std::string(folder_of(path)), known && known->row);
    compare({path, stamp_of(status)}, known ? &*known : nullptr);
    return;
  }
  if (exists && !S_ISDIR(status.st_mode)) ++summary_.ignored;
  if (known) note_missing(*known);
}

void Survey::settle_missing(Catalogue& catalogue,
                            const std::unordered_set<std::int64_t>& moved_keys) {
  std::unordered_set<std::int64_t> settled = found_by_name_;
  for (const auto& [folder, entries] : missing_by_folder_) {
    const std::optional<Outage> folder_outage = reachability_.outage_at(folder);
    for (const auto [key, is_picture] : entries) {
      if (moved_keys.contains(key) || !settled.insert(key).second) continue;
      std::optional<Outage> outage = folder_outage;
      if (const auto entry = outage ? std::nullopt : catalogue.entry(key)) {
        outage = reachability_.outage_of_file(entry->name);
      }
      if (!outage) {
        summary_.removed += catalogue.erase(key) && is_picture ? 1 : 0;
      } else if (is_picture) {
        ++summary_.offline;
        ++offline_.try_emplace(outage->folder, OfflineFolder{outage->folder, outage->reason})
              .first->second.pictures;
      }
    }
  }
  for (const auto& [path, folder] : offline_) summary_.offline_folders.push_back(folder);
}

}  // namespace motifind
