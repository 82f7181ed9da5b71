// A white RGB picture to draw on.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "motifind/image.h"

namespace motifind {

/// Which of `from` samples shows at place `at` of `to`.
inline std::int64_t nearest_sample(std::int64_t at, int from, int to) {
  return (2 * at + 1) * from / to / 2;
}

using Colour = std::array<std::uint8_t, 3>;

/// Boxes and pictures must lie inside the sheet.
class Sheet {
 public:
  static constexpr int kTextHeight = 16;

  Sheet(int width, int height);

  void fill(const Box& box, Colour colour);
  /// Stretches `image` over `box` by repeating or dropping pixels, so that no new value appears.
  void paste(const Box& box, ImageView image);
  /// As many characters as fit between x and `right`; (x, y) is their top left corner.
  void write(int x, int y, int right, std::string_view text, Colour colour);
  static int text_width(std::string_view text);

  Image take() { return std::move(image_); }

 private:
  std::uint8_t* pixel(int x, int y) { return image_.row(y) + 3 * x; }

  Image image_;
};

}  // namespace motifind
