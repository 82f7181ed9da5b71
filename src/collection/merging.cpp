// Copying other indexes into this one.
#include <fmt/core.h>

#include <deque>
#include <map>
#include <set>
#include <shared_mutex>

#include "base/file.h"
#include "base/text.h"
#include "collection/descriptors.h"
#include "collection/entries.h"
#include "collection/features.h"
#include "collection/places.h"
#include "collection/state.h"

namespace motifind {
namespace fs = std::filesystem;
namespace {

struct Source {
  explicit Source(const fs::path& folder) : reader(resolved_path(folder)), snapshot(reader) {}

  Reader reader;
  Reader::Snapshot snapshot;
};

RowId copy_row(const Reader::Snapshot& source, RowId row, Writer& writer) {
  Features features;
  for (const auto& [name, column] : source.commit().columns) {
    features.cells.emplace(name, intact_cell(source, name, row));
  }
  const std::optional<ContentRecord> content = source.catalogue().content(row);
  if (!content) return writer.append(features.cells);
  features.content = *content;
  return store_features(writer, features);
}

bool holds_the_same(const Reader::Snapshot& source, RowId theirs, Writer& writer, RowId ours) {
  const auto their_content = source.catalogue().content(theirs);
  const auto our_content = writer.catalogue().content(ours);
  if (their_content && our_content) return their_content->hash == our_content->hash;
  return intact_cell(source, kVectorColumn, theirs) == writer.cell(kVectorColumn, ours);
}

/// Of two records of one file, the later stands. One id for two pictures is an error.
void copy_entry(const Reader::Snapshot& source, EntryRecord entry, Writer& writer, Intake& intake) {
  const std::optional<EntryRecord> ours = writer.catalogue().entry(entry.name, entry.is_file);
  const bool both_pictures = entry.row && ours && ours->row;
  const bool is_same = both_pictures && holds_the_same(source, *entry.row, writer, *ours->row);
  if (ours && !entry.is_file && !is_same) {
    throw Error(ErrorCode::bad_input,
                fmt::format("the id '{}' stands for another picture in {}, so nothing was merged",
                            printable(entry.name), printable(source.folder().native())));
  }
  if (is_same || (ours && ours->stamp.changed >= entry.stamp.changed)) {
    intake.unchanged += both_pictures ? 1 : 0;
    return;
  }
  const auto upload =
      entry.is_file || entry.stamp.size == 0 ? std::nullopt : source.catalogue().upload(entry.key);
  entry.key = ours ? ours->key : 0;
  const std::size_t rows_before = writer.rows();
  if (entry.row) {
    entry.row = copy_row(source, *entry.row, writer);
    ++(both_pictures ? intake.updated : intake.added);
  }
  const bool is_first = !ours && writer.rows() != rows_before;
  const std::int64_t key =
      is_first ? writer.catalogue().put_first(entry) : writer.catalogue().put(entry);
  if (upload) writer.catalogue().set_upload(key, *upload);
}

void copy_entries(const Reader::Snapshot& source, const Places& ours, Writer& writer,
                  Intake& intake) {
  source.catalogue().visit_all([&](EntryRecord&& entry) {
    if (entry.is_file && ours.was_removed(entry.name)) return;
    copy_entry(source, std::move(entry), writer, intake);
  });
}

/// After the entries, as a removal or a glob stands only if no source has kept such pictures.
void copy_choices(const std::deque<Source>& sources, const Places& ours, Catalogue& catalogue) {
  std::map<std::string, std::set<std::string>> globs;
  for (const Source& source : sources) {
    for (PlaceRecord& place : source.snapshot.catalogue().places()) {
      if (ours.roots().contains(place.path) || ours.was_removed(place.path) ||
          (place.kind == PlaceKind::removed && has_entries_under(catalogue, place.path))) {
        continue;
      }
      if (place.kind == PlaceKind::folder_root) {
        std::set<std::string>& all = globs[place.path];
        all.insert(place.excluded_globs.begin(), place.excluded_globs.end());
        place.excluded_globs.assign(all.begin(), all.end());
      }
      catalogue.put_place(place);
    }
    for (const ContentPair& pair : source.snapshot.catalogue().not_copies()) {
      catalogue.set_not_copies(pair, true);
    }
  }
  Places merged(catalogue);
  for (const auto& [root, all] : globs) merged.spare_pictures(catalogue, root);
}

}  // namespace

Intake Collection::merge(std::span<const fs::path> folders) {
  std::deque<Source> sources;
  std::optional<DescriptorSpec> spec;
  for (const fs::path& path : folders) {
    const Reader::Snapshot& source = sources.emplace_back(path).snapshot;
    if (source.folder() == folder()) {
      throw naming_file(path,
                        {ErrorCode::invalid_argument, "an index cannot be merged into itself"});
    }
    if (source.commit().rows == 0) continue;
    const DescriptorSpec theirs = stored_descriptor(source.commit()).spec();
    if (spec && *spec != theirs) throw naming_file(path, descriptor_mismatch(theirs, *spec));
    spec = theirs;
  }

  const std::shared_lock shared(state_->rewriting);
  WriteAccess access(*state_, Writer::IfAbsent::create);
  settle_descriptor(access, spec ? DescriptorChoice::exactly(*spec) : DescriptorChoice());
  Intake intake;
  access.use([&](Writer& writer) {
    writer.commit();
    const Places ours(writer.catalogue());
    for (const Source& source : sources) copy_entries(source.snapshot, ours, writer, intake);
    copy_choices(sources, ours, writer.catalogue());
    writer.commit();
  });
  return intake;
}

}  // namespace motifind
