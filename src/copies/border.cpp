#include "copies/border.h"

#include <optional>

namespace motifind::copies {
namespace {

/// The pixels on either side of an edge that it blurs.
constexpr int kBlur = 1;
/// In levels. Compression ripples a border by less, and writing on it differs by more.
constexpr int kMostRipple = 32;
constexpr int kLeastStep = 16;

/// A picture's lines, counted inwards from one of its sides.
struct Side {
  const std::uint8_t* first;
  std::ptrdiff_t inwards;
  std::ptrdiff_t along;
  int length;
  int depth;  ///< How many lie outside the placement.

  int level(int line, int at) const { return first[line * inwards + at * along]; }
};

/// The mean level of the lines outside, if they are plain.
std::optional<int> plain_level(const Side& side) {
  const int lines = std::max(1, side.depth - kBlur);
  std::int64_t sum = 0;
  for (int at = 0; at < side.length; ++at) sum += side.level(0, at);
  const auto mean = static_cast<int>(sum / side.length);
  std::int64_t spread = 0, marks = 0;
  for (int line = 0; line < lines; ++line) {
    for (int at = 0; at < side.length; ++at) {
      const int ripple = std::abs(side.level(line, at) - mean);
      spread += ripple, marks += ripple > kMostRipple ? 1 : 0;
    }
  }
  const std::int64_t pixels = std::int64_t{lines} * side.length;
  return spread <= 4 * pixels && 2000 * marks <= pixels ? std::optional(mean) : std::nullopt;
}

}  // namespace

bool is_border_around(ImageView image, const Placement& placement) {
  const auto lines = [](float share, int count) { return int(std::lround(share * float(count))); };
  const auto [data, width, height, channels, stride] = image;
  const Span x = placement.x(), y = placement.y();
  int edge = 0, steps = 0;
  for (const Side& side :
       {Side{data, stride, 1, width, lines(y.low(), height)},
        Side{image.row(height - 1), -stride, 1, width, lines(1 - y.high(), height)},
        Side{data, 1, stride, height, lines(x.low(), width)},
        Side{data + width - 1, -1, stride, height, lines(1 - x.high(), width)}}) {
    if (side.depth < 1) continue;
    const std::optional<int> plain = plain_level(side);
    if (!plain) return false;
    edge += side.length;
    for (int at = 0; at < side.length; ++at) {
      steps += std::abs(side.level(side.depth + kBlur, at) - *plain) > kLeastStep ? 1 : 0;
    }
  }
  return 4 * steps > edge;
}

}  // namespace motifind::copies
