// The distances between all the rows of two matrices.
#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "motifind/error.h"
#include "motifind/vectors.h"
#include "search/distance_matrix.h"

namespace motifind {
namespace {

/// One task compares this many rows with this much of the other matrix.
constexpr std::size_t kTaskRows = 256;
constexpr std::size_t kTaskValues = 128 << 10;

void check_values(MatrixView matrix, Distance distance) {
  if (const auto fault = value_fault(distance, matrix.values(), matrix.columns)) {
    throw Error(ErrorCode::invalid_argument, *fault);
  }
}

VectorTable table_of(MatrixView matrix) {
  return {reinterpret_cast<const char*>(matrix.data), matrix.rows, matrix.columns};
}

}  // namespace

void pairwise_distances(MatrixView from, MatrixView to, Distance distance, std::span<float> out,
                        unsigned threads, const ProgressCallback& progress) {
  if (from.columns != to.columns || from.columns == 0) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("rows of {} values cannot be compared with rows of {}", from.columns,
                            to.columns));
  }
  if (out.size() != from.rows * to.rows) {
    throw Error(ErrorCode::invalid_argument, "the result needs one place for each pair of rows");
  }
  check_values(from, distance);
  if (from.rows == 0) check_values(to, distance);

  const std::size_t block_rows = (kTaskValues / to.columns / 16 + 1) * 16;
  const std::size_t blocks = (to.rows + block_rows - 1) / block_rows;
  const std::size_t bands = (from.rows + kTaskRows - 1) / kTaskRows;
  parallel_for(bands * blocks, threads, "comparing", progress, [&](std::size_t task, unsigned) {
    const std::size_t first = task % blocks * block_rows;
    const std::size_t top = task / blocks * kTaskRows;
    const MatrixView block{to.row(first).data(), std::min(block_rows, to.rows - first), to.columns};
    // Checked here, a large matrix comes from memory only once.
    if (top == 0 && value_fault(distance, block.values(), to.columns)) check_values(to, distance);
    std::vector<std::string_view> asking;
    for (std::size_t row = top; row < std::min(from.rows, top + kTaskRows); ++row) {
      asking.push_back(table_of(from).row(row));
    }
    fill_distance_matrix(distance, asking, table_of(block), &out[top * to.rows + first], to.rows);
  });
}

}  // namespace motifind
