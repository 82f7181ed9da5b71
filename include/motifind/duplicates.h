// What `Collection::duplicates` takes and gives.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "motifind/indexing.h"
#include "motifind/progress.h"
#include "motifind/search.h"

namespace motifind {

/// One way in which a file differs from the keeper of its group.
enum class Edit {
  cropped,
  wider,     ///< It shows more of the scene than the keeper.
  bordered,  ///< It has a plain border and the keeper has none.
  shrunk,
  enlarged,
  stretched,
  turned,
  mirrored,
  grey,
  coloured,  ///< It has colour and the keeper has none.
  brightened,
  darkened,
  contrast,
  watermarked,
  unmarked,     ///< It lacks a watermark that the keeper has.
  flattened,    ///< It is opaque, with white where the keeper is transparent.
  transparent,  ///< It is transparent where the keeper is white.
  converted,    ///< To another file format.
  recompressed,
};

/// From the closest to the loosest.
enum class CopyKind {
  identical,    ///< The same bytes.
  same_pixels,  ///< Only the format or the metadata differ.
  edited,
};

/// The enumerator's own name.
std::string_view edit_name(Edit edit);
std::string_view kind_name(CopyKind kind);

struct Copy {
  Entry entry;
  bool is_new = false;  ///< From `DuplicateOptions::against`. Its key is then 0.
  /// How it relates to the keeper. The keeper itself is `identical`, with no edits.
  CopyKind kind = CopyKind::identical;
  std::vector<Edit> edits;
  /// Other names of this very file: hard and symbolic links. They are not copies.
  std::vector<std::string> links;

  /// For people: "identical", "same pixels, converted" or "cropped, mirrored".
  std::string relation() const;
};

/// Each file was compared with the keeper itself, never only through another file.
struct DuplicateGroup {
  CopyKind kind = CopyKind::identical;  ///< The loosest among its files.
  std::string reason;                   ///< Why the keeper is suggested, for people.
  std::vector<Copy> files;              ///< At least two; the keeper is first.
};

struct DuplicateOptions {
  /// A folder or file of new pictures, which are not added. Only the groups that hold both a new
  /// and an indexed picture are then given.
  std::optional<std::filesystem::path> against;
  unsigned threads = 0;  ///< 0 uses every CPU.
  ProgressCallback progress;
};

struct Duplicates {
  std::vector<DuplicateGroup> groups;  ///< In natural order of their keepers' names.
  std::size_t pictures = 0;            ///< Indexed pictures that were searched.
  std::size_t new_pictures = 0;
  std::size_t vectors = 0;  ///< Entries that have no picture, and so were not searched.
  /// Left out of every group: possible copies that are offline, gone or changed since they were
  /// indexed, and new files that cannot be read.
  std::vector<Failure> unchecked;
};

}  // namespace motifind
