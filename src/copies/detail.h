// Which of two copies has more real detail.
#pragma once

#include <optional>

#include "copies/enlargement.h"
#include "copies/look.h"
#include "copies/rounding.h"
#include "copies/sharpening.h"

namespace motifind::copies {

struct Detail {
  /// The inner picture's pixels to one of the outer picture's, along a side.
  float scale = 1;
  /// Whether the one with more pixels was made from the other.
  Enlargement enlargement = Enlargement::no;
  /// At one scale: the energy that compression has taken from each and that the other still has,
  /// in squared levels a pixel.
  float outer_loss = 0;
  float inner_loss = 0;
  /// At one scale, of the outer picture and the inner one, each beside the other.
  std::array<Sharpness, 2> sharpness{};
  std::array<Rounding, 2> rounding{};   ///< Only where the formats differ.
  std::array<bool, 2> shows_palette{};  ///< Its palette sets it apart from a file for the web.
  /// At one scale: each has a grain that the other lacks, as two exposures of a still scene do.
  bool has_own_grain = false;

  bool is_same_scale() const { return std::abs(scale - 1) < 0.02F; }
};

/// `gain` is the inner picture's contrast over the outer one's.
Detail compare_detail(const Look& outer, const Look& inner, const Placement& placement, float gain);

/// Whether two JPEG files of one size were rounded to the same steps, and yet each has many terms
/// that are a step above the other's. Saving again at one quality changes next to nothing, and a
/// filter or a rougher stage in between moves the terms one way. A grain of its own moves them
/// both.
bool round_apart(const Look& a, const Look& b);

/// Of two pictures that differ in tone, whether the inner one was made from the other, if the
/// traces of JPEG compression tell.
std::optional<bool> is_inner_later(const Look& outer, const Look& inner,
                                   const Placement& placement);

}  // namespace motifind::copies
