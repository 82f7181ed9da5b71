// A collection's options from dictionaries, and its results as dataclasses or their fields.
#pragma once

#include "convert.h"

namespace motifind::python {

SearchOptions search_options(const nb::dict& given, Loans& loans);

// `index` is the folder of the index that holds the entry.
nb::object entry_object(const Entry& entry, nb::handle index);
nb::object match_object(const Match& match, nb::handle index);
nb::dict duplicates_dict(const Duplicates& duplicates, nb::handle index);

nb::dict summary_dict(const IndexSummary& summary);
nb::dict info_dict(const CollectionInfo& info);
nb::dict intake_dict(const Intake& intake);

/// For each outcome, a list of what `convert` makes of its items, or an exception.
template <class Item, class Convert>
nb::list outcomes_list(const std::vector<Outcome<std::vector<Item>>>& outcomes, Convert convert) {
  return list_of(outcomes, [&](const auto& outcome) -> nb::object {
    if (const auto* error = std::get_if<Error>(&outcome)) return exception_of(*error);
    return list_of(std::get<0>(outcome), convert);
  });
}

}  // namespace motifind::python
