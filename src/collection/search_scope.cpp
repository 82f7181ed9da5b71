#include "collection/search_scope.h"

#include "base/paths.h"
#include "base/text.h"
#include "collection/entries.h"
#include "collection/features.h"

namespace motifind {

SearchScope::SearchScope(Collection::State& state, bool ignore_colour,
                         const std::optional<std::filesystem::path>& under)
    : snapshot(state.reader),
      descriptor(state.descriptor_of(snapshot.commit())),
      table(vector_table(snapshot.commit(), descriptor)),
      has_pictures_(snapshot.catalogue().has_pictures()) {
  if (!has_pictures_) return;
  if (ignore_colour) table.compared = descriptor.info().colourless_length;
  windows = window_table(snapshot.commit(), table);
  if (!under) return;
  under_ = indexed_path(snapshot.catalogue(), *under);
  rows_under_ = under_ ? snapshot.rows_under(*under_) : std::make_shared<RowSet>(table.rows, false);
}

bool SearchScope::admits(const EntryRecord& entry) const {
  return !under_ || (entry.is_file && is_within(entry.name, *under_));
}

Error nothing_under(const std::filesystem::path& folder) {
  return {ErrorCode::not_found, "the index has no picture under " + printable(folder.native())};
}

}  // namespace motifind
