// What the routes share, and the routes themselves.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/cache.h"
#include "common/json.h"
#include "motifind/collection.h"
#include "server/gate.h"
#include "server/http.h"
#include "server/indexer.h"
#include "server/parameters.h"
#include "server/quotas.h"

namespace motifind::server {

/// A picture that is held for a while, to be searched with, and is not in the index.
struct Upload {
  std::string bytes;
  int width = 0;
  int height = 0;
};

/// The names of uploads start with this, and so are never taken for keys.
inline constexpr char kUploadMark = 'u';

struct Service {
  Service(Collection served, IndexOptions options);

  /// Throws a 410 if it is no longer held.
  std::shared_ptr<const Upload> upload(const std::string& name);
  /// These throw a 404.
  Entry entry(const Json& key) const;
  Entry entry_with_id(const std::string& id) const;
  /// False until the first pictures are added.
  bool has_index() const;

  Collection collection;
  const IndexOptions index_options;
  /// Whether commands find this index without --db.
  const bool has_default_folder;
  std::atomic<bool> stopping = false;
  Gate decoding;
  Gate comparing{1};  ///< A search for duplicates uses every CPU by itself.
  Cache<std::string> thumbnails{kThumbnailCacheBytes};
  Cache<Upload> uploads{kUploadCacheBytes};
  Cache<std::vector<Match>> rankings{kRankingCacheBytes};
  Indexer indexer{collection, stopping};
};

/// One request to the API, from a caller who may make it.
struct Call {
  Service& service;
  const Request& request;
  std::vector<std::string> captures;  ///< What stands for each * of the route, decoded.
  Parameters parameters{request};

  /// The body, which should be a picture file.
  std::string_view picture_body() const;
};

Response json_response(const Json& value, int status = 200);
/// `rest`, with the entry's `key` added.
Json keyed(const Entry& entry, Json rest);

// index_routes.cpp
Response get_health(Call& call);
Response get_status(Call& call);
Response post_refresh(Call& call);
Response get_pictures(Call& call);
Response get_folders(Call& call);
Response get_id(Call& call);
Response put_id(Call& call);
Response delete_id(Call& call);

// picture_routes.cpp
Response post_upload(Call& call);
Response get_picture(Call& call);
Response get_thumbnail(Call& call);
Response get_patterns(Call& call);

// duplicate_routes.cpp
Response get_duplicates(Call& call);
Response get_duplicates_csv(Call& call);
Response mark_not_copies(Call& call);

// search_routes.cpp
Response search(Call& call);
Response get_search_page(Call& call);

}  // namespace motifind::server
