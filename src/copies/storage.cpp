#include "copies/storage.h"

#include <algorithm>

#include "copies/segments.h"
#include "image/bytes.h"
#include "image/tags.h"

namespace motifind::copies {
namespace {

Samples lossless(bool is_paletted, unsigned bits) {
  return is_paletted ? Samples::paletted : bits > 8 ? Samples::deep : Samples::exact;
}

/// The table runs to and fro along the diagonals.
std::array<std::uint8_t, 64> steps_of(const Bytes& table, bool transposed) {
  std::array<std::uint8_t, 64> steps{};
  for (int sum = 0, at = 0; sum < 15; ++sum) {
    for (int i = std::max(0, sum - 7); i <= std::min(sum, 7); ++i) {
      const int row = (sum % 2 == 1) != transposed ? i : sum - i;
      steps[8 * row + sum - row] = std::max(1, table.u8(at++));
    }
  }
  return steps;
}

Storage of_jpeg(std::string_view file) {
  constexpr int kTables = 0xFFDB, kExif = 0xFFE1;
  std::string_view table, exif;
  for (JpegSegment segment(file); table.empty() && !segment.is_scan(); segment.advance()) {
    const std::string_view body = segment.body();
    if (segment.marker() == kTables && body.starts_with('\0')) table = body.substr(1);
    if (segment.marker() == kExif && body.starts_with("Exif") && exif.empty()) exif = body;
  }
  if (table.empty()) return {};
  const int turn = exif_orientation(exif);
  return {.steps = steps_of({table}, turn >= 5),
          .starts_right = turn == 2 || turn == 3 || turn == 6 || turn == 7,
          .starts_below = turn == 3 || turn == 4 || turn == 7 || turn == 8};
}

Samples of_png(const Bytes& file) {
  constexpr int kDepth = 24, kColourType = 25, kPalette = 3;
  return lossless(file.u8(kColourType) == kPalette, file.u8(kDepth));
}

Samples of_tiff(std::string_view bytes) {
  constexpr int kDepth = 258, kCompression = 259, kMeaning = 262;
  constexpr std::array kLossy{6U, 7U, 34712U, 34892U, 50001U, 50002U};  // JPEG, WebP and their kin.
  const TagDirectory tiff(bytes);
  if (std::ranges::count(kLossy, tiff.number(kCompression).value_or(1)) > 0) return Samples::lossy;
  return lossless(tiff.number(kMeaning) == 3U, tiff.number(kDepth).value_or(8));
}

Samples of_webp(std::string_view file) {
  for (WebpChunk chunk(file);; chunk.advance()) {
    if (chunk.name() == "VP8L") return Samples::exact;
    if (chunk.name() == "VP8 ") return Samples::lossy;
  }
}

}  // namespace

Storage storage_of(std::string_view bytes, std::string_view format) {
  constexpr int kBmpBits = 28, kTgaBits = 16;
  try {
    if (format == "jpeg") return of_jpeg(bytes);
    if (format == "png") return {of_png({bytes, true})};
    if (format == "tiff") return {of_tiff(bytes)};
    if (format == "webp") return {of_webp(bytes)};
    if (format == "gif") return {Samples::paletted};
    if (format == "pnm") return {Samples::exact};
    if (format == "bmp") return {lossless(Bytes{bytes}.u8(kBmpBits) <= 16, 8)};
    if (format == "tga") return {lossless(Bytes{bytes}.u8(kTgaBits) <= 16, 8)};
  } catch (const Error&) {
    return {};  // Decoders forgive more than this does.
  }
  return {};
}

}  // namespace motifind::copies
