// Describing the pictures of an index again. The new columns are written beside the old ones and
// swapped in by one commit, and a run that is stopped goes on where it was.
#pragma once

#include <functional>
#include <string>

#include "collection/state.h"

namespace motifind {

using FailureHandler = std::function<void(const EntryRecord&, const Error&)>;

/// The row's new cells, from the first of its entries that still has its content. Empty if none.
Cells describe_again(WriteAccess& access, const Descriptor& descriptor, RowId row,
                     const FailureHandler& on_failure);

/// Replaces each row by `cells_of(row)`, which is called on all threads. Files whose row gets no
/// cells are dropped.
void rewrite_rows(WriteAccess& access, const Descriptor& descriptor, const IndexOptions& options,
                  const std::function<Cells(RowId)>& cells_of);

Error cannot_rebuild(const std::string& reason);

}  // namespace motifind
