// Telling a picture that was blown up from something smaller than its copy.
#pragma once

#include "copies/look.h"

namespace motifind::copies {

/// Whether `small` has real detail of which `large` has no trace, for all its pixels. `shrunk` is
/// `large` at the scale of `small`, and `placement` is where it lies in that.
bool is_hollow(const Look& large, ImageView shrunk, const Look& small, const Placement& placement);

}  // namespace motifind::copies
