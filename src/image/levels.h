// Which stored values are black and white, in a picture of more than 8 bits.
#pragma once

#include <cstdint>

#include "image/kernels.h"

namespace motifind {

/// What a file says about the range of its samples.
struct Depth {
  /// The largest value of the integer type, or 0 for floats.
  float largest = 0;
  /// The format or a colour profile settles that white is `largest`, or 1 for floats.
  bool certain = false;
  /// The file says that only so many of 16 bits carry data. 0 if it does not say.
  int significant_bits = 0;
  /// Those should be the highest bits, as in PNG, although some writers fill the lowest.
  bool left_aligned = false;
};

struct Levels {
  float black = 0;
  float white = 1;

  bool operator==(const Levels&) const = default;
};

/// Looks at a picture's samples to choose its levels, by the rules in docs/formats.md.
class LevelMeter {
 public:
  explicit LevelMeter(const Depth& depth) : depth_(depth) {}

  /// Each pixel is `colours` samples and, if `alpha`, one more. They are words or floats.
  template <class Sample>
  void add(const Sample* row, int pixels, int colours, bool alpha);

  /// Whether no further row can change the levels.
  bool settled() const;
  Levels colour() const;
  Levels alpha() const;

 private:
  void add_colours(const std::uint16_t* samples, int count);
  void add_colours(const float* samples, int count);
  float white_of_words() const;
  Levels levels_of_floats() const;

  Depth depth_;
  float highest_alpha_ = 0;
  // Of 16-bit samples:
  unsigned bits_used_ = 0;
  bool bytes_repeat_ = true;  // Each is an 8-bit value times 257.
  // Of floats:
  kernels::Spread spread_;
};

}  // namespace motifind
