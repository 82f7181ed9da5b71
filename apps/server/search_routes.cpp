// Searching. A ranking is made once and then handed out in pages, so no change can disturb them.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "common/parsing.h"
#include "server/access.h"
#include "server/service.h"

namespace motifind::server {
namespace {

constexpr std::array kQueryKinds{"key", "id", "upload", "vector"};

/// Turns the ways of naming a picture into queries, and keeps alive what they borrow.
class Queries {
 public:
  explicit Queries(Service& service) : service_(service) {}

  Query of_kind(std::string_view kind, const Json& value) {
    if (kind == "key") return service_.entry(value).key;
    if (kind == "id") return service_.entry_with_id(text(value, "id")).key;
    if (kind == "upload") {
      return of_bytes(uploads_.emplace_back(service_.upload(text(value, "upload")))->bytes);
    }
    if (kind != "vector") throw bad_request("an example is a key, an id, an upload or a vector");
    if (!value.is_array() || !std::ranges::all_of(value, &Json::is_number)) {
      throw bad_request("vector must be a list of numbers");
    }
    return value.get<Values>();
  }

  Query of_bytes(std::string_view bytes) {
    has_bytes_ = true;
    return PictureSource(EncodedPicture{bytes});
  }

  /// Each is a key, an upload's name, or an object such as {"id": "oak"}.
  std::vector<Query> examples(const std::vector<Json>& values) {
    if (values.size() > kMaxExamples) {
      throw bad_request(fmt::format("like and unlike each take at most {} pictures", kMaxExamples));
    }
    std::vector<Query> queries;
    for (const Json& value : values) {
      if (value.is_object() && value.size() == 1) {
        queries.push_back(of_kind(value.begin().key(), value.front()));
      } else {
        const bool is_upload = value.is_string() && text(value, "").starts_with(kUploadMark);
        queries.push_back(of_kind(is_upload ? "upload" : "key", value));
      }
    }
    return queries;
  }

  bool has_bytes() const { return has_bytes_; }

 private:
  Service& service_;
  std::vector<std::shared_ptr<const Upload>> uploads_;
  bool has_bytes_ = false;
};

Box region_of(const Json& value) {
  if (!value.is_array()) return parse_region(text(value, "region"));
  const std::string list = value.dump();
  return parse_region(list.substr(1, list.size() - 2));
}

SearchOptions options_of(Parameters& parameters, Queries& queries) {
  SearchOptions options;
  options.count = parameters.take_number("count", 1, kMaxResults, options.count);
  if (const auto name = parameters.take_text("distance")) options.distance = parse_distance(*name);
  options.rerank = parameters.take_flag("rerank", true);
  options.like = queries.examples(parameters.take_all("like"));
  options.unlike = queries.examples(parameters.take_all("unlike"));
  if (const auto region = parameters.take("region")) options.region = region_of(*region);
  options.any_orientation = parameters.take_flag("any_orientation", false);
  options.ignore_colour = parameters.take_flag("ignore_colour", false);
  options.under = parameters.take_folder("under");
  return options;
}

Query query_of(Call& call, Queries& queries) {
  std::vector<Query> named;
  for (const char* kind : kQueryKinds) {
    if (const auto value = call.parameters.take(kind))
      named.push_back(queries.of_kind(kind, *value));
  }
  call.parameters.refuse_the_rest();
  if (call.request.method == "POST" && !has_json_body(call.request) &&
      (named.empty() || !call.request.read_body(kMaxPictureBytes).empty())) {
    named.push_back(queries.of_bytes(call.picture_body()));
  }
  if (named.size() == 1) return named[0];
  throw bad_request("give one query: key, id, upload, vector, or a picture as the body");
}

Response page_of(const std::vector<Match>& matches, std::string_view ranking, std::size_t offset,
                 std::size_t size) {
  const std::size_t end = std::min(matches.size(), offset + size);
  Json results = Json::array();
  for (std::size_t i = offset; i < end; ++i) {
    results.push_back(keyed(matches[i].entry, match_json(matches[i])));
  }
  Json page = {{"total", matches.size()}, {"next", nullptr}};
  if (end < matches.size()) page["next"] = fmt::format("{}.{}.{}", ranking, end, size);
  page["results"] = std::move(results);
  return json_response(page);
}

/// A new index is empty until its first commit, which a search waits for.
std::vector<Match> search_when_ready(Service& service, const Query& query,
                                     const SearchOptions& options) {
  constexpr std::chrono::seconds kLongestWait(10);
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  while (true) {
    try {
      return service.collection.search(query, options);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::bad_index) throw;
    }
    // The run may have ended since the search began.
    if (!service.indexer.status().running) return service.collection.search(query, options);
    if (std::chrono::steady_clock::now() > deadline) {
      throw Error(ErrorCode::busy, "the first pictures are still being indexed");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

/// Keeps the ranking if it has further pages.
Response first_page(Service& service, std::vector<Match> matches, std::size_t size) {
  if (matches.size() <= size) return page_of(matches, "", 0, size);
  std::size_t bytes = 0;
  for (const Match& match : matches) bytes += sizeof match + match.entry.name.capacity();
  const std::string ranking = random_name();
  return page_of(*service.rankings.keep(ranking, std::move(matches), bytes), ranking, 0, size);
}

}  // namespace

Response search(Call& call) {
  Service& service = call.service;
  if (call.request.method == "POST" && has_json_body(call.request)) {
    call.parameters.add_body(call.request);
  }
  Queries queries(service);
  SearchOptions options = options_of(call.parameters, queries);
  options.threads = service.index_options.threads;
  const std::size_t page_size =
      call.parameters.take_number("page_size", 1, kMaxResults, kMaxResults);
  const Query query = query_of(call, queries);

  std::optional<Gate::Pass> pass;
  if (queries.has_bytes() || options.region || options.any_orientation) {
    pass.emplace(service.decoding);
  }
  const auto began = std::chrono::steady_clock::now();
  std::vector<Match> matches = search_when_ready(service, query, options);
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - began;
  pass.reset();
  Response response = first_page(service, std::move(matches), page_size);
  response.headers.emplace_back("Server-Timing", fmt::format("search;dur={:.3f}", taken.count()));
  return response;
}

Response get_search_page(Call& call) {
  call.parameters.refuse_the_rest();
  const auto parts = split(call.captures[0], '.');
  if (parts.size() != 3) throw bad_request("that is not the `next` of a search");
  const auto matches = call.service.rankings.find(std::string(parts[0]));
  if (!matches) throw Refusal(410, "gone", "the server no longer holds that ranking; search again");
  return page_of(*matches, parts[0], whole_number(parts[1], "a page's start", 0, kMaxResults),
                 whole_number(parts[2], "a page's size", 1, kMaxResults));
}

}  // namespace motifind::server
