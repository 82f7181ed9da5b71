// A sketch is a short form of a row, from which a distance to it can be bounded from below. A scan
// reads the sketches, and only those rows that their bounds do not rule out.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "motifind/descriptor.h"

namespace motifind {

/// 0 where rows of this kind and length have no sketch.
std::size_t sketch_bytes(ValueKind kind, std::size_t length);

/// `row` is encoded, and of a kind and length that have a sketch.
std::string sketch_of(std::string_view row, ValueKind kind);

}  // namespace motifind
