// The two ends of a search over shards. motifind.dask carries the bytes between them.
#include "motifind/shards.h"

#include "results.h"

namespace motifind::python {
namespace {

void prepare(ShardSearch* self, const Descriptor& descriptor, const nb::list& queries,
             const nb::dict& given) {
  Loans loans;
  const auto asked = vector_of(queries, [&](nb::handle query) { return loans.query(query); });
  const SearchOptions options = search_options(given, loans);
  without_gil([&] { new (self) ShardSearch(descriptor, asked, options); });
}

/// For each query, its matches or an exception. `folders` are those of the shortlists' shards.
nb::list combine(const ShardSearch& self, const nb::list& shortlists, const nb::list& folders) {
  const auto views =
      vector_of(shortlists, [](nb::handle one) { return view_of(nb::cast<nb::bytes>(one)); });
  return outcomes_list(without_gil([&] { return self.combine(views); }),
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
  nb::class_<ShardSearch>(module, "ShardSearch")
      .def("__init__", prepare)
      .def("request", [](const ShardSearch& self) { return to_bytes(self.request()); })
      .def("combine", combine);
  module.def("shortlist", shortlist);
}

}  // namespace motifind::python
