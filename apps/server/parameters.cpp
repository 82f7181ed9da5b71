#include "server/parameters.h"

#include <fmt/core.h>

#include "base/numbers.h"
#include "base/text.h"
#include "common/parsing.h"
#include "server/quotas.h"

namespace motifind::server {

bool has_json_body(const Request& request) {
  return lower_case(request.header("content-type")).starts_with("application/json");
}

std::int64_t whole_number(const Json& value, std::string_view name, std::int64_t least,
                          std::int64_t most) {
  const std::string digits = value.is_string()   ? value.get<std::string>()
                             : value.is_number() ? value.dump()
                                                 : "";
  if (const auto number = parse_whole(digits, least, most)) return *number;
  throw bad_request(fmt::format("{} must be a whole number from {} to {}", name, least, most));
}

std::string text(const Json& value, std::string_view name) {
  if (!value.is_string()) throw bad_request(fmt::format("{} must be a string", name));
  return value.get<std::string>();
}

Parameters::Parameters(const Request& request) {
  for (auto& [name, value] : parse_query(request.query)) values_.emplace(name, std::move(value));
}

void Parameters::add_body(const Request& request) {
  // Adding a member or an object takes time in proportion to those before it.
  constexpr int kMostMembers = 1'000;
  int members = 0;
  const auto check_shape = [&](int depth, Json::parse_event_t event, const Json&) {
    members += event == Json::parse_event_t::key || event == Json::parse_event_t::object_start;
    if (depth <= kMaxJsonDepth && members <= kMostMembers) return true;
    throw bad_request(
        fmt::format("the JSON has more than {} levels or {} members", kMaxJsonDepth, kMostMembers));
  };
  const std::string_view bytes = request.read_body(kMaxJsonBytes);
  Json body = Json::parse(bytes, check_shape, false);
  if (!body.is_object()) throw bad_request("the body must be a valid JSON object");
  for (auto& [name, value] : body.get_ref<Json::object_t&>()) {
    if (!value.is_null()) values_.emplace(name, std::move(value));
  }
}

std::optional<Json> Parameters::take(std::string_view name) {
  if (values_.count(name) > 1) throw bad_request(fmt::format("{} is given twice", name));
  const auto found = values_.find(name);
  if (found == values_.end()) return std::nullopt;
  return std::optional<Json>(std::in_place, std::move(values_.extract(found).mapped()));
}

std::vector<Json> Parameters::take_all(std::string_view name) {
  std::vector<Json> all;
  for (auto [at, end] = values_.equal_range(name); at != end; at = values_.erase(at)) {
    if (at->second.is_array()) {
      all.insert(all.end(), at->second.begin(), at->second.end());
    } else {
      all.push_back(at->second);
    }
  }
  return all;
}

std::optional<std::string> Parameters::take_text(std::string_view name) {
  const auto value = take(name);
  return value ? std::optional(text(*value, name)) : std::nullopt;
}

std::int64_t Parameters::take_number(std::string_view name, std::int64_t least, std::int64_t most,
                                     std::int64_t otherwise) {
  const auto value = take(name);
  return value ? whole_number(*value, name, least, most) : otherwise;
}

bool Parameters::take_flag(std::string_view name, bool otherwise) {
  const auto value = take(name);
  if (!value) return otherwise;
  if (value->is_boolean()) return value->get<bool>();
  const std::string word = value->is_string() ? lower_case(value->get<std::string>()) : "?";
  if (word == "true" || word == "1" || word.empty()) return true;
  if (word == "false" || word == "0") return false;
  throw bad_request(fmt::format("{} must be true or false", name));
}

std::optional<std::string> Parameters::take_folder(std::string_view name) {
  auto folder = take_text(name);
  if (folder && (!folder->starts_with('/') || folder->find('\0') != std::string::npos)) {
    throw bad_request(fmt::format("{} must be an absolute path", name));
  }
  return folder;
}

void Parameters::refuse_the_rest() const {
  if (values_.empty()) return;
  throw bad_request(fmt::format("unknown parameter '{}'", printable(values_.begin()->first)));
}

}  // namespace motifind::server
