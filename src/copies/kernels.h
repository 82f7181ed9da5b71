// The inner loops of finding copies, vectorised for the CPU at hand. All pictures here are grey.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "motifind/image.h"

namespace motifind::copies {

/// The least width of a picture given to these loops: a whole vector and a pixel on either side.
inline constexpr int kLeastWidth = 18;

/// Row-major out (rows x columns) = left (rows x depth) times right (depth x columns). `rows` is a
/// multiple of 4, and `columns` of 8.
void multiply(const float* left, const float* right, int rows, int depth, int columns, float* out);

/// The 8 x 8 lowest frequencies of a picture, row by row.
inline constexpr int kBand = 8;
inline constexpr int kTerms = kBand * kBand;
using Terms = std::array<float, kTerms>;

struct TermBits {
  std::uint64_t negative = 0;
  std::uint64_t firm = 0;  ///< The terms that are too large for noise to change their sign.
};

/// Replaces each term by its signed square root, scaled so that all have length 1. A term is then
/// firm if its size exceeds `least`.
TermBits compand(Terms& terms, float least);

/// The sum of terms[i] x signs[i] x bytes[i].
float signed_dot(const Terms& terms, const Terms& signs, const std::int8_t* bytes);

/// Writes the indices of the codes that differ from `query` in at most `limit` firm bits, until
/// `found` is full. Returns how many. Reads up to kCodePadding codes beyond the end.
inline constexpr std::size_t kCodePadding = 8;
std::size_t near_codes(std::span<const std::uint64_t> codes, TermBits query, int limit,
                       std::span<std::uint32_t> found);

/// Bit i is set if bucket `buckets[i]` may hold such a code. Bucket b runs from `starts[b]` to
/// `starts[b + 1]` of `codes`, which are padded likewise.
std::uint64_t near_buckets(const std::uint64_t* codes, const std::uint32_t* starts,
                           std::span<const std::uint32_t> buckets, const TermBits& query,
                           int limit);

struct Moments {
  float mean = 0;
  float deviation = 0;
};

Moments moments(ImageView image);

/// The mean square of the five-point Laplacian.
float fine_energy(ImageView image);

/// Sums over the inner pixels of two pictures of one size, with a' = gain a + offset, r = b - a'
/// clamped to +-limit, and g the mean of the gradients of a' and b.
struct FitSums {
  /// The normal equations of r = J p, where J = (gx, gx x, gy, gy y) and x and y run from -1 to 1.
  std::array<std::array<float, 4>, 4> normal{};
  std::array<float, 4> right{};
  /// With e = |grad a'|^2 + |grad b|^2, the sums of |grad a' - grad b|^2 / (e + faint^2) and of
  /// e / (e + faint^2): each pixel that has a gradient gets about one vote, however strong it is.
  float discord = 0;
  float votes = 0;
};

FitSums fit_sums(ImageView a, ImageView b, float gain, float offset, float limit, float faint);

/// The highest less the lowest of the 3 x 3 pixels around each one, and 255 along the border.
Image local_range(ImageView image);

/// 128 |a - b| / (range + base), at most 255, of arrays of one length.
void relative_difference(const Image& a, const Image& b, const Image& range, float base,
                         Image& out);

}  // namespace motifind::copies
