#include "copies/hollowness.h"

#include <numeric>

#include "copies/blocks.h"

namespace motifind::copies {
namespace {

using Ripples = std::array<float, std::size_t{2} * kBand>;

/// The seventh difference of each row and column, which passes only the finest third of the detail
/// and leaves white noise as strong as it is. It stays within the block, as JPEG's seams are no
/// detail.
Ripples ripples_of(const Terms& levels) {
  constexpr std::array<float, kBand> kWeights{1, -7, 21, -35, 35, -21, 7, -1};
  constexpr float kLength = 58.6F;
  Ripples ripples{};
  for (int i = 0; i < kTerms; ++i) {
    ripples[i / kBand] += kWeights[i % kBand] / kLength * levels[i];
    ripples[kBand + i % kBand] += kWeights[i / kBand] / kLength * levels[i];
  }
  return ripples;
}

float mean_product(const Ripples& a, const Ripples& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F) / float(a.size());
}

/// The block that dropping pixels from `large`, with no filter, would give.
Terms picked_levels(ImageView large, const Placement& placement, Size size, Corner block) {
  Terms levels;
  for (int i = 0; i < kTerms; ++i) {
    const int column = block.x + i % kBand, row = block.y + i / kBand;
    float x = placement.across.at((float(column) + 0.5F) / float(size.width));
    float y = placement.down.at((float(row) + 0.5F) / float(size.height));
    if (placement.transposed) std::swap(x, y);
    levels[i] = large.row(int(y * float(large.height)))[int(x * float(large.width))];
  }
  return levels;
}

}  // namespace

bool is_hollow(const Look& large, ImageView shrunk, const Look& small, const Placement& placement) {
  // Dither passes for detail, and a crop moves the seams.
  if (small.storage.samples == Samples::paletted || placement.slack() > 0) return false;
  const Placement in_large = placement.inverse();
  float own = 0, other = 0, both = 0, picked = 0;
  std::vector<std::pair<float, float>> blocks;  // The contrast of each, and its finest detail.
  for (const Corner block : sampled_blocks(small, 2000)) {
    const auto theirs = block_levels(shrunk, in_large, small.size, block);
    if (!theirs) continue;
    const Ripples a = ripples_of(block_levels(small.grey, {}, small.size, block).value());
    const Ripples b = ripples_of(*theirs);
    const Ripples c = ripples_of(picked_levels(large.grey, in_large, small.size, block));
    own += mean_product(a, a), other += mean_product(b, b), both += mean_product(a, b);
    picked += mean_product(c, c);
    const auto [darkest, lightest] = std::ranges::minmax(*theirs);
    blocks.emplace_back(lightest - darkest, mean_product(a, a));
  }
  if (blocks.size() < 200) return false;
  std::ranges::sort(blocks);
  float in_plain = 0;
  for (const auto& [contrast, detail] : std::span(blocks).first(blocks.size() / 2))
    in_plain += detail;
  // A reduction gains false detail in three ways: sharpening strengthens what the larger has, an
  // added grain covers the plain parts too, and dropping pixels leaves jagged edges.
  // Where the last two are out of the question, a faint trace may remain.
  const float trace = in_plain < 0.1F * own && picked < 0.3F * own ? 0.2F : 0.08F;
  return own > 1.5F * float(blocks.size()) && other < 0.2F * own &&
         both < trace * std::sqrt(own * other) && in_plain < 0.3F * own && picked < 0.75F * own;
}

}  // namespace motifind::copies
