#include "copies/candidates.h"

#include <algorithm>
#include <tuple>

#include "base/parallel.h"
#include "copies/alignment.h"

namespace motifind::copies {
namespace {

constexpr Size kGrid{kLeastWidth, kLeastWidth};
constexpr float kMostDiscord = 0.18F;
/// How far the signatures may misplace an edge, as a part of a side.
constexpr float kEdgeError = 0.02F;
/// A picture's lookalikes are tried until this many have failed.
constexpr int kMostMisses = 6;
/// Of whole pictures, and again of crops. Larger sets of copies are joined through their members.
constexpr int kMostCandidates = 20;

struct Range {
  std::size_t first;
  std::size_t count;
};

/// The refined placement and its discord, if the signatures agree.
std::optional<std::pair<Placement, float>> match(const Sketch& outer, const Sketch& inner,
                                                 const Placement& start) {
  const Miniature whole = miniature_of(*outer.signature), part = miniature_of(*inner.signature);
  const Alignment fit =
      align(view_of(whole), render(view_of(part), {}, kGrid), start, 0.08F, kMostDiscord);
  // A watermark or a change of tone can pull the edges of an uncropped copy a little astray.
  if (start.slack() == 0 &&
      fit.first_discord <= std::min(kMostDiscord, 1.3F * fit.discord + 0.002F)) {
    return std::pair(start, fit.first_discord);
  }
  if (fit.discord > kMostDiscord ||
      !is_plausible(fit.placement, outer.size, inner.size, kEdgeError))
    return std::nullopt;
  return std::pair(fit.placement, fit.discord);
}

void add_candidates(std::span<const Sketch> sketches, Range outers, Range inners, unsigned threads,
                    const ProgressCallback& progress, std::vector<Candidate>& candidates) {
  const LayoutIndex index(sketches.subspan(inners.first, inners.count), threads);
  std::vector<std::vector<Candidate>> found(thread_count(threads));
  parallel_for(outers.count, threads, "matching", progress, [&](std::size_t i, unsigned worker) {
    const auto outer = static_cast<std::uint32_t>(outers.first + i);
    int misses = 0;
    std::array<int, 2> taken{};
    for (const Lookalike& lookalike : index.lookalikes(sketches[outer])) {
      const auto inner = static_cast<std::uint32_t>(inners.first + lookalike.picture);
      int& count = taken[lookalike.placement.slack() == 0];
      if (inner == outer || count == kMostCandidates) continue;
      if (const auto fit = match(sketches[outer], sketches[inner], lookalike.placement)) {
        found[worker].push_back({outer, inner, fit->first, fit->second});
        ++count;
      } else if (++misses == kMostMisses) {
        break;
      }
    }
  });
  for (const auto& some : found) candidates.insert(candidates.end(), some.begin(), some.end());
}

}  // namespace

bool is_plausible(const Placement& placement, Size outer, Size inner, float error) {
  if (placement.area() > 1.001F) return is_plausible(placement.inverse(), inner, outer, error);
  if (placement.slack() <= error) return true;
  // Rounding a small picture's size changes its shape.
  const float rounding = 1.5F / static_cast<float>(std::min(inner.width, inner.height));
  return placement.overhang() <= error &&
         std::min(placement.across.length(), placement.down.length()) >= kLeastSide - error &&
         placement.stretch(outer, inner) <= 2 * error + rounding;
}

std::vector<Candidate> find_candidates(std::span<const Sketch> sketches,
                                       std::optional<std::size_t> first_new, unsigned threads,
                                       const ProgressCallback& progress) {
  std::vector<Candidate> candidates;
  const Range known{0, first_new.value_or(sketches.size())};
  const Range fresh = first_new ? Range{known.count, sketches.size() - known.count} : known;
  add_candidates(sketches, known, fresh, threads, progress, candidates);
  if (first_new) add_candidates(sketches, fresh, known, threads, progress, candidates);

  const auto pair_of = [](const Candidate& c) {
    return std::pair(std::min(c.outer, c.inner), std::max(c.outer, c.inner));
  };
  std::ranges::sort(candidates, {},
                    [&](const Candidate& c) { return std::tuple(pair_of(c), c.discord, c.outer); });
  candidates.erase(std::ranges::unique(candidates, {}, pair_of).begin(), candidates.end());
  std::ranges::sort(candidates, {},
                    [](const Candidate& c) { return std::tuple(c.discord, c.outer, c.inner); });
  return candidates;
}

}  // namespace motifind::copies
