// Rewriting the columns: to mend them, or to reclaim space.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "store/writer.h"

namespace motifind {

/// How a row of the sketches is made from its vector. 0 bytes where it is to have none.
struct Sketching {
  std::size_t bytes = 0;
  std::function<std::string(std::string_view vector)> of;
};

/// The rows that fail their checksum in any column but the sketches, ascending.
std::vector<RowId> damaged_rows(const Commit& commit);

/// Forgets the damaged rows and their entries, so that those files count as new, makes the
/// sketches again, and commits. The writer must have been opened with `Damage::tolerate`.
void drop_damaged_rows(Writer& writer, const Sketching& sketching);

/// Discards the rows that have no name, and commits. Returns how many there were.
std::size_t discard_unused_rows(Writer& writer);

}  // namespace motifind
