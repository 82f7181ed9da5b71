// One byte for each of a row's first counts, which bounds the distances d1sq, d1 and canberra.
//
// With u = ln(a + 1/2) and v = ln(b + 1/2),  (a - b) / (1 + a + b) = tanh((u - v) / 2). The byte
// is 32 u, rounded, modulo 256. Two bytes are never further apart, the short way round, than the
// numbers that they stand for, so steps this fine serve counts of any size.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "search/screen.h"

namespace motifind {

/// Two thirds of the counts, in whole cache lines. Those rule out 99% of rows, so reading the rest
/// of each sketch would cost more than it saves.
std::size_t log_sketch_bytes(std::size_t length);

/// `row` holds floats from 0 up.
std::string log_sketch(std::string_view row);

/// Empty unless the table has sketches, and the distance is one of those three.
Screen log_screen(const VectorTable& table, Distance distance,
                  std::span<const std::string_view> vectors);

}  // namespace motifind
