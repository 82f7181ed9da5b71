#include "base/text.h"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <iterator>

namespace motifind {
namespace {

bool is_control(char32_t c) {
  const bool sets_direction = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || sets_direction;
}

void append_escaped(std::string& out, std::string_view bytes) {
  for (const char byte : bytes) {
    if (byte == '\n') {
      out += "\\n";
    } else if (byte == '\t') {
      out += "\\t";
    } else {
      out += fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
    }
  }
}

/// Copies the characters that `keep` accepts, and spells out all other bytes.
template <class Keep>
std::string escape_except(std::string_view bytes, Keep keep) {
  std::string out;
  const char* at = bytes.data();
  const char* const end = at + bytes.size();
  while (at != end) {
    const char* kept = at;
    for (const char* valid_end = utf8::find_invalid(at, end); at != valid_end;) {
      const char* start = at;
      if (keep(utf8::unchecked::next(at))) continue;
      append_escaped(out.append(kept, start), {start, at});
      kept = at;
    }
    out.append(kept, at);
    if (at != end) append_escaped(out, {at++, 1});
  }
  return out;
}

}  // namespace

std::string valid_utf8(std::string_view bytes) {
  // The space ends a sequence that is cut short, on which the library would throw.
  const std::string ended = std::string(bytes) + ' ';
  std::string out;
  utf8::replace_invalid(ended.begin(), ended.end(), std::back_inserter(out));
  out.pop_back();
  return out;
}

std::string printable(std::string_view bytes) {
  return escape_except(bytes, [](char32_t c) { return !is_control(c); });
}

std::string html_text(std::string_view bytes) {
  std::string out;
  for (const char c : printable(bytes)) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      out += c;
    } else {
      out += fmt::format("&#{};", int{c});
    }
  }
  return out;
}

std::string csv_field(std::string_view bytes) {
  std::string text = escape_except(bytes, [](char32_t c) { return c == '\n' || !is_control(c); });
  if (text.find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string out;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    unsigned group = 0;
    for (std::size_t i = 0; i < count; ++i) {
      group |= static_cast<unsigned char>(bytes[at + i]) << (16 - 8 * i);
    }
    for (std::size_t i = 0; i < 4; ++i)
      out += i <= count ? kDigits[group >> (18 - 6 * i) & 63] : '=';
  }
  return out;
}

std::string grouped_digits(std::size_t number) {
  return fmt::format("{}", fmt::group_digits(number));
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped_digits(count), noun, count == 1 ? "" : "s");
}

}  // namespace motifind
