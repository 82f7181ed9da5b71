// Cheap lower bounds on the distances from some vectors to a block of rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "base/vector_table.h"
#include "motifind/distance.h"

namespace motifind {

/// As many as a word of a RowSet has bits.
inline constexpr std::size_t kBlockRows = 64;

/// Sets floors[v * kBlockRows + i] to at most what `compute_distances` gives for vector v and row
/// `first + i`. It may read on into the next block, which must be whole. Safe to share among
/// threads.
using Screen = std::function<void(std::size_t first, float* floors)>;

/// The quickest screen for these encoded vectors, or an empty one if there is none.
Screen screen_for(const VectorTable& table, Distance distance,
                  std::span<const std::string_view> vectors);

/// Bit i tells whether scores[i] <= bound, for kBlockRows scores.
std::uint64_t rows_within(const float* scores, float bound);

}  // namespace motifind
