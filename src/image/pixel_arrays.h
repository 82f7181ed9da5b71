// Pictures from arrays of samples.
#pragma once

#include <optional>

#include "motifind/pixels.h"

namespace motifind {

/// The samples where they lie, if they need no conversion.
std::optional<ImageView> plain_view(const PixelArray& pixels);

Box upright_bounds(const PixelArray& pixels);

}  // namespace motifind
