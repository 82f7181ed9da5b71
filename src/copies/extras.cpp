#include "copies/extras.h"

#include <algorithm>
#include <array>
#include <vector>

#include "copies/segments.h"
#include "image/bytes.h"
#include "image/tags.h"

namespace motifind::copies {
namespace {

using namespace std::string_view_literals;
using Parts = std::vector<std::string_view>;

constexpr auto kExifMarker = "Exif\0\0"sv;
constexpr std::size_t kNowhere = std::string_view::npos;

bool contains(std::string_view text, std::string_view word) { return text.find(word) != kNowhere; }

void add_jpeg_parts(std::string_view file, Parts& parts) {
  constexpr int kFirstApp = 0xFFE1, kAdobe = 0xFFEE;
  JpegSegment segment(file);
  for (; !segment.is_scan(); segment.advance()) {
    if (segment.marker() >= kFirstApp && segment.marker() != kAdobe)
      parts.push_back(segment.body());
  }
  const std::size_t end = file.find("\xFF\xD9", segment.offset());
  if (end != kNowhere) parts.push_back(file.substr(end + 2));
}

void add_png_parts(const Bytes& file, Parts& parts) {
  for (std::uint64_t at = 8; at < file.all.size(); at += 12ULL + file.u32(at)) {
    const std::string_view name = file.slice(at + 4, 4);
    if (name == "eXIf" || name.ends_with("Xt")) parts.push_back(file.slice(at + 8, file.u32(at)));
  }
}

void add_webp_parts(std::string_view file, Parts& parts) {
  for (WebpChunk chunk(file); chunk.exists(); chunk.advance()) {
    if (chunk.name() == "EXIF" || chunk.name() == "XMP ") parts.push_back(chunk.body());
  }
}

/// The stretches of a file that are not its picture. Of other formats, only the XMP packet.
Parts parts_of(std::string_view bytes, std::string_view format) {
  constexpr int kIptc = 33723;
  Parts parts;
  try {
    if (format == "jpeg") {
      add_jpeg_parts(bytes, parts);
    } else if (format == "png") {
      add_png_parts({bytes, true}, parts);
    } else if (format == "webp") {
      add_webp_parts(bytes, parts);
    } else if (const std::size_t at = bytes.find("<x:xmpmeta"); at != kNowhere) {
      parts.push_back(bytes.substr(at, bytes.find("</x:xmpmeta", at) - at));
    }
    if (format == "tiff") parts.push_back(TagDirectory(bytes).value(kIptc).all);
  } catch (const Error&) {
    return parts;  // Decoders forgive more than this does.
  }
  return parts;
}

/// Returns whether `tiff` is EXIF with a capture time or a location.
bool read_exif(std::string_view tiff, Extras& extras) {
  constexpr int kExif = 0x8769, kTaken = 0x9003, kTakenFraction = 0x9291;
  constexpr int kGps = 0x8825, kLatitude = 2, kWindowsKeywords = 0x9C9E;
  const TagDirectory root(tiff);
  for (const TagDirectory& exif : root.children(kExif)) {
    const auto text = [&](int tag) {
      const std::string_view padded = exif.value(tag).all;
      return padded.substr(0, padded.find_last_not_of("\0 "sv) + 1);
    };
    extras.taken = text(kTaken);
    extras.taken_fraction = text(kTakenFraction);
  }
  for (const TagDirectory& gps : root.children(kGps)) extras.has_location |= gps.has(kLatitude);
  extras.has_words |= root.has(kWindowsKeywords);
  return root.has(kExif) || root.has(kGps);
}

/// TIFF is EXIF's own structure. JPEG and HEIF put it after a marker, and JPEG XL two bytes later.
bool find_exif(std::string_view bytes, Extras& extras) {
  constexpr std::size_t kReach = std::size_t{1} << 17;
  const std::string_view start = bytes.substr(0, kReach);
  for (std::size_t at = 0; at + 2 < start.size();) {
    if (read_exif(bytes.substr(at), extras) || read_exif(bytes.substr(at + 2), extras)) return true;
    at = std::min(start.find(kExifMarker, at), start.size()) + kExifMarker.size();
  }
  return false;
}

bool has_words(std::string_view part) {
  constexpr std::array kXmp{"<dc:subject"sv, "<dc:title"sv, "<dc:description"sv};
  constexpr std::array kIptc{"\x1C\x02\x19\0"sv, "\x1C\x02\x05\0"sv, "\x1C\x02\x78\0"sv};
  const bool is_iptc = part.starts_with("Photoshop 3.0") || part.starts_with('\x1C');
  return std::ranges::any_of(is_iptc ? kIptc : kXmp,
                             [&](std::string_view word) { return contains(part, word); });
}

/// An MP4 file starts with a short box of this name.
bool has_video(std::string_view bytes) {
  for (std::size_t at = 4; (at = bytes.find("ftyp", at)) != kNowhere; ++at) {
    if (bytes.substr(at - 4).starts_with("\0\0\0"sv)) return true;
  }
  return false;
}

}  // namespace

Extras extras_of(std::string_view bytes, std::string_view format) {
  Extras extras;
  const Parts parts = parts_of(bytes, format);
  bool has_exif = find_exif(bytes, extras);
  for (const std::string_view part : parts) {
    has_exif = has_exif || read_exif(part, extras);
    extras.has_location |= contains(part, "exif:GPSLatitude");
    extras.has_words |= has_words(part);
    extras.has_video |= has_video(part);
    extras.bytes +=
        std::ranges::count_if(part, [](char c) { return !contains("\0\n \xFF"sv, {&c, 1}); });
  }
  // These start with such a box themselves.
  if (format == "heic" || format == "avif") extras.has_video = has_video(bytes.substr(8));
  return extras;
}

}  // namespace motifind::copies
