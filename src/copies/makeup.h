// Telling documents, screenshots and drawings from photos.
#pragma once

#include "copies/look.h"

namespace motifind::copies {

/// The shares of a picture's 8 x 8 blocks that are of one level, and that are strokes on one.
struct Makeup {
  float flat = 0;
  float ink = 0;
  float blank = 0;  ///< Of those that are flat, the ones without even a grain.
  float side = 0;   ///< The root of the number of blocks.

  /// Documents, screenshots and drawings, in which any difference may be the point.
  /// The outline of an object on a plain ground is ink too, but grows only with the side.
  bool is_graphic() const { return flat >= 0.2F && (ink >= 1 - flat - ink || ink * side >= 6); }
};

Makeup makeup_of(ImageView image);

/// Whether it is a document, a chart or an icon, and surely no photo of a thing on a plain ground.
bool is_drawn(const Look& look);

/// The share of the pixels that differ from their left neighbour.
float unevenness(ImageView image);

/// Whether a palette holds it to fewer colours than it would have. One holds every grey, and all
/// that most drawings need.
bool is_short_of_colours(const Look& look);

}  // namespace motifind::copies
