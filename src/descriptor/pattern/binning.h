// From the bit planes of a pattern to its histogram.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "descriptor/pattern/tile.h"

namespace motifind {

inline constexpr int kMaxPatternBits = 24;

enum class Binning {
  /// The codes with at most two circular bit changes, ascending, then one bin for the rest.
  uniform,
  /// One bin a code, for at most 16 bits.
  full,
  /// Rotation-invariant uniform: the uniform codes by their number of ones, then all the rest.
  riu2,
  /// For 17 bits: the joint histogram of the `riu2` bins a of bits 0 to 7 and b of bits 8 to 15,
  /// and of bit 16, c. The bin is 100 c + 10 b + a.
  joint,
};

constexpr std::size_t bin_count(Binning binning, int bits) {
  if (binning == Binning::uniform) return bits * (bits - 1) + 3;
  if (binning == Binning::full) return 1 << bits;
  return binning == Binning::riu2 ? bits + 2 : 200;
}

/// Adds the pixels of the tile's box. `planes[p]` holds their bit p.
void add_to_histogram(const Tile& tile, std::span<const BitPlane> planes, Binning binning,
                      std::uint32_t* histogram);

/// Writes the code of each pixel in the tile's run.
void pack_codes(const Tile& tile, std::span<const BitPlane> planes, std::uint32_t* codes);

}  // namespace motifind
