// What an index stores of each picture so that its copies can be found.
#pragma once

#include <array>
#include <cstdint>

#include "motifind/image.h"

namespace motifind::copies {

inline constexpr int kSignatureSide = 20;
/// A picture decoded to this long side, or to any larger one, gives all but the same signature.
inline constexpr int kSignatureSourceSide = 128;

/// The picture in grey, squeezed into a square, row by row.
using Miniature = std::array<std::uint8_t, std::size_t{kSignatureSide} * kSignatureSide>;

/// A miniature in six bits a pixel, which span its own levels. A pale one so loses nothing.
struct Signature {
  static constexpr std::size_t kQuarter = sizeof(Miniature) / 4;

  std::uint8_t darkest = 0;
  std::uint8_t range = 0;
  /// Pixel i of each of the first three quarters, above two bits of that of the last.
  std::array<std::array<std::uint8_t, kQuarter>, 3> steps{};
};

Signature signature_of(ImageView image);
Miniature miniature_of(const Signature& signature);

inline ImageView view_of(const Miniature& miniature) {
  return {miniature.data(), kSignatureSide, kSignatureSide, 1, kSignatureSide};
}

}  // namespace motifind::copies
