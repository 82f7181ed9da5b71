#include "copies/sharpening.h"

#include "copies/blocks.h"

namespace motifind::copies {
namespace {

/// How much of some of a picture's terms another picture has.
struct Transfer {
  float count = 0;
  float own = 1e-3F;
  float other = 1e-3F;
  float both = 0;

  void add(float a, float b) { ++count, own += a * a, other += b * b, both += a * b; }
  float share() const { return both / own; }
  float correlation() const { return both / std::sqrt(own * other); }
};

float step_of(const Look& look, int term) {
  return look.storage.steps ? float((*look.storage.steps)[term]) : 1;
}

}  // namespace

Sharpness sharpness_of(const Look& own, const Look& other, const Placement& placement, float gain) {
  constexpr float kLeastTerms = 30, kStrong = 16;
  Terms least;  // Smaller terms are mostly rounding.
  for (int i = 0; i < kTerms; ++i)
    least[i] = std::max({4.0F, 1.5F * step_of(own, i), 1.5F * step_of(other, i)});
  Transfer middle, fine, faint;
  const int wanted = std::clamp(int(own.size.pixels() / kTerms / 4), 100, 2000);
  const auto add_block = [&](const Terms& ours, const Terms& theirs) {
    for (int i = 1; i < kTerms; ++i) {
      const float a = ours[i], b = gain * theirs[i];
      if (std::abs(a) < least[i]) continue;
      const int band = std::max(i / kBand, i % kBand);
      if (band >= 5) fine.add(a, b);
      if (band == 2 || band == 3) (std::abs(a) < kStrong ? faint : middle).add(a, b);
    }
  };
  visit_block_pairs(own, other.grey, placement, wanted, add_block);
  if (middle.count < kLeastTerms || middle.share() > 0.88F) return Sharpness::alike;
  if (middle.correlation() < 0.96F) return Sharpness::sharper;
  // What has a camera's metadata was not made from what has none.
  if (own.extras.taken.empty() != other.extras.taken.empty())
    return own.extras.taken.empty() ? Sharpness::sharpened : Sharpness::sharper;
  // A blur takes most from the finest terms and denoising from the faintest. A wide unsharp mask
  // raises them all alike.
  const bool is_even = std::min(fine.count, faint.count) >= kLeastTerms &&
                       fine.share() > 0.74F * middle.share() && fine.correlation() > 0.9F &&
                       faint.share() > 0.89F * middle.share() && middle.share() < 0.8F;
  return is_even ? Sharpness::sharpened : Sharpness::sharper;
}

}  // namespace motifind::copies
