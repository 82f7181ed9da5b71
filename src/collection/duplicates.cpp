// Finding the copies in a collection.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/natural_order.h"
#include "base/parallel.h"
#include "collection/duplicates_stock.h"
#include "collection/state.h"
#include "copies/grouping.h"

namespace motifind {
namespace {

/// A RAW file is read through its preview, and a file of several pages through its first. Neither
/// shows all that the file holds, so only its very bytes are a copy of it.
bool can_have_edited_copies(const ContentRecord& content) {
  return content.pages == 1 && content.format != "raw";
}

/// Not the most detail, as some enlargements cannot be told from an original.
constexpr std::string_view kMostPixels = "has the most pixels";

/// What a copy with this edit lacks and the keeper has.
std::string_view merit_over(Edit edit) {
  switch (edit) {
    case Edit::cropped:
      return "is not cropped";
    case Edit::bordered:
      return "has no border";
    case Edit::shrunk:
      return kMostPixels;
    case Edit::enlarged:
      return "is not enlarged";
    case Edit::grey:
      return "is in colour";
    case Edit::watermarked:
      return "has no watermark";
    case Edit::flattened:
      return "has its transparency";
    case Edit::recompressed:
      return "lost the least to compression";
    default:
      return "";
  }
}

std::string_view words_for(copies::Merit merit) {
  constexpr std::array kWords{
      "has a video",        "has a location",    "has keywords or a caption",
      "has a capture time", "has more metadata", "is not reduced to a palette",
      "is sharper",         "is not sharpened"};
  static_assert(kWords.size() == static_cast<std::size_t>(copies::Merit::unsharpened) + 1);
  return kWords.at(static_cast<std::size_t>(merit));
}

class Report {
 public:
  Report(Stock& stock, const std::set<ContentPair>& marks) : stock_(stock), marks_(marks) {}

  /// Adds the picture's files. `relation` is null for the keeper's picture, which comes first.
  void add(std::size_t picture, const copies::Relation* relation) {
    const ContentRecord& content = stock_.pictures()[picture].content;
    Copy copy;
    if (relation != nullptr) {
      copy.kind = relation->same_pixels ? CopyKind::same_pixels : CopyKind::edited;
      copy.edits = relation->edits[1];
      for (const Edit edit : relation->flaws[1]) add_merit(merit_over(edit));
      for (const copies::Merit merit : relation->merits[0]) add_merit(words_for(merit));
      leads_ = leads_ || relation->advantage > 0;
    }
    for (const StockFile& file : stock_.files(picture)) {
      const EntryRecord& record = file.record;
      copy.entry = {EntryKey{record.key}, record.name,    record.is_file,
                    content.width,        content.height, std::uint64_t(record.stamp.size)};
      copy.is_new = file.is_new();
      copy.links = file.links;
      group_.files.push_back(copy);
      group_.kind = std::max(group_.kind, copy.kind);
      files_.push_back(&file);
      if (marks_.contains({content.hash, content.hash})) break;
    }
  }

  DuplicateGroup finish() {
    if (files_.size() < 2) return {};
    const auto pixels = [](const Copy& copy) {
      return std::int64_t{copy.entry.width} * copy.entry.height;
    };
    if (pixels(std::ranges::max(group_.files, {}, pixels)) > pixels(group_.files[0]))
      std::ranges::replace(merits_, kMostPixels, "is not shrunk");
    if (merits_.empty() && leads_) add_merit("is nearest to the source");
    if (merits_.empty()) {
      const auto is_no_newer = [&](const StockFile* file) {
        return file->record.stamp.modified <= files_[0]->record.stamp.modified;
      };
      const auto others = std::span(files_).subspan(1);
      add_merit("is as good as the others");
      add_merit(!files_[0]->is_new() && std::ranges::all_of(others, &StockFile::is_new)
                    ? "is in the collection already"
                : std::ranges::none_of(others, is_no_newer) ? "is the oldest"
                                                            : "comes first by date and name");
    }
    const std::string_view last = merits_.back();
    merits_.pop_back();
    group_.reason =
        fmt::format("{}{}{}", fmt::join(merits_, ", "), merits_.empty() ? "" : " and ", last);
    std::ranges::sort(
        group_.files.begin() + 1, group_.files.end(), [](const Copy& a, const Copy& b) {
          return a.kind != b.kind ? a.kind < b.kind : natural_less(a.entry.name, b.entry.name);
        });
    return std::move(group_);
  }

 private:
  void add_merit(std::string_view merit) {
    if (!merit.empty() && std::ranges::count(merits_, merit) == 0) merits_.push_back(merit);
  }

  Stock& stock_;
  const std::set<ContentPair>& marks_;
  DuplicateGroup group_;
  std::vector<const StockFile*> files_;
  std::vector<std::string_view> merits_;
  bool leads_ = false;  ///< Whether the keeper is better than some copy, for any reason.
};

/// Groups of edited copies, by the pictures' places in the stock.
std::vector<copies::Group> find_edited(Stock& stock, const std::set<ContentPair>& marks,
                                       const DuplicateOptions& options) {
  std::vector<std::uint32_t> places;
  std::vector<copies::Sketch> sketches;
  for (std::uint32_t place = 0; place < stock.pictures().size(); ++place) {
    const StockPicture& picture = stock.pictures()[place];
    if (!can_have_edited_copies(picture.content)) continue;
    places.push_back(place);
    sketches.push_back({picture.signature, {picture.content.width, picture.content.height}});
  }
  const auto hash_of = [&](std::uint32_t i) { return stock.pictures()[places[i]].content.hash; };
  const copies::Gallery gallery{
      sketches, [&](std::uint32_t i, std::size_t pixels) { return stock.look(places[i], pixels); },
      [&](std::uint32_t a, std::uint32_t b) { return marks.contains({hash_of(a), hash_of(b)}); },
      [&](std::uint32_t a, std::uint32_t b) {
        return is_preferred(stock.files(places[a]).front(), stock.files(places[b]).front());
      }};
  std::optional<std::size_t> first_new;
  if (options.against)
    first_new = std::ranges::lower_bound(places, stock.first_new()) - places.begin();
  auto groups = copies::find_groups(gallery, first_new, options.threads, options.progress);
  for (copies::Group& group : groups) {
    group.keeper = places[group.keeper];
    for (copies::Member& member : group.members) member.picture = places[member.picture];
  }
  return groups;
}

}  // namespace

Duplicates Collection::duplicates(const DuplicateOptions& options) const {
  const Reader::Snapshot snapshot(state_->reader);
  std::set<ContentPair> marks;
  for (const auto& [one, other] : snapshot.catalogue().not_copies()) {
    marks.insert({{one, other}, {other, one}});
  }
  Stock stock(snapshot, options);
  std::vector<copies::Group> groups = find_edited(stock, marks, options);

  std::vector<bool> grouped(stock.pictures().size());
  for (const copies::Group& group : groups) {
    grouped[group.keeper] = true;
    for (const copies::Member& member : group.members) grouped[member.picture] = true;
  }
  for (std::uint32_t i = options.against ? stock.first_new() : 0; i < grouped.size(); ++i) {
    if (!grouped[i] && stock.pictures()[i].files.size() > 1) groups.push_back({i});
  }

  std::vector<DuplicateGroup> reports(groups.size());
  parallel_for(groups.size(), options.threads, "checking", options.progress,
               [&](std::size_t i, unsigned) {
                 Report report(stock, marks);
                 report.add(groups[i].keeper, nullptr);
                 for (const auto& [picture, relation] : groups[i].members)
                   report.add(picture, &relation);
                 reports[i] = report.finish();
               });
  std::erase_if(reports, [&](const DuplicateGroup& group) {
    const auto fresh = std::ranges::count_if(group.files, &Copy::is_new);
    return fresh == std::ssize(group.files) || (options.against && fresh == 0);
  });
  std::ranges::sort(reports, [](const DuplicateGroup& a, const DuplicateGroup& b) {
    return natural_less(a.files[0].entry.name, b.files[0].entry.name);
  });
  Duplicates found = stock.summary();
  found.groups = std::move(reports);
  return found;
}

}  // namespace motifind
