// Telling an enlargement from an original that is merely soft.
#pragma once

#include "copies/look.h"

namespace motifind::copies {

enum class Enlargement {
  no,
  yes,
  unseen,  ///< Only a look at more of the larger picture's pixels can tell.
};

/// Whether `large` was made from `small`, or from something smaller still. Keeping an enlargement
/// wastes space, but taking an original for one loses it, so a doubt counts as no. `placement` is
/// where `large` lies in `small`, whose contrast is `gain` times its own.
Enlargement find_enlargement(const Look& large, const Look& small, const Placement& placement,
                             float gain);

}  // namespace motifind::copies
