// Requests and responses, free of the library that moves them.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace motifind::server {

using Fields = std::vector<std::pair<std::string, std::string>>;

struct Request {
  std::string method;
  std::string path;   ///< Still percent-encoded.
  std::string query;  ///< Likewise.
  /// By their names in lower case. Repeated headers are joined with commas.
  std::map<std::string, std::string, std::less<>> headers;
  /// No byte of the body is read before this call. The view lasts as long as the request.
  std::function<std::string_view(std::size_t limit)> read_body;
  /// False once the client has hung up, so that long work can stop.
  std::function<bool()> is_awaited;

  /// Empty if absent.
  std::string_view header(std::string_view name) const;
};

struct Response {
  int status = 200;
  std::string type;
  std::string body;
  Fields headers;
};

/// An error that the client is told of: an HTTP status, a name for programs and a sentence.
class Refusal : public std::runtime_error {
 public:
  Refusal(int http_status, std::string_view name, const std::string& message)
      : std::runtime_error(message), status(http_status), code(name) {}

  Response response() const;

  int status;
  std::string_view code;
};

Refusal bad_request(const std::string& message);
Refusal overloaded(const std::string& message);
/// Logs a fault whose text was not written for users, and gives what to tell the client instead.
Refusal unexpected(const std::exception& fault);

std::string lower_case(std::string_view text);
std::string hex(std::string_view bytes);

std::string percent_encoded(std::string_view bytes);
/// Refuses a % that two hexadecimal digits do not follow.
std::string percent_decoded(std::string_view text);
Fields parse_query(std::string_view query);

/// Tags `make()`, or answers 304 without calling it if the client has that version.
Response unless_cached(const Request& request, std::string_view version,
                       const std::function<Response()>& make);

}  // namespace motifind::server
