#include "copies/blocks.h"

#include <numbers>
#include <numeric>

namespace motifind::copies {
namespace {

/// JPEG's transform, and its transpose.
struct BlockTransform {
  Terms rows;
  Terms columns;

  BlockTransform() {
    for (int i = 0; i < kTerms; ++i) {
      const int k = i / kBand, x = i % kBand;
      const double angle = std::numbers::pi * k * (x + 0.5) / kBand;
      rows[i] = columns[x * kBand + k] = float(std::cos(angle) * (k == 0 ? std::sqrt(0.125) : 0.5));
    }
  }
};

}  // namespace

Terms terms_of(Terms levels) {
  static const BlockTransform transform;
  Terms half;
  multiply(levels.data(), transform.columns.data(), kBand, kBand, kBand, half.data());
  multiply(transform.rows.data(), half.data(), kBand, kBand, kBand, levels.data());
  return levels;
}

std::vector<Corner> sampled_blocks(const Look& look, int wanted) {
  const Size size = size_of(look.grey);
  const int left = look.storage.starts_right ? size.width % kBand : 0;
  const int top = look.storage.starts_below ? size.height % kBand : 0;
  const int across = size.width / kBand, blocks = across * (size.height / kBand);
  std::vector<Corner> corners;
  // A step that shares a factor with a row's length would keep to a few columns.
  int step = std::max(1, blocks / wanted);
  while (blocks > 0 && std::gcd(step, across) != 1) ++step;
  for (int block = 0; block < blocks; block += step) {
    corners.push_back({left + block % across * kBand, top + block / across * kBand});
  }
  return corners;
}

std::optional<Terms> block_levels(ImageView image, const Placement& placement, Size size,
                                  Corner corner) {
  const auto start = [](Span span, int at, int count, int pixels) {
    return int(std::floor(span.at((float(at) + 0.5F) / float(count)) * float(pixels)));
  };
  const bool turned = placement.transposed;
  const int columns = turned ? image.height : image.width,
            rows = turned ? image.width : image.height;
  const int u = start(placement.across, corner.x, size.width, columns);
  const int v = start(placement.down, corner.y, size.height, rows);
  const int du = placement.across.is_reversed() ? -1 : 1,
            dv = placement.down.is_reversed() ? -1 : 1;
  const auto fits = [](int first, int last, int count) {
    return std::min(first, last) >= 0 && std::max(first, last) < count;
  };
  if (!fits(u, u + 7 * du, columns) || !fits(v, v + 7 * dv, rows)) return std::nullopt;

  const std::ptrdiff_t across = turned ? image.stride : 1, down = turned ? 1 : image.stride;
  Terms levels;
  for (int y = 0; y < kBand; ++y) {
    const std::uint8_t* row = image.data + (v + y * dv) * down + u * across;
    for (int x = 0; x < kBand; ++x) levels[y * kBand + x] = row[across * x * du];
  }
  return levels;
}

std::optional<Terms> block_terms(ImageView image, const Placement& placement, Size size,
                                 Corner corner) {
  const auto levels = block_levels(image, placement, size, corner);
  return levels ? std::optional(terms_of(*levels)) : std::nullopt;
}

}  // namespace motifind::copies
