// JPEG, through libjpeg-turbo.
#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <span>

#include "image/jpeg_codec.h"
#include "image/jpeg_scans.h"
#include "image/readers.h"
#include "image/tags.h"

namespace motifind {
namespace {

using namespace std::string_view_literals;
using Decoder = JpegCodec<jpeg_decompress_struct>;

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr int kProfileMarker = JPEG_APP0 + 2;  // Also holds the list of further pictures.

/// Each scan is a pass over the whole picture. Encoders write about ten.
constexpr int kMostScans = 500;

std::span<const jpeg_component_info> components(const Decoder& jpeg) {
  return {jpeg.comp_info, std::size_t(jpeg.num_components)};
}

/// What follows `prefix` in the first saved segment that starts with it.
std::string_view segment(const Decoder& jpeg, std::string_view prefix) {
  for (const auto* marker = jpeg.marker_list; marker; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (data.starts_with(prefix)) return data.substr(prefix.size());
  }
  return {};
}

/// The views of a stereo or panorama (MPO) file. Previews and gain maps do not count. A frame of
/// no type may be either, and is a view if it has half the bytes of the first.
int count_views(const Decoder& jpeg) {
  constexpr int kEntriesTag = 0xB002, kEntryBytes = 16, kViewClass = 2;
  const Bytes entries = TagDirectory(segment(jpeg, "MPF\0"sv)).value(kEntriesTag);
  int views = 1;
  for (std::size_t at = kEntryBytes; at + kEntryBytes <= entries.all.size(); at += kEntryBytes) {
    const unsigned type = entries.u32(at) >> 16 & 0xFF;
    views += type == kViewClass || (type == 0 && entries.u32(at + 4) > entries.u32(4) / 2);
  }
  return views;
}

/// The components of which each block becomes one pixel, by id.
std::bitset<256> coarse_components(const Decoder& jpeg) {
  std::bitset<256> coarse;
  for (const jpeg_component_info& component : components(jpeg)) {
#if JPEG_LIB_VERSION >= 70
    coarse[component.component_id] = component.DCT_h_scaled_size == 1;
#else
    coarse[component.component_id] = component.DCT_scaled_size == 1;
#endif
  }
  return coarse;
}

/// A file of several scans is decoded into all its coefficients first.
std::size_t coefficient_bytes(const Decoder& jpeg) {
  std::size_t blocks = 0;
  for (const jpeg_component_info& component : components(jpeg)) {
    blocks += std::size_t{component.width_in_blocks} * component.height_in_blocks;
  }
  return blocks * sizeof(JBLOCK);
}

void limit_scans(j_common_ptr codec) {
  if (reinterpret_cast<j_decompress_ptr>(codec)->input_scan_number > kMostScans) {
    ERREXIT(codec, JERR_BAD_PROGRESSION);
  }
}

/// Some cameras leave out the end marker, so its absence alone proves nothing. libjpeg notices
/// missing data only within a scan of Huffman codes.
void require_all_data(const Decoder& jpeg, std::string_view bytes, bool several_scans) {
  bool complete = !jpeg.ran_out() || !(several_scans || jpeg.arith_code);
  if (!complete && jpeg.progressive_mode && !jpeg.arith_code) {
    complete = std::all_of(jpeg.coef_bits, jpeg.coef_bits + jpeg.num_components, [](auto& missing) {
      return std::ranges::count(missing, 0) == DCTSIZE2;
    });
  }
  // An interrupted download may be filled up with zeros, which decode without complaint.
  constexpr std::size_t kZeros = 64;
  if (!several_scans && !jpeg.ran_out() && jpeg.unread_marker == 0) {
    const std::size_t used = bytes.size() - jpeg.src->bytes_in_buffer;
    const std::size_t last_data = bytes.find_last_not_of('\0');
    complete = last_data + kZeros > used;
  }
  if (!complete) throw truncated();
}

}  // namespace

Facts read_jpeg(std::string_view bytes, Canvas& canvas) {
  Decoder jpeg;
  jpeg_progress_mgr progress{.progress_monitor = limit_scans};
  JOCTET* profile = nullptr;
  unsigned profile_size = 0;
  bool several_scans = false;
  Facts facts;
  jpeg.run([&] {
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, as_samples(bytes), bytes.size());
    jpeg_save_markers(&jpeg, kExifMarker, 0xFFFF);
    jpeg_save_markers(&jpeg, kProfileMarker, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);
    facts.size = checked_size(jpeg.image_width, jpeg.image_height);
    // Only halving has vectorised transforms.
    const int most_shrink = std::min(facts.size.long_side() / canvas.long_side_needed(facts.size),
                                     facts.size.short_side() / kShortestReducedSide);
    while (jpeg.scale_denom < 8 && int(2 * jpeg.scale_denom) <= most_shrink) jpeg.scale_denom *= 2;
    jpeg_calc_output_dimensions(&jpeg);
    several_scans = jpeg_has_multiple_scans(&jpeg);
    jpeg_read_icc_profile(&jpeg, &profile, &profile_size);
  });
  const std::unique_ptr<JOCTET, decltype(&std::free)> owned_profile(profile, std::free);
  if (jpeg.out_color_space == JCS_UNKNOWN) throw unsupported("JPEG that is not grey, RGB or CMYK");
  // Every block takes at least a bit, so a false header need not cost the memory that it asks for.
  if (!jpeg.arith_code && coefficient_bytes(jpeg) / sizeof(JBLOCK) > 8 * bytes.size())
    throw truncated();
  facts.orientation = exif_orientation(segment(jpeg, "Exif\0\0"sv));
  facts.pages = count_views(jpeg);
  canvas.begin({.size = {int(jpeg.output_width), int(jpeg.output_height)},
                .colours = jpeg.output_components,
                .profile = {reinterpret_cast<const char*>(profile), profile_size}},
               several_scans ? coefficient_bytes(jpeg) : 0);

  // At an eighth of the size, most of a progressive file has no effect on the result.
  std::string abridged;
  if (jpeg.progressive_mode && jpeg.scale_denom == 8 && !jpeg.ran_out()) {
    abridged = without_fine_scans(bytes.substr(bytes.size() - jpeg.src->bytes_in_buffer),
                                  coarse_components(jpeg));
  }
  if (!abridged.empty()) {
    jpeg.src->next_input_byte = as_samples(abridged);
    jpeg.src->bytes_in_buffer = abridged.size();
    jpeg.do_block_smoothing = FALSE;
  }

  if (several_scans) jpeg.progress = &progress;
  jpeg.run([&] {
    jpeg_start_decompress(&jpeg);
    while (jpeg.output_scanline < jpeg.output_height) {
      JSAMPROW row = canvas.row_buffer();
      jpeg_read_scanlines(&jpeg, &row, 1);
      canvas.add_row(row);
    }
  });
  require_all_data(jpeg, bytes, several_scans);
  return facts;
}

}  // namespace motifind
