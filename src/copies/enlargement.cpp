#include "copies/enlargement.h"

#include <functional>
#include <numbers>
#include <numeric>

#include "copies/blocks.h"
#include "copies/hollowness.h"
#include "copies/rounding.h"

namespace motifind::copies {
namespace {

/// No camera's original has fewer.
constexpr std::size_t kCameraPixels = 1'000'000;
/// The share of its source's fine detail that an enlargement, shrunk back, seldom exceeds.
constexpr float kSoft = 0.78F;
constexpr int kTaps = 6;

/// The filters that pictures are enlarged with, at a distance in pixels.
float nearest(float x) { return x <= 0.5F ? 1 : 0; }
float triangle(float x) { return std::max(0.0F, 1 - x); }

/// Mitchell and Netravali's family, with B and C in twelfths.
template <int B, int C>
float cubic(float x) {
  if (x < 1) return ((144 - 9 * B - 6 * C) * x + 12 * B + 6 * C - 216) * x * x + 72 - 2 * B;
  return x < 2 ? (2 - x) * (2 - x) * (B * (2 - x) + 6 * C * (1 - x)) : 0;
}

float lanczos(float x) {
  const float angle = std::numbers::pi_v<float> * x + 1e-4F;
  return 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle);
}

using Kernel = float (*)(float);
constexpr std::array<Kernel, 4> kSharpKernels{cubic<0, 6>, lanczos, cubic<0, 9>, nearest};
/// These blur, and so also all but undo the sharpening of a reduction.
constexpr std::array<Kernel, 2> kSoftKernels{triangle, cubic<4, 4>};

/// The pixels along one axis from which a pixel is interpolated.
struct Taps {
  int first = 0;
  std::array<float, kTaps> weights{};
};

/// For a block that starts at `start` of `count` pixels, which are `span` of `source` pixels. None
/// near the edge.
std::optional<std::array<Taps, kBand>> block_taps(Span span, int start, int count, int source,
                                                  Kernel kernel) {
  std::array<Taps, kBand> all;
  for (auto& [first, weights] : all) {
    const float at = span.at((float(start++) + 0.5F) / float(count)) * float(source) - 0.5F;
    first = int(at) - 2;
    if (first < 0 || first + kTaps > source) return std::nullopt;
    for (int i = 0; i < kTaps; ++i) weights[i] = kernel(std::abs(float(first + i) - at));
    const float sum = std::reduce(weights.begin(), weights.end());
    for (float& weight : weights) weight /= sum;
  }
  return all;
}

/// The terms of a block of a picture of `size` that was enlarged from `small`.
std::optional<Terms> enlarged_terms(ImageView small, const Placement& placement, Size size,
                                    Corner block, Kernel kernel) {
  const bool turned = placement.transposed;
  const auto columns = block_taps(placement.across, block.x, size.width,
                                  turned ? small.height : small.width, kernel);
  const auto rows =
      block_taps(placement.down, block.y, size.height, turned ? small.width : small.height, kernel);
  if (!columns || !rows) return std::nullopt;
  const std::ptrdiff_t across = turned ? small.stride : 1, down = turned ? 1 : small.stride;
  Terms levels;
  for (int i = 0; i < kTerms; ++i) {
    const Taps &x = (*columns)[i % kBand], &y = (*rows)[i / kBand];
    float sum = 0;
    for (int v = 0; v < kTaps; ++v) {
      const std::uint8_t* line = small.data + (y.first + v) * down + x.first * across;
      float part = 0;
      for (int u = 0; u < kTaps; ++u) part += x.weights[u] * float(line[u * across]);
      sum += y.weights[v] * part;
    }
    levels[i] = std::clamp(sum, 0.0F, 255.0F);
  }
  return terms_of(levels);
}

/// What is left of a large picture when a small one, enlarged, is taken from it.
struct Remainder : RoundingErrors {
  float variance = 0;  ///< Within blocks, in squared levels.

  /// Rounding errs evenly. A source that a mild reduction gives back is met more closely than that.
  bool is_rounding() const { return misses < 0.04F * terms && close < 0.58F * terms; }
};

Remainder remainder_of(const Look& large, ImageView small, const Placement& placement, float gain,
                       Kernel kernel, int blocks) {
  const bool has_steps = large.storage.steps && large.is_full_size();
  const float usual_step = large.storage.is_lossless() ? 1 : 3;
  const Size size = size_of(large.grey);
  Remainder remainder;
  float pixels = 1;
  for (const Corner block : sampled_blocks(large, blocks)) {
    const auto theirs = enlarged_terms(small, placement, size, block, kernel);
    if (!theirs) continue;
    const Terms ours = block_terms(large.grey, {}, size, block).value();
    for (int i = 1; i < kTerms; ++i) {
      const float a = ours[i], b = (*theirs)[i] / gain;
      remainder.variance += (a - b) * (a - b);
      remainder.add(a, b, has_steps ? float((*large.storage.steps)[i]) : usual_step);
    }
    pixels += kTerms;
  }
  remainder.variance /= pixels;
  return remainder;
}

}  // namespace

Enlargement find_enlargement(const Look& large, const Look& small, const Placement& placement,
                             float gain) {
  // What has a camera's metadata was not made from what has none.
  if (!small.is_full_size() || (!large.extras.taken.empty() && small.extras.taken.empty()))
    return Enlargement::no;
  const ImageView fine = covered(large.grey, placement.inverse());
  const ImageView coarse = covered(small.grey, placement);
  const Size size = placement.transposed ? Size{coarse.height, coarse.width} : size_of(coarse);
  if (std::min({size.width, size.height, fine.width, fine.height}) < kLeastWidth) {
    return Enlargement::no;
  }

  // Resampling only ever weakens fine detail. So an enlargement, shrunk back, is softer than its
  // source, and at its own size it has next to nothing finer.
  const Image shrunk_back = resize(fine, size.width, size.height);
  const float shrunk = fine_energy(shrunk_back);
  const float softness = shrunk * gain * gain / (fine_energy(coarse) + 1e-3F);
  const float area = std::min(4.0F, float(size_of(fine).pixels()) / float(size.pixels()));
  const bool has_lost_metadata = large.extras.taken.empty() && !small.extras.taken.empty();
  const bool is_unseen = !large.is_full_size() && area < 4;
  if (is_unseen) return softness < 1 ? Enlargement::unseen : Enlargement::no;
  // A mild enlargement is hardly softer, and only its rounding gives it away.
  const auto is_rounded = [&](Kernel kernel) {
    const Remainder first = remainder_of(large, small.grey, placement, gain, kernel, 12);
    if (first.misses > 0.15F * first.terms + 2 || first.close > 0.7F * first.terms + 2)
      return false;
    return rounding_of(large, [&](Corner block) {
             return enlarged_terms(small.grey, placement, large.size, block, kernel);
           }) == Rounding::even;
  };
  const bool is_mild = area < 4 && large.storage.steps;
  if (is_mild && (std::ranges::any_of(kSharpKernels, is_rounded) ||
                  std::ranges::any_of(kSoftKernels, is_rounded)))
    return Enlargement::yes;
  if (softness < kSoft && is_hollow(large, shrunk_back, small, placement)) return Enlargement::yes;
  // A mild reduction loses so little that a filter nearly gives its source back.
  if (softness >= (area < 4 ? kSoft : 0.9F)) return Enlargement::no;
  // Beyond the next octave even a camera's picture may hold little.
  const float finer =
      (area < 4 ? fine_energy(fine) : fine_energy(resize(fine, 2 * size.width, 2 * size.height))) /
      (shrunk + 1e-3F);
  const float most_finer = (softness < 0.45F ? 3.2F : 2.3F) / (area * area) + 0.12F;
  const bool is_smooth = softness < kSoft && finer < most_finer;

  // All that is also true of a soft original beside a sharpened reduction. An enlargement differs
  // in that a filter gives its very pixels, unless it was cropped or retoned too.
  const bool is_edited = std::abs(gain - 1) > 0.05F || placement.slack() > 0;
  if (is_smooth && (has_lost_metadata || (is_edited && large.size.pixels() < kCameraPixels))) {
    return Enlargement::yes;
  }
  // The smaller may have been compressed afterwards, by at most `share` of its fine detail.
  const auto explains = [&](float share, Kernel kernel) {
    const float allowed = is_smooth ? std::min(1.8F + 0.005F * shrunk, share * shrunk) : 0;
    const Remainder first = remainder_of(large, small.grey, placement, gain, kernel, 12);
    if (first.variance > 3 * allowed && first.misses > 0.15F * first.terms + 2) return false;
    const Remainder all = remainder_of(large, small.grey, placement, gain, kernel, 150);
    return all.terms >= 50 && (all.variance < allowed || all.is_rounding());
  };
  return std::ranges::any_of(kSharpKernels, std::bind_front(explains, 0.03F)) ||
                 std::ranges::any_of(kSoftKernels, std::bind_front(explains, 0.006F))
             ? Enlargement::yes
             : Enlargement::no;
}

}  // namespace motifind::copies
