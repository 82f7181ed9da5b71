#include "copies/patch.h"

#include <vector>

namespace motifind::copies {
namespace {

/// The levels of the two pictures under a pixel of their renderings.
std::array<int, 2> levels_under(const Overlay& overlay, int x, int y) {
  const auto level = [](ImageView image, float u, float v) {
    const auto pixel = [](float at, int size) {
      return std::clamp(int(at * float(size)), 0, size - 1);
    };
    return image.row(pixel(v, image.height))[pixel(u, image.width)];
  };
  const float s = (float(x) + 0.5F) / float(overlay.first.width());
  const float t = (float(y) + 0.5F) / float(overlay.first.height());
  float u = overlay.placement.across.at(s), v = overlay.placement.down.at(t);
  if (overlay.placement.transposed) std::swap(u, v);
  return {level(overlay.outer.grey, u, v), level(overlay.inner.grey, s, t)};
}

}  // namespace

Patch measure_patch(const Overlay& overlay, ImageView difference, ImageView range, int tolerance) {
  const int width = difference.width, height = difference.height;
  const int depth = std::max(3, std::max(width, height) / 60);
  const auto is_changed = [&](int x, int y) {
    return difference.row(std::clamp(y, 0, height - 1))[std::clamp(x, 0, width - 1)] > tolerance;
  };
  const auto is_inside = [](int at, int size, int percent) {
    return 100 * std::min(at, size - 1 - at) > percent * size;
  };
  Patch patch;
  int left = width, right = 0, top = height, bottom = 0;
  float runs_across = 0, runs_down = 0;
  std::vector<bool> rows(height), columns(width);
  for (int y = 1; y < height - 1; ++y) {
    const std::uint8_t* row = difference.row(y);
    std::uint8_t highest = 0;
    for (int x = 1; x < width - 1; ++x) highest = std::max(highest, row[x]);
    for (int x = 1; highest > tolerance && x < width - 1; ++x) {
      if (row[x] <= tolerance) continue;
      const int rise = overlay.second.view().row(y)[x] - overlay.first.view().row(y)[x];
      const float excess = float(row[x]) / float(tolerance);
      ++patch.count;
      patch.peak = std::max(patch.peak, excess);
      (rise > 0 ? patch.lighter : patch.darker) += excess - 1;
      patch.central += is_inside(x, width, 20) && is_inside(y, height, 20) ? 1 : 0;
      patch.off_corner += is_inside(x, width, 35) || is_inside(y, height, 25) ? 1 : 0;
      patch.on_flat += range.row(y)[x] <= 1 ? 1 : 0;
      patch.slopes.add(overlay, x, y);
      if (const auto [a, b] = levels_under(overlay, x, y); std::abs(a - b) > 20) {
        patch.shades[0].add(a), patch.shades[1].add(b);
      }
      if (is_changed(x - depth, y) && is_changed(x + depth, y) && is_changed(x, y - depth) &&
          is_changed(x, y + depth) && is_changed(x - depth / 2, y - depth / 2) &&
          is_changed(x + depth / 2, y + depth / 2)) {
        ++patch.solid;
        patch.solid_slopes.add(overlay, x, y);
      }
      runs_across += is_changed(x - 1, y) ? 0 : 1, runs_down += is_changed(x, y - 1) ? 0 : 1;
      rows[y] = columns[x] = true;
      left = std::min(left, x), right = std::max(right, x);
      top = std::min(top, y), bottom = y;
    }
  }
  patch.extent = std::max(float(right - left) / float(width), float(bottom - top) / float(height));
  patch.at_side = !is_inside(left, width, 10) || !is_inside(right, width, 10);
  const auto [thin, thick] = std::minmax({right - left + 1, bottom - top + 1});
  patch.slenderness = float(thick) / float(thin);
  const auto is_line = [&](const std::vector<bool>& crossing, float runs) {
    const auto length = float(std::ranges::count(crossing, true));
    return runs < 1.03F * length && 8 * patch.count < length * length && patch.solid == 0;
  };
  patch.is_line = is_line(rows, runs_across) || is_line(columns, runs_down);
  return patch;
}

}  // namespace motifind::copies
