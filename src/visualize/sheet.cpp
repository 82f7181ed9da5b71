#include "visualize/sheet.h"

#include <algorithm>

namespace motifind {
namespace {

/// From ' ' to '~': one hex digit of ink a pixel, row by row.
constexpr auto kGlyphs = std::to_array<std::string_view>({
#include "visualize/glyphs.inc"
});

/// Empty for the later bytes of a UTF-8 sequence.
std::string_view glyph_of(unsigned char byte) {
  if ((byte & 0xC0) == 0x80) return {};
  return kGlyphs[(byte >= ' ' && byte <= '~' ? byte : '?') - ' '];
}

int width_of(std::string_view glyph) { return static_cast<int>(glyph.size()) / Sheet::kTextHeight; }

}  // namespace

Sheet::Sheet(int width, int height) : image_(width, height, 3) {
  std::ranges::fill(image_.samples(), 255);
}

void Sheet::fill(const Box& box, Colour colour) {
  for (int y = box.y; y < box.y + box.height; ++y) {
    for (int x = box.x; x < box.x + box.width; ++x) std::ranges::copy(colour, pixel(x, y));
  }
}

void Sheet::paste(const Box& box, ImageView image) {
  for (int y = 0; y < box.height; ++y) {
    const std::uint8_t* row = image.row(nearest_sample(y, image.height, box.height));
    for (int x = 0; x < box.width; ++x) {
      const std::uint8_t* from = row + nearest_sample(x, image.width, box.width) * image.channels;
      for (int c = 0; c < 3; ++c) pixel(box.x + x, box.y + y)[c] = from[c % image.channels];
    }
  }
}

void Sheet::write(int x, int y, int right, std::string_view text, Colour colour) {
  for (const char byte : text) {
    const std::string_view glyph = glyph_of(byte);
    const int width = width_of(glyph);
    if (x + width > right) return;
    for (int i = 0; i < width * kTextHeight; ++i) {
      const int ink = glyph[i] <= '9' ? glyph[i] - '0' : glyph[i] - 'a' + 10;
      std::uint8_t* to = pixel(x + i % width, y + i / width);
      for (int c = 0; c < 3; ++c) to[c] = (colour[c] * ink + to[c] * (15 - ink)) / 15;
    }
    x += width;
  }
}

int Sheet::text_width(std::string_view text) {
  int width = 0;
  for (const char byte : text) width += width_of(glyph_of(byte));
  return width;
}

}  // namespace motifind
