// The distance kernels.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/vector_table.h"
#include "motifind/distance.h"

namespace motifind {

/// out[i] = the distance from `query`, which is encoded as the table's rows are, to row `first +
/// i`. A pair of rows gives the same float wherever it lies in a table, so equal rows tie exactly.
void compute_distances(Distance distance, std::string_view query, const VectorTable& table,
                       std::size_t first, std::span<float> out);

/// out[q * out_stride + i] = the same from query q to row i, for rows that fit the cache.
/// It sums in floats, which hold the dot products of up to 1,040 bytes exactly.
void compute_distances(Distance distance, const VectorTable& queries, const VectorTable& table,
                       float* out, std::size_t out_stride);

}  // namespace motifind
