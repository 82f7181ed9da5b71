// Compression errs evenly, by up to a step in every cosine term, and gives a copy weak terms that
// its source lacks. A palette errs most where the colours are rare, and cares nothing for terms.
#include "copies/palette.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "copies/blocks.h"

namespace motifind::copies {
namespace {

/// A mean that stays near 0 while it has few values.
class DampedMean {
 public:
  void add(float value) { sum_ += value, ++count_; }
  float value() const { return sum_ / count_; }

 private:
  float sum_ = 0;
  float count_ = 50;
};

/// Whether its finest terms are stronger than its coarsest, as they are in dither.
bool is_speckled(const Terms& terms) {
  constexpr float kCoarseTerms = 5, kFineTerms = 36;
  float coarse = 0, fine = 0;
  for (int i = 1; i < kTerms; ++i) {
    const int band = i / kBand + i % kBand;
    if (band <= 2) coarse += terms[i] * terms[i] / kCoarseTerms;
    if (band >= 7) fine += terms[i] * terms[i] / kFineTerms;
  }
  return fine > coarse + 4;
}

/// The paletted picture's terms less the other's, without the blocks' means. The unit of a term and
/// of its error is the deviation of the errors in their block.
class Errors {
 public:
  void add_block(const Terms& paletted, const Terms& full) {
    float squares = 0, peak = 0;
    for (int i = 1; i < kTerms; ++i) squares += (paletted[i] - full[i]) * (paletted[i] - full[i]);
    const float deviation = std::sqrt(squares / (kTerms - 1) + 0.1F);
    for (int i = 1; i < kTerms; ++i) {
      const float error = (paletted[i] - full[i]) / deviation, size = std::abs(full[i]) / deviation;
      peak = std::max(peak, std::abs(error));
      if (size >= 0.3F && size < 2) weak_gain_.add(full[i] < 0 ? -error : error);
      if (size >= 0.3F && size < 1) weak_excess_.add(error * error - 1);
    }
    peaks_ += peak;
    speckled_ += is_speckled(full) ? 1 : 0;
    log_deviations_.push_back(std::log(deviation));
  }

  /// The log odds that the errors are a palette's. The weights are a logistic fit to photos and
  /// textures that were converted either way by Pillow, pngquant, ImageMagick, FFmpeg, cwebp and
  /// avifenc.
  float evidence() {
    const std::size_t count = log_deviations_.size();
    if (count == 0) return 0;
    std::ranges::sort(log_deviations_);
    const float tail = log_deviations_[count * 99 / 100] - log_deviations_[count * 3 / 4];
    float mean = 0, variance = 0;
    for (const float value : log_deviations_) mean += value / float(count);
    for (const float value : log_deviations_) variance += (value - mean) * (value - mean);
    const float spread = std::sqrt(variance / float(count));
    return 22.35F * weak_gain_.value() - 12.2F * weak_excess_.value() + 9.5F * tail -
           3.87F * spread + (4.06F * peaks_ - 19.6F * speckled_) / float(count) - 11.33F;
  }

 private:
  DampedMean weak_gain_;    ///< By how much the paletted picture has the weak terms more strongly.
  DampedMean weak_excess_;  ///< By how much their squared error exceeds the usual one.
  float peaks_ = 0;         ///< The sum of each block's greatest error.
  float speckled_ = 0;      ///< The blocks in which the full-colour picture seems dithered too.
  std::vector<float> log_deviations_;
};

}  // namespace

bool differs_by_its_palette(const Look& own, const Look& other, const Placement& placement) {
  if (own.storage.samples != Samples::paletted || !is_for_web(other, own)) return false;
  Errors errors;
  visit_block_pairs(own, other.grey, placement, 1000, std::bind_front(&Errors::add_block, &errors));
  return errors.evidence() > 0;
}

}  // namespace motifind::copies
