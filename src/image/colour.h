// From a file's own colours to sRGB.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "motifind/image.h"

namespace motifind {

/// A conversion of grey, RGB or CMYK pixels. CMYK is held inverted: 255 is no ink.
class ColourTransform;

/// Null where there is nothing to do: the ICC profile is missing, unusable or the same as sRGB.
/// The latest few are remembered, since a camera puts the same profile in every photo.
std::shared_ptr<const ColourTransform> find_transform(std::string_view profile, int channels);

// Profiles for the colour spaces that files name without describing them.
std::string display_p3_profile();
std::string bt2020_profile();
/// For 8-bit CIELAB whose a and b have 128 added.
std::string_view lab_profile();

/// Grey stays grey; all else becomes RGB. `transform` may be null.
Image to_srgb(Image image, const ColourTransform* transform);

}  // namespace motifind
