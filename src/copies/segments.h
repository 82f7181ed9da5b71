// Stepping through the parts of a JPEG or WebP file. Reading beyond its end throws `truncated()`.
#pragma once

#include <cstdint>
#include <string_view>

#include "image/bytes.h"

namespace motifind::copies {

/// Starts as the first. Only those before the scan can be stepped over.
class JpegSegment {
 public:
  explicit JpegSegment(std::string_view file) : file_{file, true} {}

  int marker() const { return file_.u16(at_); }
  bool is_scan() const { return marker() == 0xFFDA; }
  std::string_view body() const { return file_.slice(at_ + 4, file_.u16(at_ + 2) - 2); }
  std::uint64_t offset() const { return at_; }
  void advance() { at_ += 2 + file_.u16(at_ + 2); }

 private:
  Bytes file_;
  std::uint64_t at_ = 2;
};

/// Starts as the first.
class WebpChunk {
 public:
  explicit WebpChunk(std::string_view file) : file_{file} {}

  bool exists() const { return at_ < file_.all.size(); }
  std::string_view name() const { return file_.slice(at_, 4); }
  std::string_view body() const { return file_.slice(at_ + 8, file_.u32(at_ + 4)); }
  void advance() { at_ += 8 + (file_.u32(at_ + 4) + 1ULL) / 2 * 2; }

 private:
  Bytes file_;
  std::uint64_t at_ = 12;
};

}  // namespace motifind::copies
