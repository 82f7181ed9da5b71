#include "copies/changes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "copies/kernels.h"
#include "copies/makeup.h"
#include "copies/patch.h"

namespace motifind::copies {
namespace {

/// Differences are in levels where the pictures are flat, and count half at this local range.
constexpr float kBaseRange = 128;
/// A pixel has changed if it differs by more than this least tolerance plus so many times the
/// pair's own noise. So two lossless files are held to more than two rough ones.
constexpr float kLeastTolerance = 6;
constexpr float kNoiseMultiple = 5;
constexpr float kMostTolerance = 26;
constexpr float kMostNoise = 6;

/// Resampling and compression err most where both pictures are steep, so differences are measured
/// against this.
Image shared_range(const Overlay& overlay) {
  Image range = local_range(overlay.first);
  const Image other = local_range(overlay.second);
  std::ranges::transform(range.samples(), other.samples(), range.samples().begin(),
                         [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); });
  return range;
}

/// The upper quartile of the relative differences, where there is detail.
float noise_of(const Image& difference, const Image& range) {
  std::array<int, 256> counts{};
  const std::span values = difference.samples(), ranges = range.samples();
  for (std::size_t i = 0; i < values.size(); i += values.size() / 4000 | 1) {
    counts[values[i]] += ranges[i] >= 8 && ranges[i] < 255 ? 1 : 0;
  }
  float wanted = 0.75F * static_cast<float>(std::reduce(counts.begin(), counts.end()));
  for (int value = 0; value < 256 && wanted > 0; ++value) {
    if (float(counts[value]) >= wanted) return float(value) + wanted / float(counts[value]) - 0.5F;
    wanted -= float(counts[value]);
  }
  return 0;
}

/// Takes out of the difference what strong colours excuse.
void excuse_colour(const Image& colour, const Image& range, Image& difference) {
  const Image strength = resize(colour, difference.width(), difference.height());
  const std::span values = difference.samples();
  const std::span strengths = strength.samples(), ranges = range.samples();
  const float factor = 128 * 0.4F;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const int excused = int(factor * float(strengths[i]) / (float(ranges[i]) + kBaseRange));
    values[i] = std::max(0, values[i] - excused);
  }
}

Change judge(const Patch& patch, float share, const Overlay& overlay) {
  if (patch.peak < 1.3F && patch.count <= 4) return Change::none;
  // Something that has moved or been replaced is lighter here and darker there. A watermark is
  // not. It adds edges; on a busy ground, where it hides as many, it evens the levels out. And it
  // is more often light than dark.
  const bool second_is_lighter = patch.lighter > patch.darker;
  const bool is_one_signed =
      std::min(patch.lighter, patch.darker) < 0.1F * (patch.lighter + patch.darker);
  const float edge_ratio = patch.slopes.second / patch.slopes.first;
  const float evenness = patch.shades[0].deviation() / patch.shades[1].deviation();
  const bool edges_tell = edge_ratio < 0.25F || edge_ratio > 4;
  const bool in_corner = patch.off_corner < 0.1F * patch.count;
  const bool hides = !is_one_signed || (in_corner && patch.slopes.correlation() < 0.7F) ||
                     patch.shades[!second_is_lighter].is_opaque(false);
  const float lightness = !is_one_signed ? 1 : second_is_lighter ? 2 : 0.5F;
  const bool second_is_marked =
      edge_ratio * (hides && !edges_tell ? evenness * evenness : lightness) > 1;
  const Change marked = second_is_marked ? Change::second_marked : Change::first_marked;
  const bool is_light = second_is_marked == second_is_lighter;
  const bool is_wide = patch.extent >= 0.08F && share >= 0.0008F;
  const bool is_pale_mark = is_one_signed && is_light && is_wide;
  const Makeup makeup = makeup_of((second_is_marked ? overlay.outer : overlay.inner).grey);

  // The same edges, a little stronger or weaker, are the work of a tone curve or of a filter.
  const bool retoned = overlay.colour != nullptr;
  const float most_filtered = makeup.is_graphic() ? 1.5F : retoned ? 4 : 2.5F;
  if (patch.slopes.correlation() > 0.9F && share < 0.04F && patch.peak < most_filtered &&
      (retoned || !is_pale_mark)) {
    return Change::none;
  }
  if (makeup.is_graphic() || share > 0.2F) return Change::content;
  // A reduction that drops pixels leaves specks along the edges that both pictures have.
  const float area = overlay.placement.area() * float(overlay.outer.size.pixels());
  const bool is_rescaled = std::abs(std::log(area / float(overlay.inner.size.pixels()))) > 0.1F;
  const float faint = is_rescaled && patch.slopes.correlation() > 0.7F && share < 0.003F ? 2 : 1.6F;
  if (patch.peak < faint && share < 0.01F) return is_pale_mark ? marked : Change::none;
  // A scratch, a fibre or a pen's stroke. At a glance, small writing looks the same.
  if (patch.is_line && overlay.outer.is_close() && overlay.inner.is_close()) return Change::content;

  // A solid thing that hides what was behind it passes only as a small logo in a corner.
  const bool is_opaque_shape =
      patch.solid > (patch.slenderness > 2.5F ? 0.4F : 0.12F) * patch.count &&
      patch.solid_slopes.correlation() < 0.7F;
  const bool is_logo = in_corner && share < 0.03F;
  const bool is_lossless =
      overlay.outer.storage.is_lossless() && overlay.inner.storage.is_lossless();
  const bool is_opaque = patch.shades[second_is_marked].is_opaque(is_lossless);
  // Words on a plain panel, in a picture that has more of either, are a part of a screenshot.
  const bool has_panels =
      makeup.blank >= 0.1F && makeup.ink * makeup.side >= 0.3F && makeup.side >= 60;
  const bool is_caption = patch.on_flat > 0.9F * patch.count &&
                          (has_panels || is_lossless || (!is_light && makeup.ink > 0.02F));
  if (!is_wide || is_caption || (is_opaque_shape && !is_logo)) return Change::content;

  // Opaque words are a signature or a date at the edge, but elsewhere a slide's or a film's text.
  const bool in_margin = patch.central < 0.1F * patch.count;
  const bool is_at_edge = in_margin && (patch.at_side || !is_lossless);
  if (is_opaque && !is_at_edge) return Change::content;
  const bool is_translucent = patch.slopes.correlation() > 0.6F;
  if (is_one_signed && (is_light || in_margin || is_translucent)) return marked;
  // Letters of a middle shade go both ways, as a line in a corner. Outlined ones only add edges.
  const bool is_stamp =
      is_logo && patch.slenderness > 4 && (second_is_marked ? evenness : 1 / evenness) > 1.3F;
  return is_stamp || (in_margin && std::max(edge_ratio, 1 / edge_ratio) > 3) ? marked
                                                                             : Change::content;
}

}  // namespace

Changes find_changes(const Overlay& overlay) {
  const Image range = shared_range(overlay);
  Image difference(range.width(), range.height(), 1);
  relative_difference(overlay.first, overlay.second, range, kBaseRange, difference);
  const float noise = noise_of(difference, range);
  const int tolerance = int(std::min(kMostTolerance, kLeastTolerance + kNoiseMultiple * noise));
  if (overlay.colour != nullptr) excuse_colour(*overlay.colour, range, difference);
  // Colour may account for some of the noise, if it then leaves little.
  const float most_excused = overlay.placement.slack() == 0 ? 2 * kMostNoise : kMostNoise;
  if (noise > most_excused ||
      (noise > kMostNoise && noise_of(difference, range) > kMostNoise / 2)) {
    return {Change::content};
  }

  const Patch patch = measure_patch(overlay, difference, range, tolerance);
  if (patch.count == 0) return {};
  const float share = patch.count / float(range.samples().size());
  return {judge(patch, share, overlay), share};
}

}  // namespace motifind::copies
