// A picture's width and height.
#pragma once

#include <cstddef>
#include <cstdint>

namespace motifind {

/// A reduced form of a picture has its sides rounded, which would stretch a shorter one noticeably.
inline constexpr int kShortestReducedSide = 64;

struct Size {
  int width = 0;
  int height = 0;

  int long_side() const { return width > height ? width : height; }
  int short_side() const { return width > height ? height : width; }
  std::size_t pixels() const { return std::size_t(width) * height; }
  /// The same shape with another long side. The short side is at least 1.
  Size with_long_side(int side) const;
  /// Whether this could be `larger` shrunk: their shapes agree to within a pixel or so.
  bool has_shape_of(Size larger) const;
};

/// Throws `too_large` beyond the limits of image.h, and `bad_input` for a picture with no pixels.
Size checked_size(std::int64_t width, std::int64_t height);

}  // namespace motifind
