// Comparing pictures by their numbers, within bounded memory.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "base/cache.h"
#include "base/memory_budget.h"
#include "copies/comparison.h"
#include "copies/layout_index.h"

namespace motifind::copies {

/// The pictures among which copies are sought. The functions are called on any thread.
struct Gallery {
  std::span<const Sketch> sketches;
  /// `look_at` of a picture's file; none if that cannot be had.
  std::function<std::optional<Look>(std::uint32_t picture, std::size_t pixels)> look;
  std::function<bool(std::uint32_t, std::uint32_t)> are_kept_apart;
  /// A strict order, for where the pixels do not tell which to keep.
  std::function<bool(std::uint32_t, std::uint32_t)> is_preferred;
};

/// Safe to use from many threads. It keeps the latest looks, as a picture is often in several
/// pairs.
class Examiner {
 public:
  /// Borrows the gallery.
  explicit Examiner(const Gallery& gallery) : gallery_(gallery) {}

  /// As `compare`: at a glance and then, if there is more to see, closely.
  std::optional<Relation> examine(std::uint32_t first, std::uint32_t second,
                                  const Placement& guess);

 private:
  std::shared_ptr<const Look> look(std::uint32_t picture, bool closely);

  const Gallery& gallery_;
  MemoryBudget close_looks_{std::size_t{320} << 20};
  Cache<Look, std::uint64_t> kept_{std::size_t{160} << 20};
};

}  // namespace motifind::copies
