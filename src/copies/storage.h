// What a file's header tells of how its pixels are stored.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace motifind::copies {

/// Where the header does not tell, the samples count as lossy.
enum class Samples { lossy, paletted, exact, deep };

struct Storage {
  Samples samples = Samples::lossy;
  /// Of a JPEG file: the steps to which the terms of its grey blocks were rounded, row by row,
  /// and the edges at which the blocks start. Both are as in the upright picture.
  std::optional<std::array<std::uint8_t, 64>> steps;
  bool starts_right = false;
  bool starts_below = false;

  bool is_lossless() const { return samples != Samples::lossy; }
};

/// `bytes` have been decoded as this format.
Storage storage_of(std::string_view bytes, std::string_view format);

}  // namespace motifind::copies
