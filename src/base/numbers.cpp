#include "base/numbers.h"

#include <charconv>

namespace motifind {

std::optional<std::int64_t> parse_whole(std::string_view text, std::int64_t least,
                                        std::int64_t most) {
  std::int64_t number = 0;
  const char* begin = text.data();
  const char* end = begin + text.size();
  const auto parsed = std::from_chars(begin, end, number);
  const bool is_valid = parsed.ec == std::errc() && parsed.ptr == end;
  return is_valid && number >= least && number <= most ? std::optional(number) : std::nullopt;
}

}  // namespace motifind
