// What users type, read once so that the command line and the HTTP API agree.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "motifind/image.h"

namespace motifind {

std::vector<std::string_view> split(std::string_view text, char separator);

/// None unless the text is a decimal number in the range.
std::optional<std::int64_t> parse_whole(std::string_view text, std::int64_t least,
                                        std::int64_t most);

/// "X,Y,W,H", or else `invalid_argument`. Whether it lies inside its picture is for the search.
Box parse_region(std::string_view text);

}  // namespace motifind
