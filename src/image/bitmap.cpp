#include "image/bitmap.h"

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "image/bytes.h"
#include "image/kernels.h"

namespace motifind {
namespace {

std::uint8_t unpack_sample(std::uint32_t pixel, std::uint32_t mask) {
  return mask == 0 ? 0 : (std::uint64_t{pixel & mask} * 255 + mask / 2) / mask;
}

std::uint32_t load_pixel(const std::uint8_t* at, int bytes) {
  return at[0] | at[1] << 8 | (bytes > 2 ? at[2] << 16 : 0) |
         (bytes > 3 ? unsigned{at[3]} << 24 : 0);
}

/// Where in a pixel each sample lies, if all are whole bytes. Otherwise empty.
std::vector<int> byte_offsets(std::span<const std::uint32_t> masks, int pixel_bytes) {
  std::vector<int> offsets;
  for (const std::uint32_t mask : masks) {
    const int byte = std::countr_zero(mask) / 8;
    if (byte >= pixel_bytes || mask != 0xFFU << 8 * byte) return {};
    offsets.push_back(byte);
  }
  return offsets;
}

}  // namespace

std::array<std::uint8_t, 4> unpack_pixel(std::uint32_t pixel, const Bitmap::Masks& masks) {
  return {unpack_sample(pixel, masks[0]), unpack_sample(pixel, masks[1]),
          unpack_sample(pixel, masks[2]),
          masks[3] == 0 ? std::uint8_t{255} : unpack_sample(pixel, masks[3])};
}

std::size_t Bitmap::stride() const {
  const std::size_t unit = 8 * row_alignment;
  return (std::size_t(size.width) * bits + unit - 1) / unit * row_alignment;
}

void Bitmap::reserve_expanded(Canvas& canvas) const {
  canvas.reserve(byte_count() + 6 * size.pixels());
}

void Bitmap::draw(std::string_view pixels, Canvas& canvas) const {
  // Some writers do not pad the last row.
  const std::size_t last_row = (std::size_t(size.width) * bits + 7) / 8;
  const std::uint8_t* data = as_samples(Bytes{pixels}.slice(0, byte_count() - stride() + last_row));
  const auto row = [&](int y) { return data + (bottom_up ? size.height - 1 - y : y) * stride(); };
  if (bits <= 8) {
    if (palette.empty()) throw damaged("the palette is missing");
    canvas.begin({.size = size, .palette = palette, .index_bits = bits, .profile = profile});
    for (int y = 0; y < size.height; ++y) canvas.add_row(row(y));
    return;
  }

  const int pixel_bytes = bits / 8;
  std::uint32_t alpha = 0;
  for (int y = 0; y < size.height && masks[3] != 0 && alpha == 0; ++y) {
    for (int x = 0; x < size.width; ++x)
      alpha |= load_pixel(row(y) + x * pixel_bytes, pixel_bytes) & masks[3];
  }
  const int samples = alpha == 0 ? 3 : 4;
  canvas.begin(
      {.size = size, .alpha = alpha == 0 ? Alpha::none : Alpha::straight, .profile = profile});
  const std::vector<int> offsets = byte_offsets(std::span(masks).first(samples), pixel_bytes);
  for (int y = 0; y < size.height; ++y) {
    const std::uint8_t* in = row(y);
    std::uint8_t* out = canvas.row_buffer();
    if (offsets.empty()) {
      for (int x = 0; x < size.width; ++x) {
        const std::uint32_t pixel = load_pixel(in + x * pixel_bytes, pixel_bytes);
        for (int c = 0; c < samples; ++c) out[x * samples + c] = unpack_sample(pixel, masks[c]);
      }
    } else {
      kernels::pick_bytes(in, pixel_bytes, offsets, size.width, out);
    }
    canvas.add_row(out);
  }
}

}  // namespace motifind
