// PBM, PGM and PPM, as text or binary, and PFM.
#include <algorithm>
#include <bit>
#include <charconv>

#include "image/bitmap.h"
#include "image/bytes.h"
#include "image/readers.h"

namespace motifind {
namespace {

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// What is left of a file's text.
struct Words {
  std::string_view rest;

  void skip_blanks() {
    while (!rest.empty() && (is_space(rest[0]) || rest[0] == '#')) {
      rest.remove_prefix(rest[0] == '#' ? std::min(rest.find_first_of("\r\n"), rest.size()) : 1);
    }
  }

  /// Takes at most `most` characters.
  std::string_view word(std::size_t most = 32) {
    skip_blanks();
    std::size_t length = 0;
    while (length < std::min(most, rest.size()) && !is_space(rest[length]) && rest[length] != '#')
      ++length;
    const std::string_view found = rest.substr(0, length);
    rest.remove_prefix(length);
    return found;
  }

  std::uint32_t number(std::size_t most_digits = 32) {
    const std::string_view digits = word(most_digits);
    if (digits.empty()) throw truncated();
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc{} || end != digits.data() + digits.size())
      throw damaged("a number is expected");
    return value;
  }

  /// The `count` bytes that follow the header's one blank.
  std::string_view raster(std::size_t count) const {
    // A header written as Windows text ends in two; the file's length tells.
    const bool two_blanks = rest.starts_with("\r\n") && rest.size() >= count + 2;
    return Bytes{rest}.slice(two_blanks ? 2 : 1, count);
  }
};

template <class Sample, class Next>
void draw_rows(Layout layout, Canvas& canvas, Next sample_at) {
  const int height = layout.size.height, count = layout.size.width * layout.colours;
  layout.type = SampleType(sizeof(Sample));
  canvas.begin(std::move(layout));
  for (int y = 0; y < height; ++y) {
    auto* row = reinterpret_cast<Sample*>(canvas.row_buffer());
    for (int i = 0; i < count; ++i) row[i] = sample_at(y, i);
    canvas.add_row(row);
  }
}

void draw_floats(Words& words, const Layout& layout, Canvas& canvas) {
  const bool big_endian = !words.word().starts_with('-');
  const std::size_t stride = 4 * layout.row_bytes();
  const Bytes raster{words.raster(stride * layout.size.height), big_endian};
  draw_rows<float>(layout, canvas, [&](int y, int i) {
    return std::bit_cast<float>(raster.u32((layout.size.height - 1 - y) * stride + 4 * i));
  });
}

void draw_integers(Words& words, char kind, Layout layout, Canvas& canvas) {
  const std::uint32_t white = kind == '1' ? 1 : words.number();
  if (white < 1 || white > 65535) throw damaged("the largest value is not between 1 and 65535");
  // Programs write 65535 for any 16-bit array, whatever it holds.
  layout.depth = {.largest = float(white), .certain = white < 65535};
  layout.inverted = kind == '1';
  const std::size_t count = layout.row_bytes();
  if (kind <= '3') {
    if (words.rest.size() < count * layout.size.height) throw truncated();
    return draw_rows<std::uint16_t>(layout, canvas, [&](int, int) {
      return std::min(white, kind == '1' ? words.number(1) : words.number());
    });
  }
  const std::uint8_t* raster =
      as_samples(words.raster(count * layout.size.height * (white > 255 ? 2 : 1)));
  if (white > 255) {
    draw_rows<std::uint16_t>(layout, canvas, [=](int y, int i) {
      return raster[2 * (y * count + i)] << 8 | raster[2 * (y * count + i) + 1];
    });
  } else if (white < 255) {
    draw_rows<std::uint16_t>(layout, canvas, [=](int y, int i) { return raster[y * count + i]; });
  } else {
    canvas.begin(layout);
    canvas.add_all_rows(raster, std::ptrdiff_t(count));
  }
}

}  // namespace

bool is_pnm(std::string_view start) {
  if (start.size() < 3 || start[0] != 'P' || (!is_space(start[2]) && start[2] != '#') ||
      std::string_view("123456fF").find(start[1]) == std::string_view::npos) {
    return false;
  }
  // Text may start so too. The width and height must follow, unless a comment fills `start`.
  Words words{start.substr(2)};
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  return std::ranges::all_of(words.word(), is_digit) && std::ranges::all_of(words.word(), is_digit);
}

Facts read_pnm(std::string_view bytes, Canvas& canvas) {
  const char kind = bytes[1];
  Words words{bytes.substr(2)};
  const std::uint32_t width = words.number();
  const Size size = checked_size(width, words.number());
  const Layout layout{.size = size, .colours = kind == '3' || kind == '6' || kind == 'F' ? 3 : 1};
  if (kind == '4') {
    const Bitmap bitmap{.size = size, .bits = 1, .palette = {{255, 255, 255, 255}, {0, 0, 0, 255}}};
    bitmap.draw(words.raster(bitmap.byte_count()), canvas);
  } else if (kind == 'f' || kind == 'F') {
    draw_floats(words, layout, canvas);
  } else {
    draw_integers(words, kind, layout, canvas);
  }
  return {size};
}

}  // namespace motifind
