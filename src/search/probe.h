// What a search looks for, and the score that this gives a row.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/vector_table.h"
#include "motifind/distance.h"

namespace motifind {

/// The encoded vectors of one picture: one, or one an orientation. The nearest of them counts.
using Example = std::vector<std::string>;

struct Probe {
  Distance distance = Distance::cosine;
  std::vector<Example> like;  ///< The query itself comes first.
  std::vector<Example> unlike;
  /// Optional: equally many rows for each row of the table, which is as near as the nearest of
  /// itself and them. Those of a row that has none are zeros.
  VectorTable windows;
};

/// How an example meets one row.
struct Meeting {
  float distance;
  std::string_view vector;            ///< The row's own, or that of the window.
  std::optional<std::size_t> window;  ///< Which of the row's, if one is nearer than the whole.
};

Meeting meet(const Example& example, const VectorTable& table, const Probe& probe, RowId row);

/// The scores of up to kBlockRows rows from `first`: the mean distance to the liked examples, but
/// at most 4 times that to the nearest one, so that no example is outvoted on its own copies.
void score_rows(const VectorTable& table, const Probe& probe, std::size_t first,
                std::span<float> scores);

/// The same from a screen's floors for each liked vector in turn. A score never falls as a distance
/// rises, so these are floors too.
void score_floors(const Probe& probe, const float* floors, std::span<float> scores);

}  // namespace motifind
