#include "collection/id_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <unordered_map>

#include "base/text.h"
#include "collection/entries.h"

namespace motifind {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kEscaped = "$'";
constexpr std::string_view kBlanks = " \t\r\n";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

/// As a spreadsheet quotes a cell: each quote within is doubled.
std::optional<std::string> unquoted(std::string_view text) {
  std::string id;
  for (std::size_t at = 1; at < text.size(); id += text[at++]) {
    if (text[at] != '"') continue;
    if (++at == text.size()) return id;
    if (text[at] != '"') break;
  }
  return std::nullopt;
}

std::optional<std::string> unescaped(std::string_view text) {
  text.remove_prefix(kEscaped.size());
  if (!text.ends_with('\'')) return std::nullopt;
  text.remove_suffix(1);
  std::string id;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\') {
      id += text[at];
    } else if (const std::string_view rest = text.substr(++at, 3); rest.starts_with('x')) {
      unsigned char byte = 0;
      const char* end = rest.data() + rest.size();
      if (rest.size() < 3 || std::from_chars(rest.data() + 1, end, byte, 16).ptr != end) {
        return std::nullopt;
      }
      id += static_cast<char>(byte);
      at += 2;
    } else if (rest.find_first_of("\\'nt") == 0) {
      id += rest[0] == 'n' ? '\n' : rest[0] == 't' ? '\t' : rest[0];
    } else {
      return std::nullopt;
    }
  }
  return id;
}

Error bad_line(std::size_t index, const std::string& problem) {
  return {ErrorCode::bad_input, fmt::format("line {} {}", index + 1, problem)};
}

}  // namespace

std::string id_line(std::string_view id) {
  if (printable(id) == id && trimmed(id) == id && !id.starts_with('"') &&
      !id.starts_with(kEscaped) && !id.starts_with(kByteOrderMark)) {
    return std::string(id) + '\n';
  }
  std::string escaped;
  for (const char c : id) escaped.append(c == '\\' || c == '\'' ? "\\" : "").push_back(c);
  return fmt::format("{}{}'\n", kEscaped, printable(escaped));
}

std::vector<std::string> parse_id_list(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  std::vector<std::string> ids;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = trimmed(text.substr(0, end));
    text.remove_prefix(end);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    if (valid_utf8(line) != line || line.find('\0') != std::string_view::npos) {
      throw bad_line(ids.size(), "is not UTF-8; save the file as UTF-8");
    }
    auto id = line.starts_with('"') ? unquoted(line) : std::string(line);
    if (id && id->starts_with(kEscaped)) id = unescaped(*id);
    if (!id) throw bad_line(ids.size(), "is badly quoted");
    if (id->empty()) throw bad_line(ids.size(), "is empty");
    if (id->size() > kMaxIdBytes) {
      throw bad_line(ids.size(), fmt::format("is longer than an id's {} bytes", kMaxIdBytes));
    }
    ids.push_back(*id);
  }
  std::unordered_map<std::string_view, std::size_t> lines(ids.size());
  for (std::size_t index = 0; index < ids.size(); ++index) {
    if (const auto [first, is_new] = lines.emplace(ids[index], index); !is_new) {
      throw bad_line(index, fmt::format("repeats the id '{}' of line {}", printable(ids[index]),
                                        first->second + 1));
    }
  }
  return ids;
}

}  // namespace motifind
