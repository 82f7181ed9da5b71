// `index --regions`, for an index that has pictures without them.
#pragma once

#include "collection/state.h"

namespace motifind {

/// Gives windows to each picture that lacks them and can be read now. The others stay as they are.
/// Returns how many entries gained them.
std::size_t add_regions(WriteAccess& access, const IndexOptions& options);

}  // namespace motifind
