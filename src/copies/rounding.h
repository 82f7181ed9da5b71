// Telling whether a JPEG file was made from a given picture, by the errors that rounding leaves.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>

#include "copies/blocks.h"
#include "copies/look.h"

namespace motifind::copies {

/// How far a file's terms lie from those of a picture that it may have been rounded from.
struct RoundingErrors {
  /// Pixels are rounded to whole levels on the way, which moves a term by less than this.
  static constexpr float kSlack = 1.2F;

  float terms = 0;   ///< How many compression would have kept.
  float misses = 0;  ///< How many of those are further off than its rounding allows.
  float close = 0;   ///< How many are within half of what it allows.
  float exact = 0;   ///< How many are within the slack.

  void add(float a, float b, float step) {
    const float half_step = step / 2, error = std::abs(a - b);
    if (std::max(std::abs(a), std::abs(b)) < half_step + 1) return;
    ++terms;
    misses += error > half_step + kSlack ? 1 : 0;
    close += error < half_step / 2 ? 1 : 0;
    exact += error < kSlack ? 1 : 0;
  }
};

enum class Rounding {
  unknown,
  even,    ///< The errors fill the file's steps evenly, so it was made from the picture.
  within,  ///< They stay within them, as they also do if the picture was once a JPEG file.
  none,    ///< There are hardly any, so the picture is the file's own, decoded.
};

/// `source` gives the terms of the picture under a block of `file`, if it has them.
Rounding rounding_of(const Look& file, const std::function<std::optional<Terms>(Corner)>& source);

}  // namespace motifind::copies
