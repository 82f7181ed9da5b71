#include "search/distance_matrix.h"

#include <fmt/core.h>
#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <new>

#include "base/densities.h"
#include "search/distances.h"

namespace motifind {
namespace {

/// Rows that stay in the second cache while the queries pass over them.
constexpr std::size_t kBlockValues = 64 << 10;
/// Fewer queries do not repay copying the rows.
constexpr std::size_t kFewestQueries = 4;

/// Rows as floats, each at the start of a cache line. A vector load across two lines costs double.
class AlignedRows {
 public:
  /// An odd number of lines keeps the rows in different cache sets.
  explicit AlignedRows(const VectorTable& like)
      : encoding_(like.encoding),
        length_(like.compared),
        stride_(((length_ + kLineFloats - 1) / kLineFloats | 1) * kLineFloats) {}

  /// Of `row_at(0)` onwards, in place of the earlier copies.
  template <class RowAt>
  VectorTable copy(std::size_t count, RowAt row_at) {
    if (count > capacity_) {
      values_ = hwy::AllocateAligned<float>((capacity_ = count) * stride_);
      if (!values_) throw std::bad_alloc();
    }
    for (std::size_t i = 0; i < count; ++i) {
      copy_floats(row_at(i).substr(0, length_ * value_bytes(encoding_)), encoding_,
                  &values_[i * stride_]);
    }
    return {reinterpret_cast<const char*>(values_.get()), count, stride_, Encoding::float32,
            length_};
  }

 private:
  static constexpr std::size_t kLineFloats = 16;

  Encoding encoding_;
  std::size_t length_;
  std::size_t stride_;
  std::size_t capacity_ = 0;
  hwy::AlignedFreeUniquePtr<float[]> values_;
};

}  // namespace

void fill_distance_matrix(Distance distance, std::span<const std::string_view> queries,
                          const VectorTable& table, float* out, std::size_t out_stride) {
  AlignedRows query_copies(table);
  AlignedRows row_copies(table);
  const VectorTable asking =
      query_copies.copy(queries.size(), [&](std::size_t i) { return queries[i]; });
  const std::size_t block_rows =
      std::clamp<std::size_t>(kBlockValues / table.compared / 16 * 16, 4, 256);
  for (std::size_t first = 0; first < table.rows; first += block_rows) {
    VectorTable block = table;
    block.data = table.row(first).data();
    block.rows = std::min(block_rows, table.rows - first);
    if (queries.size() >= kFewestQueries || table.encoding == Encoding::int8) {
      block = row_copies.copy(block.rows, [&](std::size_t i) { return table.row(first + i); });
    }
    compute_distances(distance, asking, block, out + first, out_stride);
  }
}

std::optional<std::string> value_fault(Distance distance, std::span<const float> values,
                                       std::size_t length) {
  if (distance == Distance::kld) return density_fault(values, length);
  const float least = needs_counts(distance) ? 0 : -kLargestValue;
  const auto fits = [=](float value) -> int {
    return int{value >= least} & int{value <= kLargestValue};
  };
  int all_fit = 1;  // Without a branch, so that the compiler uses vectors.
  for (const float value : values) all_fit &= fits(value);
  if (all_fit != 0) return std::nullopt;
  const std::size_t at = std::ranges::find_if_not(values, fits) - values.begin();
  return fmt::format("row {}, column {} is {}, but {} needs numbers from {:g} to {:g}", at / length,
                     at % length, values[at], distance_name(distance), least, kLargestValue);
}

}  // namespace motifind
