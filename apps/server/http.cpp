#include "server/http.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/text.h"
#include "common/json.h"
#include "common/parsing.h"

namespace motifind::server {

std::string_view Request::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : std::string_view();
}

Response Refusal::response() const {
  const Json error = {{"error", {{"code", code}, {"message", valid_utf8(what())}}}};
  Response response{status, "application/json", error.dump()};
  if (status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (status == 503) response.headers.emplace_back("Retry-After", "1");
  return response;
}

Refusal bad_request(const std::string& message) { return {400, "invalid_argument", message}; }

Refusal overloaded(const std::string& message) {
  return {503, "overloaded", message + "; try again in a moment"};
}

Refusal unexpected(const std::exception& fault) {
  fmt::print(stderr, "motifind: internal error: {}\n", printable(fault.what()));
  return {500, "internal", "an internal error; the server's standard error has the details"};
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string hex(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) text += fmt::format("{:02x}", byte);
  return text;
}

std::string percent_encoded(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    const bool is_plain = std::isalnum(byte) != 0 || byte == '-' || byte == '_' || byte == '.';
    text += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return text;
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (byte == '%') {
      const char* digits = text.data() + i + 1;
      if (i + 2 >= text.size() || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) {
        throw bad_request("a % in the address is not followed by two hexadecimal digits");
      }
      i += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

Fields parse_query(std::string_view query) {
  std::string spaced(query);
  std::ranges::replace(spaced, '+', ' ');
  Fields fields;
  for (const std::string_view field : split(spaced, '&')) {
    if (field.empty()) continue;
    const std::string_view name = field.substr(0, field.find('='));
    fields.emplace_back(percent_decoded(name),
                        percent_decoded(field.substr(std::min(field.size(), name.size() + 1))));
  }
  return fields;
}

Response unless_cached(const Request& request, std::string_view version,
                       const std::function<Response()>& make) {
  const std::string tag = fmt::format("\"{}\"", version);
  const bool is_cached = request.header("if-none-match").find(tag) != std::string_view::npos;
  Response response = is_cached ? Response{304} : make();
  response.headers.emplace_back("ETag", tag);
  response.headers.emplace_back("Cache-Control", "private, no-cache");
  return response;
}

}  // namespace motifind::server
