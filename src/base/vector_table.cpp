#include "base/vector_table.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

namespace motifind {

std::string encode_row(std::span<const double> values, Encoding encoding) {
  if (encoding == Encoding::float32) {
    const std::vector<float> floats(values.begin(), values.end());
    return {reinterpret_cast<const char*>(floats.data()), floats.size() * sizeof(float)};
  }
  double largest = 0;
  bool fits = true;
  for (const double value : values) {
    largest = std::max(largest, std::abs(value));
    fits = fits && largest <= 127 && value == static_cast<int>(value);
  }
  std::string row(values.size(), '\0');
  std::ranges::transform(values, row.begin(), [&](double value) {
    return static_cast<char>(static_cast<int>(fits ? value : std::round(value / largest * 127)));
  });
  return row;
}

Values decode_row(std::string_view row, Encoding encoding) {
  std::vector<float> floats(row.size() / value_bytes(encoding));
  copy_floats(row, encoding, floats.data());
  return {floats.begin(), floats.end()};
}

void copy_floats(std::string_view row, Encoding encoding, float* out) {
  if (encoding == Encoding::int8) {
    std::copy_n(reinterpret_cast<const std::int8_t*>(row.data()), row.size(), out);
  } else {
    std::memcpy(out, row.data(), row.size());
  }
}

}  // namespace motifind
