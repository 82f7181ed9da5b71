// `index --rebuild`.
#pragma once

#include "collection/state.h"

namespace motifind {

/// Moves the index to the chosen descriptor. Entries whose files have changed or gone are dropped,
/// for the refresh that follows; if any picture is offline or has only a vector, it throws instead.
/// Returns how many pictures it decoded.
std::size_t rebuild_vectors(WriteAccess& access, const IndexOptions& options);

}  // namespace motifind
