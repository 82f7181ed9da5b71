// Exact nearest rows of a table.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/row_set.h"
#include "base/vector_table.h"
#include "search/best_rows.h"
#include "search/probe.h"

namespace motifind {

using Rankings = std::vector<std::vector<Neighbour>>;

/// For each probe, the `count` rows of `allowed` with the least score, and all that tie with the
/// last of them, by score and then by row. The probes share their distance and their windows.
Rankings nearest_rows(const VectorTable& table, const RowSet& allowed,
                      std::span<const Probe> probes, std::size_t count, unsigned threads = 0);

inline std::vector<Neighbour> nearest_rows(const VectorTable& table, const RowSet& allowed,
                                           const Probe& probe, std::size_t count,
                                           unsigned threads = 0) {
  return std::move(nearest_rows(table, allowed, {&probe, 1}, count, threads).front());
}

}  // namespace motifind
