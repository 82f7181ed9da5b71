// The distances from many queries to many rows.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/vector_table.h"
#include "motifind/distance.h"

namespace motifind {

/// out[q * out_stride + i] = the very float that `compute_distances` gives from query q to row i.
/// The table comes from memory once, however many the queries are.
void fill_distance_matrix(Distance distance, std::span<const std::string_view> queries,
                          const VectorTable& table, float* out, std::size_t out_stride);

/// Names the first value that the distance cannot take, in rows of `length`.
std::optional<std::string> value_fault(Distance distance, std::span<const float> values,
                                       std::size_t length);

}  // namespace motifind
