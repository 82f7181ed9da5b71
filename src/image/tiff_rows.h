// A TIFF's strips or tiles, planes and sample types, as the rows that a canvas takes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "image/canvas.h"
#include "image/tiff_file.h"

namespace motifind {

/// Draws the current directory. `channels` are the stored samples that make up a pixel of `layout`,
/// whose sample type and range are filled in here.
void draw_tiff_samples(const TiffFile& tiff, Layout layout, const std::vector<int>& channels,
                       Canvas& canvas);

/// Draws the current directory by libtiff's own conversion to RGB, which knows the rarer colours.
void draw_tiff_converted(const TiffFile& tiff, std::string_view profile, Canvas& canvas);

}  // namespace motifind
