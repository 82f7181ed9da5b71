#include "image/levels.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "image/buffer.h"

namespace motifind {
namespace {

/// How far filters and resampling push floats beyond their range, as a part of it.
constexpr float kOvershoot = 0.25F;
/// No real picture stays within so small a part of its range: it would show as black.
constexpr float kDarkest = 1.0F / 16;

}  // namespace

template <class Sample>
void LevelMeter::add(const Sample* row, int pixels, int colours, bool alpha) {
  if (!alpha) return add_colours(row, pixels * colours);
  std::vector<int> offsets(colours * sizeof(Sample));
  std::iota(offsets.begin(), offsets.end(), 0);
  const auto picked = uncleared<Sample>(std::size_t(pixels) * colours);
  kernels::pick_bytes(reinterpret_cast<const std::uint8_t*>(row), (colours + 1) * sizeof(Sample),
                      offsets, pixels, reinterpret_cast<std::uint8_t*>(picked.get()));
  add_colours(picked.get(), pixels * colours);
  auto highest = Sample(highest_alpha_);
  for (int x = 0; x < pixels; ++x) highest = std::max(highest, row[x * (colours + 1) + colours]);
  highest_alpha_ = highest;
}

template void LevelMeter::add(const std::uint16_t*, int, int, bool);
template void LevelMeter::add(const float*, int, int, bool);

void LevelMeter::add_colours(const std::uint16_t* samples, int count) {
  std::uint16_t used = 0, differing = 0;
  for (int i = 0; i < count; ++i) {
    used |= samples[i];
    differing |= samples[i] ^ samples[i] >> 8;
  }
  bits_used_ |= used;
  bytes_repeat_ = bytes_repeat_ && (differing & 0xFF) == 0;
}

void LevelMeter::add_colours(const float* samples, int count) {
  kernels::widen_spread(samples, count, spread_);
}

bool LevelMeter::settled() const {
  return depth_.certain || bits_used_ >> std::max(12, depth_.significant_bits) != 0;
}

Levels LevelMeter::colour() const {
  if (depth_.certain) return {0, std::max(depth_.largest, 1.0F)};
  return spread_.lowest <= spread_.highest ? levels_of_floats() : Levels{0, white_of_words()};
}

Levels LevelMeter::alpha() const {
  const float full = std::max(depth_.largest, 1.0F);
  const float white = colour().white;
  // Alpha shares the colours' narrower range only where it keeps within it.
  const bool shares = highest_alpha_ <= white && highest_alpha_ > white * kDarkest;
  return {0, !settled() && shares && highest_alpha_ != full ? white : full};
}

float LevelMeter::white_of_words() const {
  const float full = std::max(depth_.largest, 1.0F);
  if (settled()) return full;
  if (const int bits = depth_.significant_bits; bits > 0 && bits_used_ >> bits == 0) {
    // Scaling to 16 bits leaves the low bits of a dark sample clear, but for rounding.
    const bool scaled = depth_.left_aligned && (bits_used_ & 0xFFFE >> bits & ~1U) == 0;
    return scaled ? full : float((1 << bits) - 1);
  }
  const bool widened_from_bytes = bytes_repeat_ || (bits_used_ & 0xFF) == 0;
  if (widened_from_bytes) return full;
  // 8-bit data is told from a dark frame of 12 bits by reaching a quarter of its range.
  return bits_used_ >= 64 && bits_used_ <= 255 ? 255 : 4095;
}

Levels LevelMeter::levels_of_floats() const {
  const float lowest = spread_.lowest, highest = spread_.highest;
  const bool floating = depth_.largest == 0;
  const float slack = floating ? kOvershoot : 0;
  const auto holds = [&](float white) {
    return lowest >= -2 * slack * std::min(white, highest) && highest <= (1 + slack) * white;
  };
  if (holds(1) && highest >= 1.0F / 255) return {0, 1};
  // A few highlights above 1 are clipped.
  if (floating && highest > 1 && holds(1 / kDarkest / (1 + slack)) && spread_.excess <= 0) {
    return {0, 1};
  }
  for (const float usual : {255.0F, 4095.0F, 65535.0F, depth_.largest}) {
    const float white = floating ? usual : std::min(usual, depth_.largest);
    if (holds(white) && highest >= white * kDarkest && white > 0) return {0, white};
  }
  return {lowest, highest > lowest ? highest : lowest + std::max(1.0F, std::abs(lowest))};
}

}  // namespace motifind
