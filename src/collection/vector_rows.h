// What moving vectors through files and through memory have in common.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "motifind/collection.h"
#include "store/writer.h"

namespace motifind {

/// Each picture's name and row, in natural name order.
std::vector<std::pair<std::string, RowId>> rows_by_name(Catalogue& catalogue);

/// The cells of `checked_vector(values_of(row))` for each row from `begin` up to `end`, made on all
/// threads. An error names the first row that has one.
std::vector<Cells> checked_rows(const Descriptor& descriptor, std::size_t begin, std::size_t end,
                                const std::function<Values(std::size_t)>& values_of);

/// Returns false, having changed nothing, if the id has another vector and `may_replace` is false.
bool put_vector(Writer& writer, const std::string& id, const Cells& cells, bool may_replace,
                Intake& intake);

}  // namespace motifind
