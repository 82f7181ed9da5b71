// One run of `index`: walk, compare, read what is new, and settle what is missing.
#include <algorithm>
#include <shared_mutex>

#include "base/file.h"
#include "base/natural_order.h"
#include "base/paths.h"
#include "collection/adding_regions.h"
#include "collection/descriptors.h"
#include "collection/entries.h"
#include "collection/ingest.h"
#include "collection/planning.h"
#include "collection/rebuild.h"
#include "collection/state.h"
#include "store/layout.h"

namespace motifind {
namespace fs = std::filesystem;
namespace {

/// The walk pauses for this many files to be read, so that memory does not grow with their number.
constexpr std::size_t kMostPending = 250'000;

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

/// A path that is missing stands only if the index knows it.
std::string resolve_argument(Collection::State& state, const fs::path& path, bool is_shard) {
  std::string resolved = resolved_path(path);
  struct stat status{};
  if (::stat(resolved.c_str(), &status) == 0) return resolved;
  const int reason = errno;
  if (inspect_folder(state.folder) == FolderState::index) {
    const Reader::Snapshot snapshot(state.reader, Damage::tolerate);
    if (auto known = indexed_path(snapshot.catalogue(), path)) return *known;
    // Its pictures may all lie in other shards.
    const Places places(snapshot.catalogue());
    const auto is_root = [&](std::string_view at) { return places.roots().contains(at); };
    if (is_shard && any_up_from(resolved, is_root)) return resolved;
  }
  throw system_error("cannot index", path, reason);
}

/// Where two roots link to one place, a run that walks only one leaves the other its names. Returns
/// how many entries have theirs back.
std::size_t restore_names(Catalogue& catalogue, const Places& places, const PathSet& starts,
                          const MoveFinder& moves) {
  std::size_t restored = 0;
  for (const EntryRecord& entry : moves.relinked()) {
    const auto is_start = [&](std::string_view at) { return starts.contains(at); };
    if (any_up_from(entry.name, is_start) || !places.covers(entry.name)) continue;
    catalogue.put(entry);
    ++restored;
  }
  return restored;
}

/// Each file counts once, so these leave the outcome that an earlier step gave them.
void recount(std::size_t files, std::size_t& from, std::size_t& to) {
  files = std::min(files, from);
  from -= files;
  to += files;
}

/// The descriptor for new pictures. Regions that an index lacks are added after the refresh.
Descriptor descriptor_for_refresh(WriteAccess& access, DescriptorChoice choice) {
  const StoredState stored = stored_state(access);
  if (stored.rows != 0 && choice.regions == true) {
    static_cast<void>(Descriptor(completed(choice, stored.descriptor)));  // It may have none.
    choice.regions.reset();
  }
  return settle_descriptor(access, choice);
}

/// Without a descriptor, it only settles moves, copies and deletions.
void refresh(WriteAccess& access, const std::string& index_folder, const PathSet& named,
             const std::optional<Descriptor>& descriptor, const IndexOptions& options,
             IndexSummary& summary) {
  Places places = access.use([](Writer& writer) { return Places(writer.catalogue()); });
  const PathSet starts = access.use([&](Writer& writer) {
    Catalogue& catalogue = writer.catalogue();
    const Places earlier = places;
    PathSet planned =
        plan_walks(catalogue, places, named, options.exclude.value_or(std::vector<std::string>()),
                   named.empty() || options.rebuild);
    if (options.shard.count > 1) {
      FolderMoves(catalogue, places).hand_over(catalogue, earlier, options.shard);
    }
    return planned;
  });

  Reachability reachability(places);
  Survey survey(places, reachability, summary);
  MoveFinder moves = access.use(
      [&](Writer& writer) { return MoveFinder(writer.catalogue(), places, reachability); });
  Ingest ingest(access, descriptor, options, moves, summary);
  Walker walker(places, index_folder, options.shard);
  for (const std::string& start : starts) {
    if (std::error_code ignored; fs::exists(start, ignored) && !is_folder(start)) continue;
    for (walker.start_at(start); auto listing = walker.next();) {
      access.use(
          [&](Writer& writer) { survey.add_listing(writer.catalogue(), std::move(*listing)); });
      if (survey.pending_count() >= kMostPending) ingest.read(survey.take_pending());
      if (options.progress && !options.progress({"scanning", survey.files_seen()})) {
        throw Error(ErrorCode::cancelled, "interrupted");
      }
    }
  }
  access.use([&](Writer& writer) {
    for (const std::string& start : starts) {
      survey.add_unlisted(writer.catalogue(), start);
      if (!options.shard.holds(start)) continue;
      if (!survey.has_listed(folder_of(start)) || places.leaves_out(start)) {
        survey.add_file(writer.catalogue(), start);
      }
    }
  });
  ingest.read(survey.take_pending());
  access.use([&](Writer& writer) {
    survey.settle_missing(writer.catalogue(), moves.claimed());
    recount(restore_names(writer.catalogue(), places, starts, moves), summary.moved,
            summary.unchanged);
    const std::size_t dropped = moves.folders().drop_left_out(writer.catalogue());
    summary.added -= std::min(dropped, summary.added);
  });
  if (descriptor) ingest.read_suspects();
}

/// A refresh with no descriptor comes first, so that moved files are found, and one with the new
/// descriptor last, for the files that are new or have changed.
void rebuild(WriteAccess& access, const std::string& index_folder, const PathSet& named,
             const IndexOptions& options, IndexSummary& summary) {
  IndexSummary first;
  refresh(access, index_folder, named, std::nullopt, options, first);
  access.use([](Writer& writer) { writer.commit(); });
  summary = {.added = first.added, .moved = first.moved, .removed = first.removed};
  summary.decoded = rebuild_vectors(access, options);
  summary.updated = first.updated + first.unchanged;
  refresh(access, index_folder, named, descriptor_for_refresh(access, options.descriptor), options,
          summary);
}

}  // namespace

IndexSummary Collection::index(std::span<const fs::path> paths, const IndexOptions& options) {
  check_choice(options.descriptor, folder());
  if (options.shard.number >= options.shard.count) {
    throw Error(ErrorCode::invalid_argument, "a shard's number must be less than their count");
  }
  PathSet named;
  for (const fs::path& path : paths) {
    named.insert(resolve_argument(*state_, path, options.shard.count > 1));
  }

  const std::lock_guard one_run(state_->indexing);
  std::unique_lock alone(state_->rewriting, std::defer_lock);
  std::shared_lock shared(state_->rewriting, std::defer_lock);
  const bool wants_regions = options.descriptor.regions == true;
  options.rebuild || wants_regions ? alone.lock() : shared.lock();
  WriteAccess access(*state_, named.empty() ? Writer::IfAbsent::fail : Writer::IfAbsent::create);
  IndexSummary summary;
  try {
    if (options.rebuild && stored_state(access).rows != 0) {
      rebuild(access, folder(), named, options, summary);
    } else {
      refresh(access, folder(), named, descriptor_for_refresh(access, options.descriptor), options,
              summary);
    }
    if (wants_regions && !options.rebuild)
      recount(add_regions(access, options), summary.unchanged, summary.updated);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::cancelled) throw;
    summary.interrupted = true;
  }
  access.use([](Writer& writer) { writer.commit(); });

  if (options.rebuild) summary.unchanged = 0;  // The first refresh has counted them.
  std::ranges::sort(summary.failed, natural_less, &Failure::path);
  std::ranges::sort(summary.multi_page, natural_less, &MultiPageFile::path);
  return summary;
}

}  // namespace motifind
