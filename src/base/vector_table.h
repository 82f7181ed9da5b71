// Descriptor values as they are stored and scanned.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "motifind/descriptor.h"

namespace motifind {

using RowId = std::uint32_t;

/// Sums of squares of larger values would overflow a float.
inline constexpr float kLargestValue = 1e15F;

enum class Encoding { float32, int8 };

constexpr Encoding encoding_of(ValueKind kind) {
  return kind == ValueKind::bytes ? Encoding::int8 : Encoding::float32;
}

constexpr std::size_t value_bytes(Encoding encoding) { return encoding == Encoding::int8 ? 1 : 4; }

/// Borrowed rows of equal length, one after another.
struct VectorTable {
  const char* data = nullptr;
  std::size_t rows = 0;
  std::size_t length = 0;
  Encoding encoding = Encoding::float32;
  /// How many leading values of each row a distance looks at.
  std::size_t compared = length;
  /// Optional: the sketch of each row, one after another. See search/sketch.h.
  const char* sketches = nullptr;

  std::size_t row_bytes() const { return length * value_bytes(encoding); }
  std::string_view row(std::size_t index) const {
    return {data + index * row_bytes(), row_bytes()};
  }
};

/// Asks for a row that will soon be read.
inline void prefetch(std::string_view row) {
  for (std::size_t at = 0; at < row.size(); at += 64) __builtin_prefetch(&row[at]);
}

/// Whether a row is all zeros, as one is that was never filled.
inline bool is_blank(std::string_view row) {
  return row.find_first_not_of('\0') == std::string_view::npos;
}

/// For int8, values that are not already whole numbers within 127 are scaled to reach it.
std::string encode_row(std::span<const double> values, Encoding encoding);

Values decode_row(std::string_view row, Encoding encoding);

/// `out` has room for each of the row's values.
void copy_floats(std::string_view row, Encoding encoding, float* out);

}  // namespace motifind
