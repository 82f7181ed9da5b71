// Telling a paletted copy from the paletted source of a lossy file.
#pragma once

#include "copies/look.h"

namespace motifind::copies {

/// Whether the two differ by the error of `own`'s palette, dithered or not, more than by that of
/// `other`'s compression. They have one scale, and `placement` is where `own` lies in `other`.
/// False unless `own` is paletted and `other` is for the web.
bool differs_by_its_palette(const Look& own, const Look& other, const Placement& placement);

}  // namespace motifind::copies
