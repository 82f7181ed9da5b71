#include "server/access.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "common/parsing.h"

namespace motifind::server {
namespace {

constexpr std::string_view kCookie = "motifind=";

bool is_in_digits(const std::string& host) {
  in6_addr address{};
  return ::inet_pton(AF_INET, host.c_str(), &address) == 1 ||
         ::inet_pton(AF_INET6, host.c_str(), &address) == 1;
}

/// "[::1]:80" gives "::1". The port says nothing: a tunnel or a container changes it.
std::string name_in(std::string_view host) {
  return lower_case(host.starts_with('[') ? host.substr(1, host.find(']') - 1)
                                          : host.substr(0, host.rfind(':')));
}

std::string_view after_spaces(std::string_view text) {
  return text.substr(std::min(text.size(), text.find_first_not_of(' ')));
}

}  // namespace

std::string random_name() {
  std::array<char, 16> bytes{};
  if (::getentropy(bytes.data(), bytes.size()) != 0) throw system_error("cannot make", "a token");
  return hex(bytes_of(bytes));
}

bool is_loopback(const std::string& address) {
  return address == "::1" || (address.starts_with("127.") && is_in_digits(address));
}

Access::Access(std::string token, std::vector<std::string> hosts, bool is_local)
    : token_(std::move(token)), hosts_(std::move(hosts)), is_local_(is_local) {
  for (std::string& host : hosts_) host = name_in(host);
  hosts_.emplace_back("localhost");
}

void Access::check_host(const Request& request) const {
  const std::string name = name_in(request.header("host"));
  if (is_local_ ? is_loopback(name) : is_in_digits(name)) return;
  if (!name.empty() && std::ranges::count(hosts_, name) != 0) return;
  throw Refusal(403, "forbidden",
                fmt::format("this server does not answer to the name '{}'; `motifind serve "
                            "--allow-host NAME` adds one",
                            printable(name)));
}

void Access::check_caller(const Request& request) const {
  const std::string origin = lower_case(request.header("origin"));
  const std::string host = lower_case(request.header("host"));
  const std::string_view site = request.header("sec-fetch-site");
  if ((!origin.empty() && origin != "http://" + host && origin != "https://" + host) ||
      site == "cross-site" || site == "same-site") {
    throw Refusal(403, "forbidden", "the pages of other sites may not use this server");
  }
  constexpr std::string_view kBearer = "bearer ";
  if (const std::string_view given = request.header("authorization");
      lower_case(given).starts_with(kBearer)) {
    if (is_token(after_spaces(given.substr(kBearer.size())))) return;
  } else {
    for (std::string_view cookie : split(request.header("cookie"), ';')) {
      cookie = after_spaces(cookie);
      if (cookie.starts_with(kCookie) && is_token(cookie.substr(kCookie.size()))) return;
    }
  }
  throw Refusal(401, "unauthorized",
                "send the token that `motifind serve` printed, as 'Authorization: Bearer TOKEN'");
}

/// In a time that does not depend on how much of the token was right.
bool Access::is_token(std::string_view text) const {
  const auto equals = [&](const std::string& token) {
    std::size_t difference = text.size() ^ token.size();
    for (std::size_t i = 0; i < text.size(); ++i) {
      difference |= static_cast<unsigned char>(text[i] ^ token[i % token.size()]);
    }
    return difference == 0;
  };
  return equals(token_) || equals(percent_encoded(token_));
}

std::string Access::cookie(std::string_view secret_path) const {
  constexpr int kThirtyDays = 30 * 24 * 60 * 60;
  return fmt::format("{}{}; Path={}/; Max-Age={}; HttpOnly; SameSite=Strict", kCookie,
                     percent_encoded(token_), secret_path, kThirtyDays);
}

std::string_view secret_prefix(std::string_view path) {
  constexpr std::string_view kStart = "/s/";
  constexpr std::size_t kLength = kStart.size() + 32;
  const bool has_one = path.starts_with(kStart) &&
                       path.find_first_not_of("0123456789abcdef", kStart.size()) == kLength;
  return path.substr(0, has_one ? kLength : 0);
}

}  // namespace motifind::server
