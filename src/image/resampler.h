// Resizing a picture whose rows arrive one by one.
#pragma once

#include <cstdint>
#include <vector>

#include "image/filter.h"
#include "image/size.h"
#include "motifind/image.h"

namespace motifind {

/// Filters down the columns, which is a weighted sum of whole rows, then transposes a strip of the
/// result to filter along its rows in the same way.
class Resampler {
 public:
  Resampler(Size from, Size to, int channels);

  /// About how much memory one takes, with the rows that it reads and without its result.
  static std::size_t working_bytes(Size from, Size to, int channels);

  /// How many of the latest rows must stay where they are.
  int window() const { return down_.taps; }
  void add_row(const std::uint8_t* row);
  /// Complete once every row has been added.
  Image& result() { return result_; }

 private:
  void finish_strip(int top, int height);

  Filter down_;
  Filter across_;
  Image result_;
  Image strip_;        // Filtered down.
  Image columns_;      // The strip, transposed.
  Image new_columns_;  // Filtered across.
  std::vector<const std::uint8_t*> rows_;
  std::vector<const std::uint8_t*> columns_by_channel_;
  int rows_done_ = 0;
};

}  // namespace motifind
