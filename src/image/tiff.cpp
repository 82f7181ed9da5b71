// TIFF, through libtiff: which directory to read, and what its samples mean.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "image/bytes.h"
#include "image/readers.h"
#include "image/tiff_file.h"
#include "image/tiff_rows.h"

namespace motifind {
namespace {

/// A page's own tags, which the levels of its pyramid need not repeat.
struct Page {
  Facts facts;
  std::string profile;
  int bits = 0;
  int significant_bits = 0;
  /// A range that is not declared follows from the page's extremes, which a level averages away.
  bool declares_range = false;
};

/// The depth of the data in 16-bit samples, by the TIFF tag or by OME's note; 0 if neither says.
int significant_bits(const TiffFile& tiff) {
  const unsigned levels = tiff.field<std::uint16_t>(TIFFTAG_MAXSAMPLEVALUE, 65535) + 1;
  const int bits = levels < 65536 && std::has_single_bit(levels)
                       ? std::countr_zero(levels)
                       : tiff.noted_number("SignificantBits=\"");
  return bits >= 8 && bits < 16 ? bits : 0;
}

Page describe_page(const TiffFile& tiff) {
  Page page{
      .facts = {tiff.size(), std::clamp<int>(tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION), 1, 8)},
      .profile = std::string(tiff.profile()),
      .bits = tiff.bits()};
  if (page.bits == 16) page.significant_bits = significant_bits(tiff);
  const bool is_unsigned = tiff.sample_format() == SAMPLEFORMAT_UINT;
  page.declares_range =
      !page.profile.empty() || (is_unsigned && (page.bits < 16 || page.significant_bits != 0));
  return page;
}

/// Whether the current directory is a level of the page's pyramid, and can stand for it.
bool is_ample_level(const TiffFile& tiff, const Page& page, const Canvas& canvas) {
  const Size full = page.facts.size;
  return tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) == FILETYPE_REDUCEDIMAGE &&
         TIFFIsTiled(tiff.get()) && page.declares_range && tiff.bits() == page.bits &&
         !tiff.is_left_out(0) && tiff.size().has_shape_of(full) &&
         tiff.size().short_side() >= kShortestReducedSide &&
         tiff.size().long_side() / 2 >= canvas.long_side_needed(full);
}

/// Goes to the first page, or to its last ample level: a pyramid is stored from large to small.
Page select_directory(const TiffFile& tiff, const Canvas& canvas) {
  Page page = describe_page(tiff);
  // ImageJ gives a stack of over 4 GB only one directory.
  const int noted_pages = tiff.noted_number("\nimages=");
  int pages = 0;
  if (!TIFFLastDirectory(tiff.get())) {
    std::uint64_t chosen = TIFFCurrentDirOffset(tiff.get());
    do {
      constexpr std::uint32_t kNoPage = FILETYPE_REDUCEDIMAGE | FILETYPE_MASK;
      const bool is_page = (tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & kNoPage) == 0;
      pages += is_page;
      if (pages != 1) continue;
      if (is_page) page = describe_page(tiff);
      if (is_page || is_ample_level(tiff, page, canvas)) chosen = TIFFCurrentDirOffset(tiff.get());
    } while (TIFFReadDirectory(tiff.get()));
    tiff.check(TIFFSetSubDirectory(tiff.get(), chosen) != 0);
  }
  page.facts.pages = std::max({1, pages, noted_pages});
  return page;
}

Palette read_palette(const TiffFile& tiff, int bits) {
  const std::uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
  tiff.check(TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &red, &green, &blue) != 0);
  int used = 0;
  for (int i = 0; i < 1 << bits; ++i) used |= red[i] | green[i] | blue[i];
  const int shift = used > 255 ? 8 : 0;  // Old programs wrote 8-bit entries.
  Palette palette;
  for (int i = 0; i < 1 << bits; ++i) {
    palette.push_back({std::uint8_t(red[i] >> shift), std::uint8_t(green[i] >> shift),
                       std::uint8_t(blue[i] >> shift), 255});
  }
  return palette;
}

/// The colour channels, then the first that is marked as alpha. Other extra channels are left out.
std::vector<int> choose_channels(const TiffFile& tiff, Layout& layout) {
  const int stored = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  if (stored < layout.colours) throw damaged("too few samples for the TIFF's kind of colour");
  std::vector<int> channels(layout.colours);
  std::iota(channels.begin(), channels.end(), 0);
  if (layout.colours == 3 && stored == 4 && tiff.lacks_tag(TIFFTAG_EXTRASAMPLES)) {
    layout.alpha = Alpha::straight;  // As OpenCV writes RGBA.
    return {0, 1, 2, 3};
  }
  std::uint16_t extras = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  for (int i = 0; i < extras && layout.alpha == Alpha::none; ++i) {
    const int channel = stored - extras + i;
    if (kinds[i] == EXTRASAMPLE_UNSPECIFIED || channel < layout.colours) continue;
    layout.alpha = kinds[i] == EXTRASAMPLE_ASSOCALPHA ? Alpha::premultiplied : Alpha::straight;
    channels.push_back(channel);
  }
  return channels;
}

void draw_directory(const TiffFile& tiff, const Page& page, Canvas& canvas) {
  const int compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  if (!TIFFIsCODECConfigured(compression)) {
    throw unsupported(fmt::format("TIFF with compression {}", compression));
  }
  tiff.require_all_data();
  const int bits = page.bits;
  const int stored = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  int photometric =
      tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, stored >= 3 ? PHOTOMETRIC_RGB
                                                     : bits == 1 ? PHOTOMETRIC_MINISWHITE
                                                                 : PHOTOMETRIC_MINISBLACK);
  if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
      tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) != PLANARCONFIG_SEPARATE) {
    TIFFSetField(tiff.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    photometric = PHOTOMETRIC_RGB;
  }

  Layout layout{.size = tiff.size(),
                .depth = {.significant_bits = page.significant_bits},
                .profile = page.profile};
  switch (photometric) {
    case PHOTOMETRIC_CIELAB:
      if (stored < 3 || (bits != 8 && bits != 16)) throw unsupported("this kind of CIELAB TIFF");
      layout.profile = lab_profile();
      layout.is_lab = true;
      break;
    case PHOTOMETRIC_PALETTE:
      if (bits > 8 || stored > 1) throw unsupported("TIFF with a palette and 16 bits or alpha");
      layout.palette = read_palette(tiff, bits);
      layout.index_bits = bits;
      return draw_tiff_samples(tiff, std::move(layout), {0}, canvas);
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_MINISWHITE:
      layout.colours = 1;
      if (bits < 8 && stored == 1) {
        layout.palette = grey_palette(1 << bits);
        layout.index_bits = bits;
        if (photometric == PHOTOMETRIC_MINISWHITE) std::ranges::reverse(layout.palette);
      } else {
        layout.inverted = photometric == PHOTOMETRIC_MINISWHITE;
      }
      break;
    case PHOTOMETRIC_RGB:
      break;
    case PHOTOMETRIC_SEPARATED:
      if (tiff.field<std::uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) != INKSET_CMYK) {
        throw unsupported("TIFF with inks other than CMYK");
      }
      layout.colours = 4;
      layout.inverted = true;
      break;
    default:
      return draw_tiff_converted(tiff, page.profile, canvas);
  }
  const std::vector<int> channels = choose_channels(tiff, layout);
  draw_tiff_samples(tiff, std::move(layout), channels, canvas);
}

}  // namespace

Facts read_tiff(std::string_view bytes, Canvas& canvas) {
  const TiffFile tiff(bytes);
  const Page page = select_directory(tiff, canvas);
  draw_directory(tiff, page, canvas);
  return page.facts;
}

}  // namespace motifind
