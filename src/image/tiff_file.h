// A TIFF file in memory, opened by libtiff.
#pragma once

#include <tiffio.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "image/size.h"

namespace motifind {

/// libtiff's messages are kept for `check`, and never printed.
class TiffFile {
 public:
  explicit TiffFile(std::string_view bytes);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* get() const { return tiff_.get(); }

  /// Of the current directory. T must be the type that libtiff has for the tag.
  template <class T>
  T field(std::uint32_t tag, T if_absent = {}) const {
    TIFFGetField(get(), tag, &if_absent);
    return if_absent;
  }
  /// Whether the first directory is known to be without a tag, for which libtiff may make up a
  /// value.
  bool lacks_tag(int tag) const;
  Size size() const;
  int bits() const { return field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1); }
  int sample_format() const {
    return field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  }
  std::string_view profile() const;
  /// The number after `key` in the description, where microscopy programs keep their notes, or 0.
  int noted_number(std::string_view key) const;

  /// Throws libtiff's latest error unless `succeeded`.
  void check(bool succeeded) const;
  /// Throws if the current directory's pixels do not all lie inside the file.
  void require_all_data() const;
  /// Whether this is a tile that the writer left out as blank, as GDAL and slide scanners do.
  bool is_left_out(std::uint32_t tile) const;
  /// Whether the current directory has strips that need no decoding, but for their byte order.
  bool has_plain_strips() const;
  /// `count` bytes of a strip as they are stored. Throws if it ends before them.
  const std::uint8_t* strip_bytes(std::uint32_t strip, std::uint64_t at, std::uint64_t count) const;
  /// The current directory's first row, if all its rows lie in the file just as libtiff would give
  /// them, one after another, and aligned for samples of this size. Otherwise null.
  const std::uint8_t* plain_rows(int sample_bytes) const;

 private:
  std::string_view bytes_;
  std::uint64_t position_ = 0;
  std::string error_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace motifind
