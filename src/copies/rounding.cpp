#include "copies/rounding.h"

namespace motifind::copies {
namespace {

/// Whether decoding may have clipped a channel, which moves the terms beyond their rounding.
bool may_be_clipped(const Look& look, Corner block) {
  constexpr float kMargin = 4, kSpread = 1.3F;  // Some pixels have more colour than the mean.
  const Terms levels = block_levels(look.grey, {}, look.size, block).value();
  const auto [darkest, lightest] = std::ranges::minmax(levels);
  const auto colour = [&](const Image& plane) {
    const std::int64_t x = block.x + kBand / 2, y = block.y + kBand / 2;
    const std::uint8_t* row = plane.view().row(int(y * plane.height() / look.size.height));
    const int level = row[x * plane.width() / look.size.width];
    return 2 * kSpread * float(level - 128);
  };
  const float blue = colour(look.blue), red = colour(look.red);
  const auto [low, high] = std::minmax({blue, red, -0.194F * blue - 0.509F * red});
  return darkest + low < kMargin || lightest + high > 255 - kMargin;
}

}  // namespace

Rounding rounding_of(const Look& file, const std::function<std::optional<Terms>(Corner)>& source) {
  constexpr float kLeastTerms = 200;
  constexpr int kLeastStep = 3;  // Finer ones drown in the rounding of the pixels.
  if (!file.storage.steps || !file.is_full_size()) return Rounding::unknown;
  RoundingErrors errors;
  for (const Corner block : sampled_blocks(file, 1000)) {
    const auto theirs = may_be_clipped(file, block) ? std::nullopt : source(block);
    if (!theirs) continue;
    const Terms ours = block_terms(file.grey, {}, file.size, block).value();
    for (int i = 1; i < kTerms; ++i) {
      const int step = (*file.storage.steps)[i];
      if (step >= kLeastStep) errors.add(ours[i], (*theirs)[i], float(step));
    }
    if (errors.misses > 0.05F * errors.terms + 30) return Rounding::unknown;
  }
  const auto [terms, misses, close, exact] = errors;
  if (terms < kLeastTerms || misses > 0.015F * terms) return Rounding::unknown;
  if (exact > 0.95F * terms && close > 0.85F * terms) return Rounding::none;
  // Any other noise that is as wide has a tail.
  const float most_close = misses < 0.0005F * terms ? 0.75F : 0.52F;
  return close < most_close * terms ? Rounding::even : Rounding::within;
}

}  // namespace motifind::copies
