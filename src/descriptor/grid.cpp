#include "descriptor/grid.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"
#include "motifind/error.h"

namespace motifind {
namespace {

Error not_a_grid(std::string_view text) {
  return {ErrorCode::invalid_argument,
          fmt::format("a grid is rows x columns, each from 1 to {}, such as 2x3, not '{}'",
                      kMaxGridSide, printable(text))};
}

}  // namespace

void check_grid(Grid grid) {
  const auto [least, most] = std::minmax(grid.rows, grid.columns);
  if (least < 1 || most > kMaxGridSide) throw not_a_grid(grid_name(grid));
}

Grid parse_grid(std::string_view text) {
  for (const std::string_view times : {"x", "X", "×"}) {
    const std::size_t at = text.find(times);
    if (at == std::string_view::npos) continue;
    const auto rows = parse_whole(text.substr(0, at), 1, kMaxGridSide);
    const auto columns = parse_whole(text.substr(at + times.size()), 1, kMaxGridSide);
    if (rows && columns) return {int(*rows), int(*columns)};
  }
  throw not_a_grid(text);
}

std::string grid_name(Grid grid) { return fmt::format("{}x{}", grid.rows, grid.columns); }

std::vector<Box> cells_of(const Box& whole, Grid grid) {
  const auto left = [&](int column) -> int {
    return std::int64_t{whole.width} * column / grid.columns;
  };
  const auto top = [&](int row) -> int { return std::int64_t{whole.height} * row / grid.rows; };
  std::vector<Box> cells;
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      cells.push_back({whole.x + left(column), whole.y + top(row), left(column + 1) - left(column),
                       top(row + 1) - top(row)});
    }
  }
  return cells;
}

}  // namespace motifind
