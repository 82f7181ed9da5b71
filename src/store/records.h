// What the catalogue holds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/file_stamp.h"
#include "base/hash.h"
#include "base/vector_table.h"
#include "motifind/descriptor.h"

namespace motifind {

/// A rebuild writes staged vectors beside the current ones, and swaps them in when it is done.
enum class Stage { current = 0, staged = 1 };

struct DescriptorRecord {
  DescriptorSpec spec;
  int version = 0;

  bool operator==(const DescriptorRecord&) const = default;
};

/// A picture, whatever its names. It has the same row in each column. An imported vector has none.
struct ContentRecord {
  ContentHash hash{};  ///< Of the file's bytes.
  int width = 0;
  int height = 0;
  int pages = 1;
  std::string format;
};

using ContentPair = std::pair<ContentHash, ContentHash>;

enum class EntryStatus {
  picture = 0,
  ignored = 1,  ///< Not a picture. Remembered, so that it is not opened again.
  failed = 2,   ///< Tried again by each run.
  crashed = 3,  ///< Brought a decoder down. Tried again only once it changes.
};

/// A name: the absolute path of a file, or an id that a caller chose.
struct EntryRecord {
  std::int64_t key = 0;  ///< 0 until stored. It survives a move, and is never used again.
  std::string name;
  bool is_file = true;
  FileStamp stamp;
  EntryStatus status = EntryStatus::picture;
  std::optional<RowId> row;  ///< Set exactly for pictures.
  std::string problem;
};

struct PictureRecord {
  std::vector<EntryRecord> entries;  ///< In natural name order.
  std::optional<ContentRecord> content;
};

enum class PlaceKind {
  folder_root = 0,  ///< A folder that was named to be indexed.
  file_root = 1,
  mount = 2,    ///< A mount point met below a root.
  removed = 3,  ///< Removed on request, so a refresh passes over it.
};

struct PlaceRecord {
  PlaceKind kind;
  std::string path;
  std::vector<std::string> excluded_globs;
};

}  // namespace motifind
