#include "copies/comparison.h"

#include "copies/account.h"
#include "copies/alignment.h"
#include "copies/candidates.h"
#include "copies/changes.h"
#include "copies/detail.h"
#include "copies/kernels.h"
#include "copies/makeup.h"
#include "copies/tone.h"

namespace motifind::copies {
namespace {

constexpr std::size_t kCoarsePixels = 2500;
constexpr std::size_t kLevelGrowth = 16;

/// Two pictures must have this much structure in common, or they may be two skies or blank pages.
constexpr float kMostCoarseDiscord = 0.2F;
constexpr float kLeastVotes = 60;
/// Compression leaves little of the finest gradients.
constexpr float kMostFineDiscord = 0.6F;
/// How far, in pixels, a crop may stick out. Further, and the camera has moved.
constexpr float kEdgeError = 0.6F;
/// A coloured mark changes the colour around its strokes too, by up to this share of the picture.
constexpr float kMarkFringe = 0.012F;

bool are_two_exposures(const Look& a, const Look& b) {
  const auto differ = [](const std::string& one, const std::string& other) {
    return !one.empty() && !other.empty() && one != other;
  };
  return differ(a.extras.taken, b.extras.taken) ||
         differ(a.extras.taken_fraction, b.extras.taken_fraction);
}

struct Registration {
  Alignment fit;
  Image inner;  ///< Rendered as `fit.rendering` is.
};

/// Aligns the two from coarse to fine, up to the resolution that both have.
std::optional<Registration> lay_over(const Look& outer, const Look& inner, Placement placement) {
  const auto shared = [](float outer_pixels, int inner_pixels) {
    return std::min(inner_pixels, static_cast<int>(std::lround(outer_pixels)));
  };
  const Size outer_size = size_of(outer.grey);
  const Size finest = reduced({shared(placement.pixels_across(outer_size), inner.grey.width()),
                               shared(placement.pixels_down(outer_size), inner.grey.height())},
                              kCloseLookPixels);
  if (std::min(finest.width, finest.height) < kLeastWidth) return std::nullopt;
  for (std::size_t pixels = kCoarsePixels;; pixels *= kLevelGrowth) {
    const bool is_last = 2 * pixels > finest.pixels();
    const Size wanted = is_last ? finest : reduced(finest, pixels);
    const Size size{std::max(wanted.width, kLeastWidth), std::max(wanted.height, kLeastWidth)};
    // Most copies are not cropped, and then lie exactly over each other.
    for (auto [span, count] :
         {std::pair(&placement.across, size.width), std::pair(&placement.down, size.height)}) {
      if (span->slack() * static_cast<float>(count) < 0.5F) *span = span->whole();
    }
    Registration level{.inner = render(inner.grey, {}, size)};
    level.fit = align(outer.grey, level.inner, placement, placement.slack() == 0 ? 0.25F : 0.05F,
                      kMostFineDiscord);
    placement = level.fit.placement;
    const bool is_first = pixels == kCoarsePixels;
    const float error = kEdgeError / static_cast<float>(std::min(size.width, size.height));
    const bool agree =
        is_first ? level.fit.discord <= kMostCoarseDiscord && level.fit.votes >= kLeastVotes
                 : level.fit.discord <= kMostFineDiscord;
    if (!agree || !is_plausible(placement, outer.size, inner.size, error)) {
      return std::nullopt;
    }
    if (is_last) return level;
  }
}

/// Whether two files of one kind and size differ by more than the edits that were found and their
/// compression account for. They are then two frames, planes or pages.
bool differ_unaccountably(const Look& outer, const Look& inner, const Placement& placement,
                          bool retoned) {
  const Samples samples = outer.storage.samples;
  if (samples != inner.storage.samples) return false;
  if (!outer.is_close() || !inner.is_close() || outer.pixel_hash == inner.pixel_hash) return false;
  if (outer.size.width != inner.size.width || outer.size.height != inner.size.height ||
      placement.transposed || placement.across != Span{} || placement.down != Span{}) {
    return false;
  }
  if (samples == Samples::lossy) return !retoned && round_apart(outer, inner);
  if (!retoned || samples == Samples::deep) return true;
  return !outer.has_colour && outer.is_full_size() && inner.is_full_size() &&
         !differ_only_in_tone(outer.grey, inner.grey);
}

/// `washed_out` is the side whose highlights the other's were clipped to match, if any.
std::optional<Relation> compare_edited(const Look& outer, const Look& inner, const Placement& guess,
                                       std::optional<bool> washed_out) {
  std::optional<Registration> registration = lay_over(outer, inner, guess);
  if (!registration) return std::nullopt;
  const Placement& placement = registration->fit.placement;
  Image &first = registration->fit.rendering, &second = registration->inner;

  // What is clipped cannot be brought back, so the curve is applied to the less clipped picture.
  const Moments first_levels = moments(first), second_levels = moments(second);
  const float clipping = clipped_share(second, first) - clipped_share(first, second);
  const float rise = second_levels.mean - first_levels.mean;
  const bool to_second = std::abs(clipping) > 0.002F ? clipping > 0 : rise > 0;
  const ToneCurve curve = to_second ? fit_tone(first, second) : fit_tone(second, first);
  curve.apply(to_second ? first : second);
  const bool retoned = !curve.is_identity, greyed = outer.has_colour != inner.has_colour;
  // In a document or a drawing, a colour or a shade may be the point.
  const bool is_brighter = retoned && std::abs(rise) > 2,
             is_recoloured = washed_out || retoned || greyed;
  const bool drawn = is_recoloured && (is_drawn(outer) || is_drawn(inner));
  if (drawn && (washed_out || is_brighter || greyed)) return std::nullopt;
  const bool colours_moved =
      (is_recoloured && !drawn) || (outer.format == "gif") != (inner.format == "gif");
  const ColourMatch colour = match_colour(outer, inner, placement, colours_moved);
  const Changes changes = find_changes(
      {first, second, colours_moved ? &colour.strength : nullptr, outer, inner, placement});
  const bool is_marked = changes.kind != Change::none;
  if (changes.kind == Change::content ||
      colour.changed >
          2 * changes.share +
              (is_marked && !is_recoloured && placement.slack() == 0 ? kMarkFringe : 0)) {
    return std::nullopt;
  }
  if (!is_marked && !greyed &&
      differ_unaccountably(outer, inner, placement, retoned || washed_out)) {
    return std::nullopt;
  }

  const float gain = (second_levels.deviation + 0.01F) / (first_levels.deviation + 0.01F);
  if (gain < 0.4F || gain > 2.5F) return std::nullopt;
  const Detail detail = compare_detail(outer, inner, placement, retoned ? gain : 1);
  if (detail.has_own_grain) return std::nullopt;

  const bool has_other_contrast = retoned && std::abs(gain - 1) > 0.05F;
  // Resampling alone pales thin strokes.
  if (drawn && has_other_contrast && detail.is_same_scale()) return std::nullopt;

  Account account(placement);
  note_geometry(outer, inner, placement, detail, account);
  if (greyed) account.note(outer.has_colour, Edit::grey, Edit::coloured, kGreyCost);
  if (is_marked) {
    account.note(changes.kind == Change::second_marked, Edit::watermarked, Edit::unmarked,
                 kMarkCost);
  }
  if (washed_out) {
    account.note(*washed_out, Edit::brightened, Edit::darkened, kClippingCost);
  } else if (is_brighter) {
    const auto clipped = std::abs(clipping) > 0.002F ? std::optional(clipping > 0) : std::nullopt;
    charge_retoning(outer, inner, placement, rise > 0, clipped, account);
    account.note(rise > 0, Edit::brightened, Edit::darkened);
  } else if (has_other_contrast) {
    account.note_both(Edit::contrast);
  }
  note_compression(outer, inner, detail, account);
  note_metadata(outer, inner, account);
  Relation relation = account.finish();
  relation.needs_every_pixel = detail.enlargement == Enlargement::unseen;
  return relation;
}

/// Brightening can wash so much out that the two no longer lie over each other. This brightens the
/// darker one in the same way first.
std::optional<Relation> compare_washed_out(const Look& outer, const Look& inner,
                                           const Placement& guess) {
  const Size size = reduced(size_of(inner.grey), kCoarsePixels * kLevelGrowth / 4);
  if (size.width < kLeastWidth) return std::nullopt;
  const std::array renderings{render(outer.grey, guess, size), render(inner.grey, {}, size)};
  const float rise = moments(renderings[1]).mean - moments(renderings[0]).mean;
  if (std::abs(rise) < 5) return std::nullopt;
  const bool side = rise > 0;
  Look darker = (side ? outer : inner).copy();
  fit_gain(renderings[!side], renderings[side]).apply(darker.grey);
  return compare_edited(side ? darker : outer, side ? inner : darker, guess, side);
}

/// On the one ground that the two looks have.
std::optional<Relation> compare_flat(const Look& outer, const Look& inner, const Placement& guess) {
  if (guess.area() > 1.001F) {
    const auto relation = compare_flat(inner, outer, guess.inverse());
    return relation ? std::optional(relation->reversed()) : std::nullopt;
  }
  if (outer.pixel_hash == inner.pixel_hash && outer.is_full_size() && inner.is_full_size() &&
      outer.size.width == inner.size.width) {
    return same_pixels(outer, inner);
  }
  if (are_two_exposures(outer, inner)) return std::nullopt;
  std::optional<Relation> relation = compare_edited(outer, inner, guess, std::nullopt);
  return relation ? relation : compare_washed_out(outer, inner, guess);
}

std::optional<Relation> compare_pictures(const Look& outer, const Look& inner,
                                         const Placement& guess) {
  std::optional<Relation> relation = compare_flat(outer, inner, guess);
  if (!relation || (!outer.on_black && !inner.on_black)) return relation;
  if (!outer.on_black || !inner.on_black) return after_flattening(*relation, !inner.on_black);
  // White hides what is white in a transparent picture, such as a logo's lettering.
  const auto on_black = compare_flat(*outer.on_black, *inner.on_black, relation->placement);
  if (!on_black) return std::nullopt;
  return relation->same_pixels ? on_black : relation;
}

}  // namespace

std::optional<Relation> compare(const Look& outer, const Look& inner, const Placement& guess) {
  std::optional<Relation> relation = compare_pictures(outer, inner, guess);
  if (!relation || outer.extras.has_video == inner.extras.has_video) return relation;
  return after_losing_video(*relation, outer.extras.has_video);
}

}  // namespace motifind::copies
