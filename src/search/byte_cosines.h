// Cosine distances between vectors of bytes from -127 to 127.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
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
  /// Rows are taken this many at a time, and their lengths are multiples of it.
  static constexpr std::size_t kBlock = 64;
  /// A distance differs from that of `byte_cosines` by less, and is the same on every CPU.
  static constexpr float kTolerance = 1e-6F;

  /// Copies up to `length` values of each. `offset` is added to every distance.
  CosineBatch(std::span<const std::string_view> vectors, std::size_t length, float offset = 0);

  /// The copies, padded with zeros to whole blocks of values and of rows.
  VectorTable copies() const;

  /// out[v * kBlock + i] = the distance from vector v to row `first + i`. The table compares as
  /// many values as the copies have.
  void distances_to(const VectorTable& table, std::size_t first, float* out) const;

 private:
  struct alignas(kBlock) Line {
    std::array<char, kBlock> bytes;
  };

  std::size_t length_;
  float offset_;
  std::vector<Line> lines_;
  std::vector<float> inverse_norms_;
};

}  // namespace motifind
