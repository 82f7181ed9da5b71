#include "copies/signature.h"

#include <algorithm>

namespace motifind::copies {
namespace {

constexpr int kTopStep = 63;
constexpr std::size_t kQuarter = Signature::kQuarter;

}  // namespace

Signature signature_of(ImageView image) {
  if (image.channels != 1) return signature_of(to_grey(image));
  const Image small = resize(image, kSignatureSide, kSignatureSide);
  const auto levels = small.samples();
  const auto extremes = std::ranges::minmax(levels);
  const int darkest = extremes.min, range = std::max(1, extremes.max - darkest);
  Miniature steps;
  std::ranges::transform(levels, steps.begin(), [=](int level) {
    return static_cast<std::uint8_t>(((level - darkest) * kTopStep + range / 2) / range);
  });
  Signature signature{extremes.min, static_cast<std::uint8_t>(range)};
  for (std::size_t part = 0; part < signature.steps.size(); ++part) {
    for (std::size_t i = 0; i < kQuarter; ++i) {
      signature.steps[part][i] =
          steps[part * kQuarter + i] << 2 | (steps[3 * kQuarter + i] >> 2 * part & 3);
    }
  }
  return signature;
}

Miniature miniature_of(const Signature& signature) {
  Miniature levels{};
  for (std::size_t part = 0; part < signature.steps.size(); ++part) {
    for (std::size_t i = 0; i < kQuarter; ++i) {
      levels[part * kQuarter + i] = signature.steps[part][i] >> 2;
      levels[3 * kQuarter + i] |= (signature.steps[part][i] & 3) << 2 * part;
    }
  }
  for (std::uint8_t& level : levels) {
    level = signature.darkest + (level * signature.range + kTopStep / 2) / kTopStep;
  }
  return levels;
}

}  // namespace motifind::copies
