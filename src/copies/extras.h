// What a file holds besides its picture, and so would be lost with it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace motifind::copies {

struct Extras {
  /// When a camera took it, as EXIF gives it. Either may be empty.
  std::string taken;
  std::string taken_fraction;
  bool has_video = false;  ///< As a motion photo has.
  bool has_location = false;
  bool has_words = false;  ///< Keywords, a title or a caption.
  /// Of its metadata and what is appended, without padding. Comparable only within one format.
  std::size_t bytes = 0;
};

/// `bytes` have been decoded as this format.
Extras extras_of(std::string_view bytes, std::string_view format);

}  // namespace motifind::copies
