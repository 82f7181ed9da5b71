// Cosine distances between vectors of bytes from -127 to 127.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/vector_table.h"

namespace motifind {

/// Rounding may leave parallel rows a hair below 0.
inline float cosine_distance(double dot, double squares_a, double squares_b) {
  const double lengths = std::sqrt(squares_a * squares_b);
  return lengths == 0 ? 1.0F : static_cast<float>(std::max(0.0, 1 - dot / lengths));
}

/// out[i] = the distance from `query` to row `first + i`.
void byte_cosines(std::string_view query, const VectorTable& table, std::size_t first,
                  std::span<float> out);

/// Many vectors, to be compared with the same rows as in a product of matrices.
class CosineBatch {
 public:
  /// Rows are taken this many at a time.
  static constexpr std::size_t kRows = 64;
  /// A distance differs from that of `byte_cosines` by less, and is the same on every CPU.
  static constexpr float kTolerance = 1e-6F;

  /// Copies the first `length` values of each. `offset` is added to every distance.
  CosineBatch(std::span<const std::string_view> vectors, std::size_t length, float offset = 0);

  /// out[v * kRows + i] = the distance from vector v to `rows[i]`. There are at most kRows,
  /// and the rest of `out` is filled as for blank ones.
  void distances_to(std::span<const std::string_view> rows, float* out) const;

  /// Padded with zeros to whole fours of values and of vectors.
  struct Packed {
    std::size_t vectors;
    std::size_t length;
    std::size_t quads;
    float one;  ///< With the offset.
    std::vector<std::int32_t> values;
    std::vector<std::int32_t> totals;
    std::vector<float> inverse_norms;
  };

 private:
  Packed packed_;
};

}  // namespace motifind
