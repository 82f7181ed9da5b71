// The text file of ids beside an exported matrix: one id a line. An id that would not survive as a
// plain line is written as in bash: $'...' with \\, \', \n, \t and \xNN.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace motifind {

/// With its line break.
std::string id_line(std::string_view id);

/// Takes a byte-order mark, CRLF, blank lines at the end and a spreadsheet's quotes. Throws
/// `bad_input`, naming the line.
std::vector<std::string> parse_id_list(std::string_view text);

}  // namespace motifind
