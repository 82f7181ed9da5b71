// The loops over samples, vectorised for the CPU at hand. Every CPU gives the same result.
// Inputs and outputs must not overlap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace motifind::kernels {

/// out[x] = the sum over k < taps of weights[k] x rows[k][x], over 2^14, rounded and clamped.
void weigh_rows(const std::uint8_t* const* rows, const std::int16_t* weights, int taps, int count,
                std::uint8_t* out);

/// Row y of `in`, which has `height` rows of `width` bytes, becomes column y of `out`.
void transpose(const std::uint8_t* in, std::ptrdiff_t in_stride, int width, int height,
               std::uint8_t* out, std::ptrdiff_t out_stride);

void rgb_to_grey(const std::uint8_t* rgb, int pixels, std::uint8_t* grey);

/// Copies the bytes at `offsets`, in that order, from each of the pixels that start `step` apart.
void pick_bytes(const std::uint8_t* in, std::ptrdiff_t step, std::span<const int> offsets,
                int pixels, std::uint8_t* out);

/// Makes pixels of one sample from each plane. The samples have 1, 2 or 4 bytes, and are aligned.
void interleave(std::span<const std::uint8_t* const> planes, int sample_bytes, int pixels,
                std::uint8_t* out);

/// Lays pixels of `colours` samples and a straight alpha over white.
void flatten(const std::uint8_t* in, int colours, int pixels, std::uint8_t* out);

/// Of the floats that are measurements: NaN and values beyond 10^30 mark missing data.
struct Spread {
  float lowest = std::numeric_limits<float>::max();
  float highest = std::numeric_limits<float>::lowest();
  /// The sum of 1024 x (value - 1), each value held within 16 of 0. Integers add up in any order.
  std::int64_t excess = 0;
};
void widen_spread(const float* in, int count, Spread& spread);

/// out[x] = (in[x] - black) x gain, rounded and clamped. NaN gives 0.
void narrow(const std::uint16_t* in, int count, float black, float gain, std::uint8_t* out);
void narrow(const float* in, int count, float black, float gain, std::uint8_t* out);

}  // namespace motifind::kernels
