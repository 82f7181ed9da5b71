// Copies. People delete files on this advice, so no answer is cached: each looks at the files anew.
#include "common/csv.h"
#include "server/service.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace motifind::server {
namespace {

Duplicates find_duplicates(Call& call) {
  call.parameters.refuse_the_rest();
  Service& service = call.service;
  const Gate::Pass pass(service.comparing);
  Duplicates found = service.collection.duplicates(
      {.threads = service.index_options.threads, .progress = [&](const Progress&) {
         return !service.stopping && call.request.is_awaited();
       }});
#ifdef __GLIBC__
  ::malloc_trim(0);  // Or the server would keep the memory of all the pictures that it compared.
#endif
  return found;
}

}  // namespace

Response get_duplicates(Call& call) {
  const Duplicates found = find_duplicates(call);
  Json groups = Json::array();
  for (const DuplicateGroup& group : found.groups) {
    Json& files = groups.emplace_back(group_json(group))["files"];
    for (std::size_t i = 0; i < files.size(); ++i) {
      files[i] = keyed(group.files[i].entry, std::move(files[i]));
    }
  }
  return json_response({{"pictures", found.pictures},
                        {"unchecked", failures_json(found.unchecked)},
                        {"groups", std::move(groups)}});
}

Response get_duplicates_csv(Call& call) {
  return {200, "text/csv; charset=utf-8", duplicates_csv(find_duplicates(call))};
}

Response mark_not_copies(Call& call) {
  call.parameters.refuse_the_rest();
  Service& service = call.service;
  service.collection.mark_not_copies(service.entry(call.captures[0]).key,
                                     service.entry(call.captures[1]).key,
                                     call.request.method == "PUT");
  return {204};
}

}  // namespace motifind::server
