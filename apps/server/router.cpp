#include "server/router.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "base/hash.h"
#include "common/parsing.h"
#include "server/assets.h"
#include "server/service.h"

namespace motifind::server {
namespace {

constexpr std::string_view kApi = "/api/v1/";

struct Route {
  std::string_view method;
  std::string_view path;  ///< Below kApi. A * stands for one segment.
  Response (*answer)(Call&);
};

constexpr Route kRoutes[] = {
    {"GET", "search", search},
    {"POST", "search", search},
    {"GET", "search/pages/*", get_search_page},
    {"GET", "pictures", get_pictures},
    {"GET", "pictures/*", get_picture},
    {"GET", "pictures/*/thumbnail", get_thumbnail},
    {"GET", "pictures/*/patterns", get_patterns},
    {"GET", "folders", get_folders},
    {"POST", "uploads", post_upload},
    {"GET", "ids/*", get_id},
    {"PUT", "ids/*", put_id},
    {"DELETE", "ids/*", delete_id},
    {"GET", "duplicates", get_duplicates},
    {"GET", "duplicates.csv", get_duplicates_csv},
    {"PUT", "not-copies/*/*", mark_not_copies},
    {"DELETE", "not-copies/*/*", mark_not_copies},
    {"GET", "status", get_status},
    {"POST", "refresh", post_refresh},
    {"GET", "health", get_health},
};

Refusal no_such_address() {
  return {404, "not_found", "nothing is at this address; /openapi.yaml describes the API"};
}

Response wrong_method(const std::string& allowed) {
  Response response =
      Refusal(405, "method_not_allowed", "this address takes " + allowed).response();
  response.headers.emplace_back("Allow", allowed);
  return response;
}

Refusal refusal_of(const Error& error) {
  const auto as = [&](int status, std::string_view code) {
    return Refusal(status, code, error.what());
  };
  switch (error.code()) {
    case ErrorCode::invalid_argument:
      return as(400, "invalid_argument");
    case ErrorCode::not_found:
      return as(404, "not_found");
    case ErrorCode::not_a_picture:
      return as(415, "not_a_picture");
    case ErrorCode::bad_input:
      return as(422, "bad_input");
    case ErrorCode::too_large:
      return as(413, "too_large");
    case ErrorCode::busy:
      return as(503, "busy");
    case ErrorCode::bad_index:
      return as(409, "bad_index");
    case ErrorCode::cancelled:
      return as(503, "cancelled");
    case ErrorCode::io:
      break;
  }
  return as(500, "io");
}

std::string type_of(std::string_view name) {
  return name.ends_with(".html")  ? "text/html; charset=utf-8"
         : name.ends_with(".css") ? "text/css; charset=utf-8"
         : name.ends_with(".js")  ? "text/javascript; charset=utf-8"
         : name.ends_with(".svg") ? "image/svg+xml"
                                  : "application/yaml";
}

/// What is the same for everybody, and so needs no token.
Response public_response(const Request& request, std::string_view method) {
  if (method != "GET") throw no_such_address();
  if (request.path == "/health") return json_response({{"status", "ok"}});
  const auto all = assets();
  const auto asset = std::ranges::find_if(all, [&](const Asset& candidate) {
    return request.path ==
           (candidate.name == "index.html" ? "/" : fmt::format("/{}", candidate.name));
  });
  if (asset == all.end()) throw no_such_address();
  return unless_cached(request, fmt::format("{:x}", hash64(asset->text)), [&] {
    return Response{200, type_of(asset->name), std::string(asset->text)};
  });
}

std::optional<std::vector<std::string>> captures_of(const Route& route,
                                                    const std::vector<std::string_view>& given) {
  const auto wanted = split(route.path, '/');
  if (wanted.size() != given.size()) return std::nullopt;
  std::vector<std::string> captures;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i] == "*") {
      captures.push_back(percent_decoded(given[i]));
    } else if (wanted[i] != given[i]) {
      return std::nullopt;
    }
  }
  return captures;
}

Response routed(Service& service, const Access& access, const Request& request) {
  access.check_host(request);
  const std::string_view method =
      request.method == "HEAD" ? "GET" : std::string_view(request.method);
  const std::string_view secret = secret_prefix(request.path);
  const std::string_view path = std::string_view(request.path).substr(secret.size());
  if (secret.empty() && !path.starts_with(kApi)) return public_response(request, method);

  access.check_caller(request);
  if (path == "/session" && method == "POST") {
    return {.status = 204, .headers = {{"Set-Cookie", access.cookie(secret)}}};
  }
  if (!path.starts_with(kApi)) throw no_such_address();
  const auto segments = split(path.substr(kApi.size()), '/');
  std::string allowed;
  for (const Route& route : kRoutes) {
    auto captures = captures_of(route, segments);
    if (!captures) continue;
    if (route.method == method) {
      Call call{service, request, std::move(*captures)};
      return route.answer(call);
    }
    allowed.append(allowed.empty() ? "" : ", ").append(route.method);
  }
  if (allowed.empty()) throw no_such_address();
  return wrong_method(allowed);
}

}  // namespace

Response respond(Service& service, const Access& access, const Request& request) {
  try {
    return routed(service, access, request);
  } catch (const Refusal& refusal) {
    return refusal.response();
  } catch (const Error& error) {
    return refusal_of(error).response();
  } catch (const std::bad_alloc&) {
    return overloaded("the server is out of memory").response();
  } catch (const std::exception& fault) {
    return unexpected(fault).response();
  }
}

}  // namespace motifind::server
