// Four bits for each value of a row of 256 bytes, which bound its cosine distance to any vector.
//
// The row is scaled to length 1 and turned by a Hadamard matrix. That keeps dot products, and makes
// any row's values nearly Gaussian, so one set of 16 levels suits them all. The turned row u is
// rounded to those levels, and the result stretched to g, so that g - u is at right angles to u.
// Then with c the cosine between u and a query q of length 1,  c <= q.g + |g - u| sqrt(1 - c^2).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "search/screen.h"

namespace motifind {

struct DirectionSketch {
  static constexpr std::size_t kLength = 256;

  /// Byte i has the level of value i below that of value 128 + i.
  std::array<std::uint8_t, kLength / 2> levels;
  /// |g - u| in 1024ths, rounded up. 255 marks one of the rare rows that the levels do not suit.
  std::uint8_t error;
  std::uint8_t stretch;  ///< By 7/8 and this many 1024ths.
  /// The length of the row's first half over its own, in 255ths, rounded down.
  std::uint8_t share;
};

std::string direction_sketch(std::string_view row);

/// For cosine distances. Empty unless the table has sketches, and compares all values or half.
Screen direction_screen(const VectorTable& table, std::span<const std::string_view> vectors);

}  // namespace motifind
