// The two ends of a search over shards. motifind.dask carries the bytes between them.
#include "motifind/shards.h"

#include "results.h"

namespace motifind::python {
namespace {

/// For each query, its matches or an exception. `ask` takes a request and gives a shortlist for
/// each of the `folders`.
nb::list search(const Descriptor& descriptor, const nb::list& folders, const nb::callable& ask,
                const nb::list& queries, const nb::dict& given) {
  Loans loans;
  const auto asked = vector_of(queries, [&](nb::handle query) { return loans.query(query); });
  const SearchOptions options = search_options(given, loans);
  const auto shortlists = [&](std::string_view request) {
    const nb::gil_scoped_acquire held;
    return vector_of(nb::cast<nb::list>(ask(to_bytes(request))),
                     [](nb::handle one) { return std::string(view_of(nb::cast<nb::bytes>(one))); });
  };
  const Shards shards{descriptor, folders.size(), shortlists};
  return outcomes_list(without_gil([&] { return search_shards(shards, asked, options); }),
                       [&](const ShardMatch& one) {
                         return match_object(one.match, nb::object(folders[one.shard]));
                       });
}

nb::bytes shortlist(const Collection& shard, const nb::bytes& request, unsigned threads) {
  const std::string_view bytes = view_of(request);
  return to_bytes(without_gil([&] { return shard.shortlist(bytes, threads); }));
}

}  // namespace

void bind_shards(nb::module_& module) {
  module.def("search_shards", search);
  module.def("shortlist", shortlist);
}

}  // namespace motifind::python
