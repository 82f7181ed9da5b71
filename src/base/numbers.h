// Reading the numbers that users type.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace motifind {

/// None unless the text is a decimal number in the range.
std::optional<std::int64_t> parse_whole(std::string_view text, std::int64_t least,
                                        std::int64_t most);

}  // namespace motifind
