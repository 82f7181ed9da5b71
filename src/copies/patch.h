// Measuring the part in which two pictures differ.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "copies/changes.h"

namespace motifind::copies {

/// Sums of products of the two pictures' gradients.
struct Slopes {
  float first = 1;
  float second = 1;
  float both = 0;

  void add(const Overlay& overlay, int x, int y) {
    const std::ptrdiff_t width = overlay.first.width();
    const std::uint8_t *a = overlay.first.view().row(y) + x, *b = overlay.second.view().row(y) + x;
    for (const std::ptrdiff_t step : {std::ptrdiff_t{1}, width}) {
      const auto p = float(a[step] - a[-step]), q = float(b[step] - b[-step]);
      first += p * p, second += q * q, both += p * q;
    }
  }
  float correlation() const { return both / std::sqrt(first * second); }
};

/// The levels that a picture has, before any blur, where the other's are far from them.
struct Shades {
  std::array<float, 256> counts{};
  float count = 0;
  double sum = 0;
  double squares = 0;

  void add(int level) { ++counts[level], ++count, sum += level, squares += level * level; }
  float deviation() const {
    return count < 10 ? 1 : 1 + float(std::sqrt(squares * count - sum * sum)) / count;
  }
  /// Whether much of it is one paint. In a lossy file only white and black can be told.
  bool is_opaque(bool is_lossless) const {
    const auto among = [&](int first) {
      return std::reduce(&counts[first], &counts[first + 7] + 1);
    };
    const float most = std::max({among(0), among(248), is_lossless ? std::ranges::max(counts) : 0});
    return count >= 10 && most > 0.2F * count;
  }
};

/// What the pixels that differ beyond the noise have in common.
struct Patch {
  float count = 0;
  float peak = 0;  ///< In tolerances.
  /// By how much the second picture is lighter, and darker, beyond the tolerance.
  float lighter = 0;
  float darker = 0;
  float central = 0;      ///< How many lie away from every edge of the frame.
  float off_corner = 0;   ///< How many lie away from every corner.
  float solid = 0;        ///< How many lie deep within the patch, as none in a stroke does.
  float on_flat = 0;      ///< How many lie where one picture is of one level.
  float extent = 0;       ///< The longer side of its bounds, as a part of the frame's.
  float slenderness = 1;  ///< The longer side of its bounds over the shorter.
  bool is_line = false;   ///< Whether it is one thin stroke, as no writing is.
  bool at_side = false;   ///< Whether it reaches to the left or right margin.
  std::array<Shades, 2> shades;
  Slopes slopes;
  Slopes solid_slopes;
};

/// Of the pixels where `difference` exceeds `tolerance`. `range` is the pictures' local range.
Patch measure_patch(const Overlay& overlay, ImageView difference, ImageView range, int tolerance);

}  // namespace motifind::copies
