// What users type, read once so that the command line and the HTTP API agree.
#pragma once

#include <string_view>
#include <vector>

#include "motifind/image.h"

namespace motifind {

std::vector<std::string_view> split(std::string_view text, char separator);

/// "X,Y,W,H", or else `invalid_argument`. Whether it lies inside its picture is for the search.
Box parse_region(std::string_view text);

}  // namespace motifind
