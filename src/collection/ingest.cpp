#include "collection/ingest.h"

#include <new>
#include <utility>

#include "base/parallel.h"
#include "image/reading.h"

namespace motifind {

Ingest::Ingest(WriteAccess& access, std::optional<Descriptor> descriptor,
               const IndexOptions& options, MoveFinder& moves, IndexSummary& summary)
    : access_(access),
      descriptor_(std::move(descriptor)),
      options_(options),
      summary_(summary),
      journal_(access.use([](Writer& writer) { return CrashJournal(writer); })),
      moves_(moves) {
  access.use([&](Writer& writer) {
    rows_before_ = writer.rows();
    suspects_ = writer.catalogue().suspects();
  });
}

void Ingest::read(std::vector<PendingFile> files) {
  std::erase_if(files, [&](const PendingFile& file) {
    const bool is_suspect = !suspects_.empty() && suspects_.contains(path_hash(file.found.path));
    if (is_suspect) suspect_files_.push_back(file);
    return is_suspect;
  });
  const std::size_t earlier = std::exchange(files_read_, files_read_ + files.size());
  const auto report = [&](const Progress& now) {
    return !options_.progress || options_.progress({now.stage, earlier + now.done, files_read_});
  };
  parallel_for(files.size(), options_.threads, "reading", report,
               [&](std::size_t index, unsigned worker) { read_one(files[index], worker); });
}

void Ingest::read_suspects() {
  parallel_for(suspect_files_.size(), 1, "retrying", options_.progress,
               [&](std::size_t i, unsigned) {
                 const PendingFile& file = suspect_files_[i];
                 const std::uint64_t hash = path_hash(file.found.path);
                 if (!suspects_[hash]) {
                   access_.use([](Writer& writer) { writer.commit(); });
                   read_one(file, 0);
                 }
                 access_.use([&](Writer& writer) {
                   if (suspects_[hash]) {
                     record_failure(writer, file, {ErrorCode::bad_input, "it crashes the decoder"},
                                    EntryStatus::crashed);
                   }
                   writer.catalogue().set_suspect(hash, std::nullopt);
                 });
               });
}

void Ingest::read_one(const PendingFile& file, unsigned worker) {
  std::optional<RowId> row;
  std::optional<Features> features;
  std::optional<Error> failure;
  try {
    with_picture_file(file.found.path, [&](std::string_view bytes) {
      const ContentHash hash = content_hash(bytes);
      row = access_.use([&](Writer& writer) {
        writer.commit_if_due();
        return writer.catalogue().find_content(hash);
      });
      if (row || !descriptor_) return;
      const CrashJournal::Decoding decoding(journal_, worker, file.found.path);
      features = extract_features(*descriptor_, bytes, hash);
    });
  } catch (const Error& error) {
    failure = error;  // If it was the index's own, the next use of the writer throws it again.
  } catch (const std::bad_alloc&) {
    failure = Error(ErrorCode::too_large, "there is not enough memory to read it");
  }

  access_.use([&](Writer& writer) {
    if (failure) {
      const bool is_other_file = failure->code() == ErrorCode::not_a_picture;
      record_failure(writer, file, *failure,
                     is_other_file ? EntryStatus::ignored : EntryStatus::failed);
    } else if (features) {
      ++summary_.decoded;
      if (features->content.pages > 1) {
        summary_.multi_page.push_back({file.found.path, features->content.pages});
      }
      record_picture(writer, file, store_features(writer, *features));
    } else if (row) {
      record_picture(writer, file, *row);
    }
    writer.commit_if_due();
  });
}

void Ingest::record_picture(Writer& writer, const PendingFile& file, RowId row) {
  Catalogue& catalogue = writer.catalogue();
  EntryRecord entry{.key = file.key,
                    .name = file.found.path,
                    .stamp = file.found.stamp.value_or(FileStamp()),
                    .row = row};
  std::optional<EntryRecord> old = file.key != 0 ? catalogue.entry(file.key) : std::nullopt;
  if (old && old->name != entry.name) {  // Another name for the file has taken the entry over.
    old.reset();
    entry.key = 0;
  }
  const auto origin = !old && row < rows_before_
                          ? moves_.claim(catalogue, row, entry.name, entry.stamp)
                          : std::nullopt;
  if (origin) {
    entry.key = *origin;
    ++summary_.moved;
  } else if (old && old->row) {
    ++(old->row == row ? summary_.unchanged : summary_.updated);
  } else {
    ++summary_.added;
    // An imported vector of this very file has stood in for it until now.
    const std::optional<EntryRecord> stand_in = catalogue.entry(entry.name, false);
    if (stand_in && stand_in->stamp.size == 0) catalogue.erase(stand_in->key);
  }
  catalogue.put(entry);
}

void Ingest::record_failure(Writer& writer, const PendingFile& file, const Error& error,
                            EntryStatus status) {
  const EntryRecord entry{.key = file.key,
                          .name = file.found.path,
                          .stamp = file.found.stamp.value_or(FileStamp()),
                          .status = status,
                          .problem = status == EntryStatus::ignored ? "" : error.what()};
  if (status == EntryStatus::ignored) {
    ++summary_.ignored;
  } else {
    summary_.failed.push_back({entry.name, entry.problem});
  }
  if (const auto old = file.key != 0 ? writer.catalogue().entry(file.key) : std::nullopt) {
    // A picture that merely cannot be opened now, and shows no sign of a change, keeps its place.
    const bool is_unreadable =
        error.code() == ErrorCode::io || error.code() == ErrorCode::not_found;
    const bool looks_the_same = !file.found.stamp || (old->stamp.size == entry.stamp.size &&
                                                      old->stamp.modified == entry.stamp.modified);
    if (old->name != entry.name || (old->row && is_unreadable && looks_the_same)) return;
    if (old->stamp == entry.stamp && old->status == status && old->problem == entry.problem) return;
  }
  writer.catalogue().put(entry);
}

}  // namespace motifind
