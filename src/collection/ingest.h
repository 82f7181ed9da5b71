// Reading new and changed files into the index.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "collection/crash_journal.h"
#include "collection/features.h"
#include "collection/moves.h"
#include "collection/state.h"
#include "collection/survey.h"

namespace motifind {

class Ingest {
 public:
  /// Borrows all but the descriptor. Without one, only known pictures are taken in.
  Ingest(WriteAccess& access, std::optional<Descriptor> descriptor, const IndexOptions& options,
         MoveFinder& moves, IndexSummary& summary);

  /// Reads the files on all threads, except those that were in a decoder when a run died.
  void read(std::vector<PendingFile> files);
  /// Reads those, one at a time, each after a commit. If one kills this run too, all else is safe.
  void read_suspects();

 private:
  void read_one(const PendingFile& file, unsigned worker);
  void record_picture(Writer& writer, const PendingFile& file, RowId row);
  void record_failure(Writer& writer, const PendingFile& file, const Error& error,
                      EntryStatus status);

  WriteAccess& access_;
  const std::optional<Descriptor> descriptor_;
  const IndexOptions& options_;
  // The rest change only while the writer is in use.
  IndexSummary& summary_;
  CrashJournal journal_;
  MoveFinder& moves_;
  std::size_t rows_before_ = 0;
  std::size_t files_read_ = 0;
  std::unordered_map<std::uint64_t, bool> suspects_;
  std::vector<PendingFile> suspect_files_;
};

}  // namespace motifind
