// Telling a sharpened copy from the source of a blurred or denoised one.
#pragma once

#include "copies/look.h"

namespace motifind::copies {

enum class Sharpness {
  alike,
  sharper,    ///< It was sharpened or the other was softened, and the pixels do not tell which.
  sharpened,  ///< The other has all its detail, only less strongly.
};

/// Of `own` beside a picture of its scale, whose contrast times `gain` is its own. `placement` is
/// where it lies in `other`.
Sharpness sharpness_of(const Look& own, const Look& other, const Placement& placement, float gain);

}  // namespace motifind::copies
