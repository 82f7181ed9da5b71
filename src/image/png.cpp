// PNG, through libspng.
#include <libdeflate.h>

#include <algorithm>

#include "image/png_codec.h"
#include "image/png_rows.h"
#include "image/readers.h"
#include "image/tags.h"

namespace motifind {
namespace {

constexpr std::size_t kMostMetadataBytes = 64 << 20;
/// Inflating all rows at once is twice as fast. A larger picture is inflated row by row instead.
constexpr std::size_t kMostInflatedBytes = 40 << 20;

/// libspng keeps no acTL, and reaches an eXIf after the pixels only if it decodes them itself.
std::string_view find_chunk(std::string_view file, std::string_view type) {
  const auto chunks = png_chunks(file, type);
  return chunks.empty() ? "" : chunks.front();
}

int count_frames(std::string_view file) {
  const Bytes control{find_chunk(file, "acTL"), true};
  return control.all.size() < 4 ? 1 : std::max(1, int(control.u32(0)));
}

/// Sets how the rows will arrive, and returns the format to ask of libspng for that.
int choose_format(spng_ctx* png, const spng_ihdr& header, Layout& layout) {
  spng_trns transparency{};
  const bool keyed = spng_get_trns(png, &transparency) == SPNG_OK;
  const bool indexed = header.color_type == SPNG_COLOR_TYPE_INDEXED;
  layout.colours = header.color_type & 2 ? 3 : 1;
  if (indexed || header.bit_depth < 8) {
    layout.index_bits = header.bit_depth;
    spng_plte colours{};
    if (indexed) check_png(spng_get_plte(png, &colours));
    for (std::uint32_t i = 0; i < colours.n_entries; ++i) {
      const auto [red, green, blue, reserved] = colours.entries[i];
      const std::uint8_t alpha =
          i < transparency.n_type3_entries ? transparency.type3_alpha[i] : 255;
      layout.palette.push_back({red, green, blue, alpha});
    }
    if (!indexed) layout.palette = grey_palette(1 << header.bit_depth);
    if (!indexed && keyed && transparency.gray < layout.palette.size()) {
      layout.palette[transparency.gray][3] = 0;
    }
    return SPNG_FMT_PNG;
  }

  const bool deep = header.bit_depth == 16;
  if (deep) {
    layout.type = SampleType::word;
    layout.depth = {.largest = 65535, .left_aligned = true};
    if (spng_sbit bits{}; spng_get_sbit(png, &bits) == SPNG_OK) {
      const int most =
          std::max({bits.grayscale_bits, bits.red_bits, bits.green_bits, bits.blue_bits});
      layout.depth.significant_bits = most % 16;
      layout.depth.certain = most == 16;
    }
  }
  if (keyed || header.color_type & 4) layout.alpha = Alpha::straight;
  if (!keyed) return SPNG_FMT_PNG;
  if (layout.colours == 1) return deep ? SPNG_FMT_GA16 : SPNG_FMT_GA8;
  return deep ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
}

/// libspng checks a chunk as it goes on to the next, and so may never check the pixels' last one.
void check_last_pixel_chunk(std::string_view file) {
  const auto chunks = png_chunks(file, "IDAT");
  if (chunks.empty()) throw truncated();
  const std::size_t type = chunks.back().data() - file.data() - 4, size = chunks.back().size() + 4;
  if (Bytes{file, true}.u32(type + size) != libdeflate_crc32(0, &file[type], size))
    check_png(SPNG_ECHUNK_CRC);
}

}  // namespace

Facts read_png(std::string_view bytes, Canvas& canvas) {
  if (bytes.substr(std::min<std::size_t>(bytes.size(), 12)).starts_with("CgBI")) {
    throw unsupported("Apple's CgBI variant of PNG");
  }
  // The chunks' own checksums already cover the compressed data.
  const PngCodec codec = make_png_codec(SPNG_CTX_IGNORE_ADLER32);
  spng_ctx* png = codec.get();
  check_png(spng_set_chunk_limits(png, kMostMetadataBytes, kMostMetadataBytes));
  check_png(spng_set_png_buffer(png, bytes.data(), bytes.size()));
  spng_ihdr header{};
  check_png(spng_get_ihdr(png, &header));
  const Size size = checked_size(header.width, header.height);
  check_png(spng_decode_chunks(png));

  const Facts facts{size, exif_orientation(find_chunk(bytes, "eXIf")), count_frames(bytes)};
  Layout layout{.size = size};
  const int format = choose_format(png, header, layout);
  if (spng_iccp icc{}; spng_get_iccp(png, &icc) == SPNG_OK)
    layout.profile = {icc.profile, icc.profile_len};
  std::size_t all_bytes = 0;
  check_png(spng_decoded_image_size(png, format, &all_bytes));
  const std::size_t row_bytes = all_bytes / size.height;
  const bool interlaced = header.interlace_method != SPNG_INTERLACE_NONE;
  const bool at_once = !interlaced && format == SPNG_FMT_PNG && all_bytes <= kMostInflatedBytes;
  canvas.begin(std::move(layout),
               (interlaced || at_once ? all_bytes : 0) + (at_once ? bytes.size() : 0));

  const int flags = format == SPNG_FMT_PNG ? 0 : SPNG_DECODE_TRNS;
  if (at_once && draw_png_rows(bytes, size, row_bytes, header.bit_depth == 16, canvas)) {
    return facts;
  }
  check_last_pixel_chunk(bytes);
  if (interlaced) {
    std::vector<std::uint8_t> rows(all_bytes);  // Passes of packed pixels are or-ed together.
    check_png(spng_decode_image(png, rows.data(), all_bytes, format, flags));
    canvas.add_all_rows(rows.data(), std::ptrdiff_t(row_bytes));
  } else {
    check_png(spng_decode_image(png, nullptr, 0, format, flags | SPNG_DECODE_PROGRESSIVE));
    for (int y = 0; y < size.height; ++y) {
      std::uint8_t* row = canvas.row_buffer();
      check_png(spng_decode_row(png, row, row_bytes));
      canvas.add_row(row);
    }
  }
  return facts;
}

}  // namespace motifind
