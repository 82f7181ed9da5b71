#include "copies/makeup.h"

#include <array>
#include <bitset>

namespace motifind::copies {

Makeup makeup_of(ImageView image) {
  constexpr int kBlock = 8, kBlocksWanted = 4000;
  const int step = kBlock * (1 + int(std::sqrt(size_of(image).pixels() / kBlocksWanted) / kBlock));
  float blocks = 0, flat = 0, ink = 0, blank = 0;
  for (int y = 0; y + kBlock <= image.height; y += step) {
    for (int x = 0; x + kBlock <= image.width; x += step, ++blocks) {
      std::array<std::uint8_t, std::size_t{kBlock} * kBlock> block;
      for (int row = 0; row < kBlock; ++row) {
        std::copy_n(image.row(y + row) + x, kBlock, &block[std::size_t{kBlock} * row]);
      }
      int low = 255, high = 0, dark = 0, light = 0;
      for (const int level : block) low = std::min(low, level), high = std::max(high, level);
      const int margin = (high - low) / 14;
      for (const int level : block) dark += level <= low + margin, light += level >= high - margin;
      flat += high - low <= 10 ? 1 : 0;
      blank += high - low <= 1 ? 1 : 0;
      ink += high - low >= 64 && std::max(dark, light) >= 28 ? 1 : 0;
    }
  }
  return {flat / blocks, ink / blocks, blank / blocks,
          float(std::sqrt(size_of(image).pixels())) / kBlock};
}

bool is_drawn(const Look& look) {
  const Makeup makeup = makeup_of(look.grey);
  return makeup.is_graphic() && makeup.blank >= (look.storage.is_lossless() ? 0.2F : 0.5F);
}

float unevenness(ImageView image) {
  std::size_t count = 0;
  for (int y = 0; y < image.height; ++y) {
    const std::uint8_t* row = image.row(y);
    for (int x = 1; x < image.width; ++x) count += row[x] != row[x - 1] ? 1 : 0;
  }
  return float(count) / float(size_of(image).pixels());
}

bool is_short_of_colours(const Look& look) {
  constexpr std::size_t kFewGreys = 64;
  if (look.storage.samples != Samples::paletted || is_drawn(look)) return false;
  if (look.has_colour) return true;
  std::bitset<256> greys;
  for (const std::uint8_t level : look.grey.samples()) greys.set(level);
  return greys.count() <= kFewGreys;
}

}  // namespace motifind::copies
