#include "image/tiff_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstring>
#include <limits>

#include "image/buffer.h"
#include "image/bytes.h"
#include "image/kernels.h"

namespace motifind {
namespace {

/// A compressed strip up to this size is read whole, which is faster than line by line.
constexpr std::size_t kLargestWholeStrip = 16 << 20;

/// Copies `count` samples of a stored row, from `first` on and `step` apart, to `out`.
using Gather = void(const std::uint8_t* row, int first, int step, int bits, int count, void* out,
                    int out_step);

struct Packed {};
struct Half {
  std::uint16_t bits;

  explicit operator float() const {
    // As a float's bits, the exponent is too small by the difference of their biases, 127 - 15.
    const float size = std::bit_cast<float>(std::uint32_t(bits & 0x7FFF) << 13) * 0x1p112F;
    if ((bits >> 10 & 31) == 31) return std::numeric_limits<float>::quiet_NaN();
    return bits >> 15 ? -size : size;
  }
};

template <class Stored, class Sample>
void gather(const std::uint8_t* row, int first, int step, [[maybe_unused]] int bits, int count,
            void* out, int out_step) {
  for (int x = 0; x < count; ++x) {
    const std::size_t index = first + std::size_t(x) * step;
    Sample& sample = static_cast<Sample*>(out)[x * out_step];
    if constexpr (std::is_same_v<Stored, Packed>) {
      sample = packed_sample(row, index, bits);
    } else {
      Stored stored;
      std::memcpy(&stored, row + index * sizeof stored, sizeof stored);
      sample = Sample(stored);
    }
  }
}

struct Conversion {
  Gather* gather;
  SampleType type;
  float largest;
  bool changes_samples;
};

template <class Stored>
constexpr float kLargest = 0;
template <std::integral Stored>
constexpr float kLargest<Stored> = float(std::numeric_limits<Stored>::max());

template <class Stored, class Sample>
constexpr Conversion kConversion{gather<Stored, Sample>, SampleType(sizeof(Sample)),
                                 kLargest<Stored>, !std::is_same_v<Stored, Sample>};

Conversion choose_conversion(int format, int bits) {
  if (format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) {
    if (bits == 8) return kConversion<std::uint8_t, std::uint8_t>;
    if (bits == 16) return kConversion<std::uint16_t, std::uint16_t>;
    if (bits == 32) return kConversion<std::uint32_t, float>;
    if (bits == 64) return kConversion<std::uint64_t, float>;
    if (bits < 16)
      return {gather<Packed, std::uint16_t>, SampleType::word, float((1 << bits) - 1), true};
  } else if (format == SAMPLEFORMAT_INT) {
    if (bits == 8) return kConversion<std::int8_t, float>;
    if (bits == 16) return kConversion<std::int16_t, float>;
    if (bits == 32) return kConversion<std::int32_t, float>;
    if (bits == 64) return kConversion<std::int64_t, float>;
  } else if (format == SAMPLEFORMAT_IEEEFP) {
    if (bits == 16) return kConversion<Half, float>;
    if (bits == 32) return kConversion<float, float>;
    if (bits == 64) return kConversion<double, float>;
  }
  throw unsupported(fmt::format("TIFF with {}-bit samples of format {}", bits, format));
}

/// CIELAB's a and b are signed. Flipping their top bits adds half the range.
void offset_chroma(std::uint8_t* row, int pixels, int samples, int sample_bytes) {
  if constexpr (std::endian::native == std::endian::little) row += sample_bytes - 1;
  for (int x = 0; x < pixels; ++x) {
    row[(samples * x + 1) * sample_bytes] ^= 0x80;
    row[(samples * x + 2) * sample_bytes] ^= 0x80;
  }
}

/// The rows that are decoded together: one strip, or one row of tiles.
int band_height(const TiffFile& tiff) {
  const std::uint32_t tag = TIFFIsTiled(tiff.get()) ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP;
  const std::uint32_t height = tiff.size().height;
  return int(std::clamp(tiff.field(tag, height), std::uint32_t{1}, height));
}

std::size_t tile_bytes(const TiffFile& tiff) {
  if (!TIFFIsTiled(tiff.get())) return 0;
  checked_size(tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
               tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH));
  return TIFFTileSize64(tiff.get());
}

/// Decodes one plane of a band at a time.
struct BandReader {
  BandReader(const TiffFile& file, bool planar, int bits)
      : tiff(file),
        row_bytes(TIFFScanlineSize64(file.get())),
        stored_height(band_height(file)),
        is_plain(file.has_plain_strips()),
        sample_bytes(bits % 8 == 0 ? bits / 8 : 1) {
    tiff.check(row_bytes > 0);
    by_line = !TIFFIsTiled(tiff.get()) && !planar && row_bytes * stored_height > kLargestWholeStrip;
    height = is_plain || by_line ? 1 : stored_height;
  }

  /// The band, which is put in `room` unless it can be read where it lies in the file.
  const std::uint8_t* read(int top, int rows, int plane, std::uint8_t* room) {
    if (is_plain) return plain_row(top, plane, room);
    decode(top, rows, plane, room);
    return room;
  }

  const std::uint8_t* plain_row(int y, int plane, std::uint8_t* room) const {
    const std::uint8_t* row = tiff.strip_bytes(TIFFComputeStrip(tiff.get(), y, plane),
                                               y % stored_height * row_bytes, row_bytes);
    if (sample_bytes > 1 && TIFFIsByteSwapped(tiff.get())) {
      static constexpr std::array kReversed{7, 6, 5, 4, 3, 2, 1, 0};
      kernels::pick_bytes(row, sample_bytes, std::span(kReversed).last(sample_bytes),
                          int(row_bytes / sample_bytes), room);
      return room;
    }
    if (reinterpret_cast<std::uintptr_t>(row) % sample_bytes == 0) return row;
    std::memcpy(room, row, row_bytes);
    return room;
  }

  void decode(int top, int rows, int plane, std::uint8_t* out) {
    TIFF* file = tiff.get();
    if (by_line) return tiff.check(TIFFReadScanline(file, out, top) >= 0);
    if (!TIFFIsTiled(file)) {
      const auto wanted = tmsize_t(rows * row_bytes);
      return tiff.check(
          TIFFReadEncodedStrip(file, TIFFComputeStrip(file, top, plane), out, wanted) == wanted);
    }
    if (!tile) tile = uncleared(tile_bytes(tiff));
    const std::size_t tile_row = TIFFTileRowSize64(file);
    const auto tile_width = tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH);
    tiff.check(tile_row > 0);
    for (std::size_t at = 0, left = 0; at < row_bytes; at += tile_row, left += tile_width) {
      if (tiff.is_left_out(TIFFComputeTile(file, left, top, 0, plane))) {
        std::memset(tile.get(), 0, rows * tile_row);
      } else {
        tiff.check(TIFFReadTile(file, tile.get(), left, top, 0, plane) >=
                   tmsize_t(rows * tile_row));
      }
      for (int y = 0; y < rows; ++y) {
        std::memcpy(out + y * row_bytes + at, &tile[y * tile_row],
                    std::min(tile_row, row_bytes - at));
      }
    }
  }

  const TiffFile& tiff;
  std::size_t row_bytes;
  int stored_height;
  bool is_plain;
  int sample_bytes;
  int height = 1;
  bool by_line = false;
  std::unique_ptr<std::uint8_t[]> tile;
};

/// Very many channels, or huge tiles, can ask for far more memory than the pixel limit implies.
std::size_t checked_band_bytes(std::size_t bytes) {
  if (bytes > std::size_t{4} << 30) {
    throw Error(ErrorCode::too_large, "a TIFF strip or row of tiles is beyond the limit of 4 GB");
  }
  return bytes;
}

}  // namespace

void draw_tiff_samples(const TiffFile& tiff, Layout layout, const std::vector<int>& channels,
                       Canvas& canvas) {
  const int bits = tiff.bits();
  const int stored = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  const bool planar =
      stored > 1 && tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const Conversion conversion = layout.palette.empty()
                                    ? choose_conversion(tiff.sample_format(), bits)
                                    : kConversion<std::uint8_t, std::uint8_t>;
  layout.type = conversion.type;
  layout.depth.largest = conversion.largest;
  layout.depth.certain = conversion.type == SampleType::word && bits < 16;

  const Size size = layout.size;
  const int samples = int(channels.size());
  const bool lab = layout.is_lab;
  const bool as_stored = !conversion.changes_samples && !lab && samples == (planar ? 1 : stored);
  BandReader bands(tiff, planar, bits);
  const std::size_t plane_bytes = bands.row_bytes * bands.height;
  const int planes = planar ? samples : 1;
  canvas.begin(std::move(layout), checked_band_bytes(planes * plane_bytes + tile_bytes(tiff)));
  if (const std::uint8_t* rows = as_stored ? tiff.plain_rows(int(conversion.type)) : nullptr) {
    return canvas.add_all_rows(rows, std::ptrdiff_t(bands.row_bytes));
  }

  const auto band = uncleared(planes * plane_bytes);
  std::vector<const std::uint8_t*> in(planes);  // The next row of each plane.
  for (int top = 0; top < size.height; top += bands.height) {
    const int rows = std::min(bands.height, size.height - top);
    for (int p = 0; p < planes; ++p)
      in[p] = bands.read(top, rows, planar ? channels[p] : 0, &band[p * plane_bytes]);
    for (int y = 0; y < rows; ++y) {
      std::uint8_t* out = canvas.row_buffer();
      if (planes > 1 && !conversion.changes_samples) {
        kernels::interleave(in, int(conversion.type), size.width, out);
      } else if (!as_stored) {
        for (int c = 0; c < samples; ++c) {
          conversion.gather(in[planar ? c : 0], planar ? 0 : channels[c], planar ? 1 : stored, bits,
                            size.width, out + c * int(conversion.type), samples);
        }
      }
      if (lab) offset_chroma(out, size.width, samples, int(conversion.type));
      canvas.add_row(as_stored ? in[0] : out);
      for (const std::uint8_t*& row : in) row += bands.row_bytes;
    }
  }
}

void draw_tiff_converted(const TiffFile& tiff, std::string_view profile, Canvas& canvas) {
  const Size size = tiff.size();
  const int height = band_height(tiff);
  const std::size_t band_pixels = std::size_t(size.width) * height;
  TIFFRGBAImage converter{};
  char reason[1024] = "";
  if (!TIFFRGBAImageBegin(&converter, tiff.get(), 1, reason)) throw unsupported(reason);
  const std::unique_ptr<TIFFRGBAImage, decltype(&TIFFRGBAImageEnd)> end(&converter,
                                                                        TIFFRGBAImageEnd);
  converter.req_orientation = converter.orientation;

  canvas.begin({.size = size, .alpha = Alpha::premultiplied, .profile = profile},
               checked_band_bytes(8 * band_pixels + tile_bytes(tiff)));
  const auto band = uncleared<std::uint32_t>(band_pixels);
  for (int top = 0; top < size.height; top += height) {
    const int rows = std::min(height, size.height - top);
    converter.row_offset = top;
    tiff.check(TIFFRGBAImageGet(&converter, band.get(), size.width, rows) != 0);
    if constexpr (std::endian::native == std::endian::big)
      TIFFSwabArrayOfLong(band.get(), band_pixels);
    for (int y = 0; y < rows; ++y) canvas.add_row(&band[std::size_t(y) * size.width]);
  }
}

}  // namespace motifind
