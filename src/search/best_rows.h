// The best rows that a scan has met so far.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <limits>
#include <mutex>
#include <span>
#include <tuple>
#include <vector>

#include "base/vector_table.h"

namespace motifind {

struct Neighbour {
  RowId row;
  float distance;

  bool operator==(const Neighbour&) const = default;
};

/// Keeps the best `count` that it is offered, and all that tie with the last of them. Threads share
/// one, so that each prunes by what all have found.
class BestRows {
 public:
  explicit BestRows(std::size_t count) : count_(count), trim_at_(count) {}

  /// No row with a greater distance can be among the best. It only ever falls.
  float bound() const { return bound_.load(std::memory_order_relaxed); }

  void offer(std::span<const Neighbour> rows) {
    const std::lock_guard lock(mutex_);
    kept_.insert(kept_.end(), rows.begin(), rows.end());
    if (kept_.size() >= trim_at_) trim();
  }

  /// By distance, and then by row.
  std::vector<Neighbour> take() {
    if (kept_.size() > count_) trim();
    std::ranges::sort(kept_, {}, [](const Neighbour& n) { return std::tuple(n.distance, n.row); });
    return std::move(kept_);
  }

 private:
  void trim() {
    const auto last = kept_.begin() + static_cast<std::ptrdiff_t>(count_ - 1);
    std::ranges::nth_element(kept_, last, {}, &Neighbour::distance);
    const float bound = last->distance;
    std::erase_if(kept_, [&](const Neighbour& kept) { return kept.distance > bound; });
    bound_.store(bound, std::memory_order_relaxed);
    trim_at_ = kept_.size() * 3 / 2;
  }

  // The bound is read far more often than the rest is written, so it has a cache line to itself.
  alignas(64) std::atomic<float> bound_ = std::numeric_limits<float>::infinity();
  alignas(64) std::mutex mutex_;
  std::size_t count_;
  std::size_t trim_at_;
  std::vector<Neighbour> kept_;
};

}  // namespace motifind
