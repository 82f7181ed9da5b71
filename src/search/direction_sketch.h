// Four bits for each value of a row of 256 bytes, which bound its cosine distance to any vector.
//
// The row is scaled to length 1 and turned by a Hadamard matrix. That keeps dot products, and makes
// any row's values nearly Gaussian, so one grid of 16 levels suits them all. With u the turned row
// and g its nearest point of the grid,  q.u <= q.g + |q| |u - g|.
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
  std::uint8_t error;  ///< |u - g| in 255ths, rounded up.
  std::uint8_t
      share;  ///< The length of the row's first half over its own, in 255ths, rounded down.
};

std::string direction_sketch(std::string_view row);

/// For cosine distances. Empty unless the table has sketches, and compares all values or half.
Screen direction_screen(const VectorTable& table, std::span<const std::string_view> vectors);

}  // namespace motifind
