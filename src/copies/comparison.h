// Deciding, on their pixels, whether two pictures are copies and which is the better one.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "copies/look.h"
#include "motifind/duplicates.h"

namespace motifind::copies {

/// What speaks for a picture, other than the lack of an edit.
enum class Merit { video, location, words, capture_time, metadata, colours, sharp, unsharpened };

struct Relation {
  Placement placement;  ///< Of the second picture in the first.
  bool same_pixels = false;
  /// What each is, compared with the other.
  std::array<std::vector<Edit>, 2> edits;
  /// Those of its edits that count against it.
  std::array<std::vector<Edit>, 2> flaws;
  /// What each has and the other lacks.
  std::array<std::vector<Merit>, 2> merits;
  /// The logarithm of how much more the first is worth keeping. 0 if the pixels do not tell.
  float advantage = 0;
  /// The larger may be an enlargement, which a look at all its pixels would show.
  bool needs_every_pixel = false;

  Relation reversed() const {
    return {placement.inverse(),    same_pixels, {edits[1], edits[0]}, {flaws[1], flaws[0]},
            {merits[1], merits[0]}, -advantage,  needs_every_pixel};
  }
};

/// None unless they are copies. `guess` is where `inner` lies in `outer`, to about 2%; it may also
/// enclose it.
std::optional<Relation> compare(const Look& outer, const Look& inner, const Placement& guess);

}  // namespace motifind::copies
