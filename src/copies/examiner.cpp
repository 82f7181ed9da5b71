#include "copies/examiner.h"

namespace motifind::copies {
namespace {

/// A close comparison holds two looks, and about six pictures of its own.
constexpr std::size_t kWorkingPictures = 6;
/// Twice the sides of a 20-megapixel photo.
constexpr std::size_t kMostWholePixels = 80'000'000;

}  // namespace

std::shared_ptr<const Look> Examiner::look(std::uint32_t picture, bool closely) {
  const std::uint64_t key = 2 * std::uint64_t{picture} + (closely ? 1 : 0);
  if (auto known = kept_.find(key)) return known;
  std::optional<Look> fresh = gallery_.look(picture, closely ? kCloseLookPixels : kGlancePixels);
  if (!fresh) return nullptr;
  const std::size_t bytes = fresh->bytes();
  return kept_.keep(key, std::move(*fresh), bytes);
}

std::optional<Relation> Examiner::examine(std::uint32_t first, std::uint32_t second,
                                          const Placement& guess) {
  if (gallery_.are_kept_apart(first, second)) return std::nullopt;
  auto a = look(first, false), b = look(second, false);
  if (!a || !b) return std::nullopt;
  std::optional<Relation> relation = compare(*a, *b, guess);
  if (!relation || (a->is_full_size() && b->is_full_size())) return relation;

  const auto decoded = [](Size size) { return std::min(size.pixels(), 4 * kCloseLookPixels); };
  const std::size_t working = std::min({a->size.pixels(), b->size.pixels(), kCloseLookPixels});
  std::optional<MemoryBudget::Lease> lease(
      std::in_place, close_looks_,
      decoded(a->size) + decoded(b->size) + kWorkingPictures * working);
  if (!a->is_full_size()) a = look(first, true);
  if (!b->is_full_size()) b = look(second, true);
  relation = a && b ? compare(*a, *b, relation->placement) : std::nullopt;
  if (!relation || !relation->needs_every_pixel) return relation;

  const bool is_first = !a->is_full_size();
  const std::size_t pixels = (is_first ? a : b)->size.pixels();
  if (pixels > kMostWholePixels) return relation;
  (is_first ? a : b).reset();
  lease.emplace(close_looks_, 4 * pixels + kWorkingPictures * working);
  const std::optional<Look> whole = gallery_.look(is_first ? first : second, pixels);
  if (!whole) return std::nullopt;
  return compare(is_first ? *whole : *a, is_first ? *b : *whole, relation->placement);
}

}  // namespace motifind::copies
