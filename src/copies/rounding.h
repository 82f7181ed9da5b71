// Telling whether a JPEG file was made from a given picture, by the errors that rounding leaves.
#pragma once

#include <functional>

#include "copies/blocks.h"
#include "copies/look.h"

namespace motifind::copies {

enum class Rounding {
  unknown,
  even,    ///< The errors fill the file's steps evenly, so it was made from the picture.
  within,  ///< They stay within them, as they also do if the picture was once a JPEG file.
  none,    ///< There are hardly any, so the picture is the file's own, decoded.
};

/// `source` gives the terms of the picture under a block of `file`, if it has them.
Rounding rounding_of(const Look& file, const std::function<std::optional<Terms>(Corner)>& source);

}  // namespace motifind::copies
