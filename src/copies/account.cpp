#include "copies/account.h"

#include "copies/border.h"
#include "copies/tone.h"

namespace motifind::copies {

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
  // Other edits move the blocks or the levels, which blurs the traces.
  // So does a format that is made for the web, and is seldom a picture's first.
  const auto is_for_web = [](const Look& look) {
    return look.format == "gif" || look.format == "webp";
  };
  const bool one_for_web = is_for_web(outer) != is_for_web(inner);
  const float margin = !account.is_empty() || one_for_web ? 4 : 0.3F;
  if (one_for_web) account.charge(is_for_web(inner), kConversionCost);
  if (outer.format != inner.format) account.note_both(Edit::converted);
  const auto [less, more] = std::minmax(detail.outer_loss, detail.inner_loss);
  const bool side = detail.inner_loss > detail.outer_loss;
  // Pixels that differ for no other reason have been compressed anew.
  const auto otherwise = account.is_empty() ? std::optional(Edit::recompressed) : std::nullopt;
  // The dither of a GIF passes for detail.
  if (more > 2 * less + margin && (side ? outer : inner).format != "gif") {
    account.note(side, Edit::recompressed, otherwise, kCompressionCost);
  } else if (otherwise) {
    account.note_both(*otherwise);
  }
}

void note_metadata(const Look& outer, const Look& inner, Account& account) {
  // What was converted from a JPEG file has gained nothing by a wider format.
  const bool is_deep = outer.storage.samples == Samples::deep;
  if (is_deep != (inner.storage.samples == Samples::deep) && outer.format != "jpeg" &&
      inner.format != "jpeg") {
    account.charge(is_deep, kStrippingCost);
  }
  if (outer.taken.empty() != inner.taken.empty())
    account.charge(inner.taken.empty(), kStrippingCost);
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
  const float lead = (flat_side ? 1.0F : -1.0F) * relation.advantage + std::log(kFlatteningCost);
  if (lead <= 0) return std::nullopt;
  relation.advantage = flat_side ? lead : -lead;
  relation.same_pixels = false;
  relation.flaws[flat_side].push_back(Edit::flattened);
  relation.edits[flat_side].push_back(Edit::flattened);
  relation.edits[!flat_side].push_back(Edit::transparent);
  for (auto& edits : relation.edits) std::ranges::sort(edits);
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
