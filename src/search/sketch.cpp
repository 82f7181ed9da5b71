#include "search/sketch.h"

#include "search/direction_sketch.h"
#include "search/log_sketch.h"

namespace motifind {

std::size_t sketch_bytes(ValueKind kind, std::size_t length) {
  if (kind == ValueKind::bytes && length == DirectionSketch::kLength)
    return sizeof(DirectionSketch);
  return kind == ValueKind::counts ? log_sketch_bytes(length) : 0;
}

std::string sketch_of(std::string_view row, ValueKind kind) {
  return kind == ValueKind::bytes ? direction_sketch(row) : log_sketch(row);
}

}  // namespace motifind
