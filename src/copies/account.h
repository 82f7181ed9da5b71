// Naming the edits between two copies, and weighing them to choose a keeper.
#pragma once

#include "copies/comparison.h"
#include "copies/detail.h"

namespace motifind::copies {

/// What a flaw costs, as the factor of pixels that would make up for it.
inline constexpr float kCropCost = 4;
inline constexpr float kGreyCost = 5;
inline constexpr float kMarkCost = 5;
inline constexpr float kBorderCost = 1.5F;
inline constexpr float kFlatteningCost = 1.5F;
inline constexpr float kVideoCost = 1.5F;
inline constexpr float kEnlargementCost = 1.5F;
inline constexpr float kClippingCost = 1.3F;
inline constexpr float kRetoningCost = 1.4F;
inline constexpr float kCompressionCost = 1.2F;
inline constexpr float kStrippingCost = 1.1F;
inline constexpr float kUntaggingCost = 1.08F;
inline constexpr float kConversionCost = 1.05F;
inline constexpr float kTrimmingCost = 1.02F;

/// Builds the relation of an outer picture (0) and an inner one (1).
class Account {
 public:
  explicit Account(const Placement& placement) : relation_{placement} {}

  /// Picture `side` has this edit, and the other one its opposite, if any.
  void note(bool side, Edit edit, std::optional<Edit> opposite, float cost = 1) {
    relation_.edits[side].push_back(edit);
    if (opposite) relation_.edits[!side].push_back(*opposite);
    if (cost > 1) relation_.flaws[side].push_back(edit);
    charge(side, cost);
  }
  void note_both(Edit edit) { note(true, edit, edit); }
  /// Picture `side` lacks this, and the other one has it.
  void note_lack(bool side, Merit merit, float cost = 1) {
    relation_.merits[!side].push_back(merit);
    charge(side, cost);
  }
  void charge(bool side, float cost) {
    relation_.advantage += side ? std::log(cost) : -std::log(cost);
  }
  bool has_no_flaws() const { return relation_.flaws[0].empty() && relation_.flaws[1].empty(); }
  bool is_empty() const { return relation_.edits[0].empty(); }

  Relation finish() {
    for (auto& edits : relation_.edits) std::ranges::sort(edits);
    return std::move(relation_);
  }

 private:
  Relation relation_;
};

void note_geometry(const Look& outer, const Look& inner, const Placement& placement,
                   const Detail& detail, Account& account);

void note_compression(const Look& outer, const Look& inner, const Detail& detail, Account& account);

void note_metadata(const Look& outer, const Look& inner, Account& account);

Relation same_pixels(const Look& outer, const Look& inner);

/// The relation, as it is on white, of a transparent picture and the opaque one on `flat_side`.
/// None if that is the better one even so: each then holds something that the other lacks.
std::optional<Relation> after_flattening(Relation relation, bool flat_side);

/// Likewise of a motion photo and the still picture on `still_side`.
std::optional<Relation> after_losing_video(Relation relation, bool still_side);

/// Counts it against the one of two pictures that was made `brighter`, or darker, from the other.
/// `clipped` is the side that has lost shades of grey, if any.
void charge_retoning(const Look& outer, const Look& inner, const Placement& placement,
                     bool brighter, std::optional<bool> clipped, Account& account);

}  // namespace motifind::copies
