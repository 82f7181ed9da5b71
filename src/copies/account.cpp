#include "copies/account.h"

#include "copies/border.h"
#include "copies/makeup.h"
#include "copies/tone.h"

namespace motifind::copies {
namespace {

/// The side on which a pair has this value, if only one has.
template <class T>
std::optional<bool> side_of(const std::array<T, 2>& pair, T value) {
  return (pair[0] == value) == (pair[1] == value) ? std::nullopt : std::optional(pair[1] == value);
}

/// Whether `look` has lost colours that `other` has.
bool has_lost_colours(const Look& look, const Look& other) {
  if (look.storage.samples != Samples::paletted || other.storage.samples == Samples::paletted)
    return false;
  if (look.pixel_hash == other.pixel_hash) return false;
  if (is_short_of_colours(look)) return true;
  // A copy of a drawing has more colours too if its strokes were smeared.
  return other.storage.is_lossless() && look.has_colour &&
         unevenness(other.grey) < 1.3F * unevenness(look.grey);
}

/// Of two files with the same pixels.
void note_tags(const Look& outer, const Look& inner, Account& account) {
  constexpr std::size_t kFewBytes = 4;  // Offsets alone may differ by these.
  const Extras &a = outer.extras, &b = inner.extras;
  if (a.taken.empty() != b.taken.empty()) account.note_lack(b.taken.empty(), Merit::capture_time);
  if (a.has_location != b.has_location) account.note_lack(a.has_location, Merit::location);
  if (a.has_words != b.has_words) account.note_lack(a.has_words, Merit::words);
  const int lead = int(a.has_location) + int(a.has_words) - int(b.has_location) - int(b.has_words);
  if (lead != 0) return account.charge(lead > 0, kUntaggingCost);
  const auto [fewer, more] = std::minmax(a.bytes, b.bytes);
  if (outer.format == inner.format && a.has_video == b.has_video && more > fewer + kFewBytes)
    account.note_lack(a.bytes > b.bytes, Merit::metadata, kTrimmingCost);
}

/// Returns false if `side` is the better one even so.
bool outweigh(Relation& relation, bool side, float cost) {
  const float lead = (side ? 1.0F : -1.0F) * relation.advantage + std::log(cost);
  relation.advantage = side ? lead : -lead;
  return lead > 0;
}

}  // namespace

void note_geometry(const Look& outer, const Look& inner, const Placement& placement,
                   const Detail& detail, Account& account) {
  const float pixel = 1 / static_cast<float>(std::min({inner.size.width, inner.size.height,
                                                       outer.size.width, outer.size.height}));
  if (placement.slack() > std::max(0.7F * pixel, 0.001F)) {
    // A sliver lost at an edge costs little.
    const float cost = std::min(kCropCost, 1 + 30 * std::abs(1 - placement.area()));
    if (placement.area() < 1 && is_border_around(outer.grey, placement)) {
      account.note(false, Edit::bordered, Edit::cropped, kBorderCost);
    } else {
      account.note(placement.area() < 1, Edit::cropped, Edit::wider, cost / placement.area());
    }
  }
  if (placement.stretch(outer.size, inner.size) > 0.02F + 2 * pixel)
    account.note_both(Edit::stretched);
  if (!detail.is_same_scale()) {
    const bool larger = detail.scale > 1;
    const float scale = std::max(detail.scale, 1 / detail.scale);
    if (detail.enlargement == Enlargement::yes) {
      account.note(larger, Edit::enlarged, Edit::shrunk, kEnlargementCost);
    } else {
      account.note(!larger, Edit::shrunk, Edit::enlarged, scale * scale);
    }
  }
  const bool flips_across = placement.across.is_reversed(),
             flips_down = placement.down.is_reversed();
  if (placement.transposed || (flips_across && flips_down)) account.note_both(Edit::turned);
  if (placement.transposed != (flips_across != flips_down)) account.note_both(Edit::mirrored);
}

void note_compression(const Look& outer, const Look& inner, const Detail& detail,
                      Account& account) {
  const auto for_web = side_of({is_for_web(outer, inner), is_for_web(inner, outer)}, true);
  const auto paletted =
      side_of({has_lost_colours(outer, inner), has_lost_colours(inner, outer)}, true);
  const float palette_cost = account.has_no_flaws() ? kCompressionCost : kConversionCost;
  // Other edits move the blocks or the levels, which blurs the traces. So does such a format.
  const float margin = !account.is_empty() || for_web ? 4 : 0.3F;
  if (outer.format != inner.format) account.note_both(Edit::converted);
  // Pixels that differ for no other reason have been compressed anew.
  const auto otherwise = account.is_empty() ? std::optional(Edit::recompressed) : std::nullopt;
  if (const auto later = side_of(detail.rounding, Rounding::even))
    return account.note(*later, Edit::recompressed, otherwise, kCompressionCost);
  // Paletted files are often converted for the web, so there the pixels must tell.
  if (paletted && for_web && !detail.shows_palette[*paletted])
    return account.note(*for_web, Edit::recompressed, otherwise, palette_cost);

  const auto [less, more] = std::minmax(detail.outer_loss, detail.inner_loss);
  const bool side = detail.inner_loss > detail.outer_loss, has_lost = more > 2 * less + margin;
  // Dither and sharpening pass for detail, so they come before the losses.
  if (paletted) {
    account.note_lack(*paletted, Merit::colours, palette_cost);
  } else if (const auto sharpened = side_of(detail.sharpness, Sharpness::sharpened)) {
    account.note_lack(*sharpened, Merit::unsharpened, kCompressionCost);
  } else {
    const auto within = side_of(detail.rounding, Rounding::within);
    if (const auto source = side_of(detail.rounding, Rounding::none)) {
      account.charge(!*source, kConversionCost);
    } else if (within && (*within ? outer : inner).storage.is_lossless()) {
      account.charge(*within, kConversionCost);
    } else if (for_web) {
      account.charge(*for_web, kConversionCost);
    }
    if (has_lost && detail.sharpness[!side] == Sharpness::alike)
      return account.note(side, Edit::recompressed, otherwise, kCompressionCost);
    if (has_lost) account.note_lack(side, Merit::sharp, kCompressionCost);
  }
  if (otherwise) account.note_both(*otherwise);
}

void note_metadata(const Look& outer, const Look& inner, Account& account) {
  // What was converted from a JPEG file has gained nothing by a wider format.
  const bool is_deep = outer.storage.samples == Samples::deep;
  if (is_deep != (inner.storage.samples == Samples::deep) && outer.format != "jpeg" &&
      inner.format != "jpeg") {
    account.charge(is_deep, kStrippingCost);
  }
  if (outer.extras.taken.empty() != inner.extras.taken.empty())
    account.charge(inner.extras.taken.empty(), kStrippingCost);
  // Tags are easily added to a worse copy, so they count only where the pixels are the same.
  if (outer.pixel_hash == inner.pixel_hash) note_tags(outer, inner, account);
}

Relation same_pixels(const Look& outer, const Look& inner) {
  Account account({});
  note_metadata(outer, inner, account);
  if (outer.format != inner.format) {
    account.note_both(Edit::converted);
    // A JPEG file cannot have been made from the other without a loss, so it is the source.
    if (outer.format == "jpeg" || inner.format == "jpeg") {
      account.charge(outer.format == "jpeg", kConversionCost);
    }
  }
  Relation relation = account.finish();
  relation.same_pixels = true;
  return relation;
}

std::optional<Relation> after_flattening(Relation relation, bool flat_side) {
  if (!outweigh(relation, flat_side, kFlatteningCost)) return std::nullopt;
  relation.same_pixels = false;
  relation.flaws[flat_side].push_back(Edit::flattened);
  relation.edits[flat_side].push_back(Edit::flattened);
  relation.edits[!flat_side].push_back(Edit::transparent);
  for (auto& edits : relation.edits) std::ranges::sort(edits);
  return relation;
}

std::optional<Relation> after_losing_video(Relation relation, bool still_side) {
  if (!outweigh(relation, still_side, kVideoCost)) return std::nullopt;
  relation.merits[!still_side].push_back(Merit::video);
  return relation;
}

void charge_retoning(const Look& outer, const Look& inner, const Placement& placement,
                     bool brighter, std::optional<bool> clipped, Account& account) {
  if (const auto later = is_inner_later(outer, inner, placement)) {
    return account.charge(*later, kRetoningCost);
  }
  if (clipped) return account.charge(*clipped, kClippingCost);
  // Highlights say nothing beside a crop, a mark or a loss of colour.
  if (!account.has_no_flaws()) return;
  const std::array peaks{covered(outer.peak, placement), inner.peak.view()};
  if (has_lost_highlights(peaks[brighter], peaks[!brighter]))
    account.charge(brighter, kClippingCost);
}

}  // namespace motifind::copies
