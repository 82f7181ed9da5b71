// The part of one snapshot of an index that a search looks at.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "collection/state.h"

namespace motifind {

class SearchScope {
 public:
  SearchScope(Collection::State& state, bool ignore_colour,
              const std::optional<std::filesystem::path>& under);

  bool is_empty() const { return rows_under_ ? rows_under_->size() == 0 : !has_pictures_; }
  const RowSet& rows() const { return rows_under_ ? *rows_under_ : snapshot.commit().named_rows; }
  /// Whether a search may return this name of one of those rows.
  bool admits(const EntryRecord& entry) const;

  const Reader::Snapshot snapshot;
  const Descriptor descriptor;
  VectorTable table;
  VectorTable windows;

 private:
  bool has_pictures_;
  std::optional<std::string> under_;
  std::shared_ptr<const RowSet> rows_under_;
};

Error nothing_under(const std::filesystem::path& folder);

}  // namespace motifind
