// Opening a collection and asking what it holds. Its other members are defined by the job they do.
#include "motifind/collection.h"

#include <cstdlib>

#include "collection/entries.h"
#include "collection/places.h"
#include "collection/reachability.h"
#include "collection/state.h"
#include "store/layout.h"

namespace motifind {
namespace fs = std::filesystem;
namespace {

fs::path environment_path(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::uint64_t bytes_in(const fs::path& folder) {
  std::uint64_t bytes = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    std::error_code error;
    const std::uint64_t size = file.file_size(error);
    if (!error) bytes += size;
  }
  return bytes;
}

std::optional<Entry> if_picture(Catalogue& catalogue, const std::optional<EntryRecord>& record) {
  return record && record->row ? std::optional(public_entry(catalogue, *record)) : std::nullopt;
}

}  // namespace

Collection::Collection(const fs::path& folder)
    : state_(std::make_unique<State>(resolved_path(folder))) {}
Collection::~Collection() = default;
Collection::Collection(Collection&&) noexcept = default;
Collection& Collection::operator=(Collection&&) noexcept = default;

fs::path Collection::default_folder() {
  if (fs::path named = environment_path("MOTIFIND_DB"); !named.empty()) return named;
  if (const fs::path data = environment_path("XDG_DATA_HOME"); data.is_absolute()) {
    return data / "motifind";
  }
  if (const fs::path home = environment_path("HOME"); !home.empty()) {
    return home / ".local/share/motifind";
  }
  throw Error(ErrorCode::invalid_argument, "HOME is not set, so the index's folder must be named");
}

const fs::path& Collection::folder() const { return state_->folder; }

std::optional<Entry> Collection::entry(EntryKey key) const {
  const Reader::Snapshot snapshot(state_->reader);
  Catalogue& catalogue = snapshot.catalogue();
  return if_picture(catalogue, catalogue.entry(static_cast<std::int64_t>(key)));
}

std::optional<Entry> Collection::entry_with_id(std::string_view id) const {
  const Reader::Snapshot snapshot(state_->reader);
  return if_picture(snapshot.catalogue(), snapshot.catalogue().entry(id, false));
}

Image Collection::thumbnail(EntryKey key, int long_side) const {
  const Reader::Snapshot snapshot(state_->reader);
  Image image;
  with_entry_source(
      snapshot.catalogue(), picture_record(snapshot.catalogue(), key),
      [&](const PictureSource& source) { image = motifind::thumbnail(source, long_side); });
  return image;
}

Descriptor Collection::descriptor() const {
  return state_->descriptor_of(Reader::Snapshot(state_->reader).commit());
}

std::size_t Collection::size() const { return Reader::Snapshot(state_->reader).pictures(); }

CollectionInfo Collection::info() const {
  const Reader::Snapshot snapshot(state_->reader);
  const Commit& commit = snapshot.commit();
  Catalogue& catalogue = snapshot.catalogue();
  CollectionInfo info{.pictures = snapshot.pictures(),
                      .unused_vectors = commit.rows - commit.named_rows.size(),
                      .descriptor = commit.descriptor ? commit.descriptor->spec : DescriptorSpec(),
                      .format_version = kFormatVersion,
                      .bytes = bytes_in(folder())};
  const Places places(catalogue);
  Reachability reachability(places);
  for (const auto& [path, root] : places.roots()) {
    const auto outage = reachability.outage_of_root(root);
    // A root that has moved away with all its pictures is only remembered in case it returns.
    if (outage && !has_entries_under(catalogue, path)) continue;
    info.roots.push_back(
        {path, root.excluded_globs, outage ? std::optional(outage->reason) : std::nullopt});
  }
  for (const EntryRecord& entry : catalogue.failed_entries()) {
    info.failed.push_back({entry.name, entry.problem});
  }
  return info;
}

}  // namespace motifind
