#include "copies/families.h"

#include <map>
#include <numeric>
#include <unordered_map>

#include "base/parallel.h"

namespace motifind::copies {
namespace {

constexpr std::size_t kPicturesPerBatch = 1000;
/// A picture stops being tried once it has failed this often. Without a limit, n pages that look
/// alike from afar would cost n^2 comparisons.
constexpr int kMostFailures = 4;

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::uint32_t root(std::uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  /// Returns whether they were apart.
  bool join(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t first = root(a), second = root(b);
    parents_[std::max(first, second)] = std::min(first, second);
    return first != second;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace

std::vector<std::vector<Candidate>> batches_of(std::span<const Candidate> candidates,
                                               std::size_t pictures) {
  DisjointSets sets(pictures);
  std::vector<std::size_t> joins(pictures);
  for (const Candidate& candidate : candidates) sets.join(candidate.outer, candidate.inner);
  for (std::uint32_t picture = 0; picture < pictures; ++picture) ++joins[sets.root(picture)];

  std::vector<std::uint32_t> batch_of_root(pictures);
  std::size_t count = 0, room = 0;
  for (std::size_t root = 0; root < pictures; ++root) {
    if (joins[root] < 2) continue;
    if (room == 0) ++count, room = kPicturesPerBatch;
    room -= std::min(room, joins[root]);
    batch_of_root[root] = count - 1;
  }
  std::vector<std::vector<Candidate>> batches(count);
  for (const Candidate& candidate : candidates) {
    batches[batch_of_root[sets.root(candidate.outer)]].push_back(candidate);
  }
  return batches;
}

std::vector<Family> find_families(std::vector<Candidate> candidates, Examiner& examiner,
                                  unsigned threads, const ProgressCallback& progress) {
  std::unordered_map<std::uint32_t, std::uint32_t> numbers;  // From 0, within this batch.
  for (const Candidate& candidate : candidates) {
    numbers.try_emplace(candidate.outer, numbers.size());
    numbers.try_emplace(candidate.inner, numbers.size());
  }
  DisjointSets sets(numbers.size());
  std::vector<int> failures(numbers.size());
  std::vector<Bond> bonds;
  while (!candidates.empty()) {
    // Each round tries the best pairs that would all be needed if all of them held.
    DisjointSets hoped = sets;
    std::vector<Candidate> round, later;
    for (const Candidate& candidate : candidates) {
      const std::uint32_t a = numbers[candidate.outer], b = numbers[candidate.inner];
      if (sets.root(a) == sets.root(b) || std::min(failures[a], failures[b]) >= kMostFailures)
        continue;
      (hoped.join(a, b) ? round : later).push_back(candidate);
    }
    candidates = std::move(later);
    std::ranges::stable_sort(round, {}, &Candidate::outer);
    std::vector<std::optional<Relation>> relations(round.size());
    parallel_for(round.size(), threads, "comparing", progress, [&](std::size_t i, unsigned) {
      relations[i] = examiner.examine(round[i].outer, round[i].inner, round[i].placement);
    });
    for (std::size_t i = 0; i < round.size(); ++i) {
      const std::uint32_t a = numbers[round[i].outer], b = numbers[round[i].inner];
      if (relations[i]) {
        sets.join(a, b);
        bonds.push_back({round[i].outer, round[i].inner, std::move(*relations[i])});
      } else {
        ++failures[a], ++failures[b];
      }
    }
  }
  std::map<std::uint32_t, Family> by_root;
  for (Bond& bond : bonds) by_root[sets.root(numbers[bond.first])].push_back(std::move(bond));
  std::vector<Family> families;
  families.reserve(by_root.size());
  for (auto& [root, family] : by_root) families.push_back(std::move(family));
  return families;
}

}  // namespace motifind::copies
