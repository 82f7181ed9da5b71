// Telling a border that was added from a part of the picture that a crop has lost.
#pragma once

#include "copies/placement.h"

namespace motifind::copies {

/// Whether all of a grey picture outside `placement` is plain, and ends abruptly where that begins.
/// A clear sky or a white ground goes on inside, and so is no border.
bool is_border_around(ImageView image, const Placement& placement);

}  // namespace motifind::copies
