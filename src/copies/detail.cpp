#include "copies/detail.h"

#include <vector>

#include "copies/blocks.h"
#include "copies/palette.h"

namespace motifind::copies {
namespace {

/// In squared levels a pixel. Rounding and the finest compression stay below it.
constexpr float kLeastGrain = 1.5F;

struct BlockSums {
  float loss = 0;
  bool has_own_grain = false;
};

/// Over a sample of the blocks in which `own` would have been compressed. `placement` is where it
/// lies in `other`, whose contrast times `gain` is its own.
BlockSums compare_blocks(const Look& own, ImageView other, const Placement& placement, float gain) {
  const int wanted = std::clamp(int(own.size.pixels() / kTerms / 16), 48, 2000);
  float loss = 0, pixels = 1, grainy = 0;
  visit_block_pairs(own, other, placement, wanted, [&](const Terms& ours, const Terms& theirs) {
    float aa = 0, bb = 0, ab = 0;
    for (int i = 1; i < kTerms; ++i) {
      const float a = ours[i], b = gain * theirs[i];
      // Rounding to whole levels leaves a term that was zeroed below 1.
      loss += float(a * a < 1 && b * b > 4) * b * b;
      const auto is_fine = float(i / kBand + i % kBand >= 3);
      aa += is_fine * a * a, bb += is_fine * b * b, ab += is_fine * a * b;
    }
    pixels += kTerms;
    // Each block counts alike, so that a few edges do not drown the grain.
    const auto [weaker, stronger] = std::minmax(aa, bb);
    if (weaker > kLeastGrain * kTerms && stronger < 3 * weaker && ab < 0.3F * std::sqrt(aa * bb)) {
      grainy += kTerms;
    }
  });
  return {loss / pixels, grainy > 0.1F * pixels};
}

/// Rounding to a step leaves nine terms in ten within 0.45 steps. This is that bound for `own`, if
/// it was made from `other` with any gain in each block.
std::optional<float> rounding_error(const Look& own, const Look& other,
                                    const Placement& placement) {
  constexpr std::size_t kLeastTerms = 8, kLeastErrors = 100;
  constexpr int kLeastStep = 4;  // Finer ones drown in the rounding of the pixels.
  if (!own.storage.steps) return std::nullopt;
  const auto& steps = *own.storage.steps;
  std::vector<float> errors;
  visit_block_pairs(own, other.grey, placement, 600, [&](const Terms& ours, const Terms& theirs) {
    const auto is_kept = [&](int i) { return std::abs(ours[i]) > 0.7F * float(steps[i]) + 1; };
    float both = 0, squares = 1e-3F;
    std::size_t kept = 0;
    for (int i = 1; i < kTerms; ++i) {
      if (is_kept(i)) ++kept, both += ours[i] * theirs[i], squares += theirs[i] * theirs[i];
    }
    for (int i = 1; kept >= kLeastTerms && i < kTerms; ++i) {
      if (std::abs(ours[i]) < 2.5F * float(steps[i]) || steps[i] < kLeastStep) continue;
      errors.push_back(std::abs(ours[i] - both / squares * theirs[i]) / float(steps[i]) *
                       std::sqrt(float(kept) / float(kept - 1)));
    }
  });
  if (errors.size() < kLeastErrors) return std::nullopt;
  const auto bound = errors.begin() + std::ssize(errors) * 9 / 10;
  std::ranges::nth_element(errors, bound);
  return *bound;
}

std::array<Sharpness, 2> compare_sharpness(const Look& outer, const Look& inner,
                                           const Placement& placement, float gain) {
  // Most copies are alike in their fine detail, which costs little to see.
  constexpr float kLeastLead = 1.25F;
  const ImageView shared = covered(outer.grey, placement);
  if (std::min({shared.width, shared.height, inner.size.width}) < kLeastWidth) return {};
  const float lead = fine_energy(inner.grey) / (gain * gain * fine_energy(shared) + 1e-3F);
  if (lead > kLeastLead) return {Sharpness::alike, sharpness_of(inner, outer, placement, gain)};
  if (lead > 1 / kLeastLead) return {};
  return {sharpness_of(outer, inner, placement.inverse(), 1 / gain), Sharpness::alike};
}

Rounding rounding_beside(const Look& own, const Look& other, const Placement& placement) {
  return rounding_of(
      own, [&](Corner block) { return block_terms(other.grey, placement, own.size, block); });
}

}  // namespace

Detail compare_detail(const Look& outer, const Look& inner, const Placement& placement,
                      float gain) {
  Detail detail{
      std::sqrt(float(inner.size.pixels()) / (placement.area() * float(outer.size.pixels())))};
  if (detail.is_same_scale()) {
    const bool is_comparable = outer.is_full_size() && inner.is_full_size() &&
                               placement.stretch(outer.size, inner.size) < 0.02F;
    if (!is_comparable) return detail;
    const BlockSums of_inner = compare_blocks(inner, outer.grey, placement, gain);
    const BlockSums of_outer = compare_blocks(outer, inner.grey, placement.inverse(), 1 / gain);
    detail.inner_loss = of_inner.loss;
    detail.outer_loss = of_outer.loss;
    detail.sharpness = compare_sharpness(outer, inner, placement, gain);
    detail.shows_palette = {differs_by_its_palette(outer, inner, placement.inverse()),
                            differs_by_its_palette(inner, outer, placement)};
    if (outer.format != inner.format) {
      detail.rounding = {rounding_beside(outer, inner, placement.inverse()),
                         rounding_beside(inner, outer, placement)};
    }
    // Unless the pixels of the two coincide, their grain cannot.
    const bool coincide =
        std::abs(placement.pixels_across(outer.size) - float(inner.size.width)) < 0.5F &&
        std::abs(placement.pixels_down(outer.size) - float(inner.size.height)) < 0.5F;
    detail.has_own_grain = coincide && of_inner.has_own_grain && of_outer.has_own_grain;
    return detail;
  }
  detail.enlargement = detail.scale > 1 ? find_enlargement(inner, outer, placement, 1 / gain)
                                        : find_enlargement(outer, inner, placement.inverse(), gain);
  return detail;
}

bool round_apart(const Look& a, const Look& b) {
  if (!a.storage.steps || a.storage.steps != b.storage.steps) return false;
  if (!a.is_full_size() || !b.is_full_size()) return false;
  const auto& steps = *a.storage.steps;
  const std::vector<Corner> blocks = sampled_blocks(a, 600);
  // The terms that are a step larger in the first, and in the second.
  std::array<float, 2> larger{};
  for (const Corner block : blocks) {
    const Terms p = block_terms(a.grey, {}, a.size, block).value();
    const Terms q = block_terms(b.grey, {}, b.size, block).value();
    for (int i = 1; i < kTerms; ++i) {
      const float lead = std::abs(q[i]) - std::abs(p[i]);
      if (std::abs(lead) > std::max(0.75F * float(steps[i]), 2.5F)) ++larger[lead > 0];
    }
  }
  const auto [fewer, more] = std::minmax(larger[0], larger[1]);
  return fewer > 0.4F * float(blocks.size()) && more < 1.15F * fewer + 3 * std::sqrt(fewer);
}

std::optional<bool> is_inner_later(const Look& outer, const Look& inner,
                                   const Placement& placement) {
  const bool coincide = outer.is_full_size() && inner.is_full_size() && placement.slack() == 0 &&
                        !placement.transposed && outer.size.width == inner.size.width &&
                        outer.size.height == inner.size.height;
  if (!coincide) return std::nullopt;
  // A file that the other predicts better than its own rounding allows was not made from it.
  constexpr float kTooExact = 0.36F, kLeastContrast = 1.35F;
  const auto of_outer = rounding_error(outer, inner, placement.inverse());
  const auto of_inner = rounding_error(inner, outer, placement);
  const auto is_source = [](std::optional<float> own, std::optional<float> other) {
    return own && *own < kTooExact && (!other || *other > kLeastContrast * *own);
  };
  if (is_source(of_outer, of_inner)) return true;
  return is_source(of_inner, of_outer) ? std::optional(false) : std::nullopt;
}

}  // namespace motifind::copies
