#include "common/parsing.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "base/numbers.h"
#include "base/text.h"
#include "motifind/error.h"

namespace motifind {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
    parts.push_back(text.substr(start, text.find(separator, start) - start));
  }
  return parts;
}

Box parse_region(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  const auto part = [&](std::size_t index) {
    std::string_view digits = parts.size() == 4 ? parts[index] : "";
    digits.remove_prefix(std::min(digits.size(), digits.find_first_not_of(' ')));
    if (const auto number = parse_whole(digits, INT_MIN, INT_MAX)) return static_cast<int>(*number);
    throw Error(ErrorCode::invalid_argument,
                fmt::format("a region is X,Y,W,H: its corner, width and height in whole pixels, "
                            "not '{}'",
                            printable(text)));
  };
  return {part(0), part(1), part(2), part(3)};
}

}  // namespace motifind
