#include "search/log_sketch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <vector>

#ifndef MOTIFIND_LOG_QUERY
#define MOTIFIND_LOG_QUERY
namespace motifind {
namespace {

constexpr float kStepsPerUnit = 32;
/// A term's root is bounded in units of 1 / kFull. At a little over 2 x kStepsPerUnit, a small gap
/// less 1 is itself such a bound.
constexpr double kFull = 66;

/// For a gap of g steps, g - excess[g / 8] is at most kFull x the root of the term.
using Excess = std::array<std::uint8_t, 16>;

Excess excess_table() {
  constexpr double kRounding = 1.001;  // Of both bytes together, with that of the logarithms.
  Excess excess{};
  for (int gap = 1; gap < 128; ++gap) {
    const double least = kFull * std::tanh(std::max(0.0, gap - kRounding) / (2 * kStepsPerUnit));
    excess[gap / 8] = std::max<int>(excess[gap / 8], gap - static_cast<int>(least));
  }
  return excess;
}

struct alignas(64) Line {
  std::array<char, 64> bytes;
};

struct LogQueries {
  std::vector<std::vector<Line>> sketches;
  std::size_t compared;
  std::size_t stride;
  bool squares;
  alignas(16) Excess excess = excess_table();
};

}  // namespace
}  // namespace motifind
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/log_sketch.cpp"
#include <hwy/foreach_target.h>

#include "search/byte_dots-inl.h"

HWY_BEFORE_NAMESPACE();
namespace motifind::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR

template <bool kSquares>
HWY_INLINE void floors_for(const char* rows, const char* query, const LogQueries& queries,
                           float* floors) {
  const ByteTag bytes;
  const UnsignedByteTag positive;
  const hn::RepartitionToWide<UnsignedByteTag> d16;
  const std::size_t stride = queries.stride;
  const std::size_t last = (queries.compared - 1) / kByteLanes * kByteLanes;
  const Bytes is_compared = VecFromMask(bytes, FirstN(bytes, queries.compared - last));
  const auto excess = LoadDup128(positive, queries.excess.data());
  const auto add_terms = [&](Sums sums, Bytes difference) HWY_ATTR {
    const auto gap = Min(BitCast(positive, Abs(difference)), Set(positive, 127));
    const auto eighth = And(BitCast(positive, ShiftRight<3>(BitCast(d16, gap))), Set(positive, 15));
    const Bytes root = BitCast(bytes, SaturatedSub(gap, TableLookupBytes(excess, eighth)));
    return add_positive_dots(sums, root, kSquares ? root : Set(bytes, 1));
  };
  const auto sums_of = [&](std::size_t row) HWY_ATTR {
    read_ahead(rows + row * stride, queries.compared);
    const auto difference = [&, values = rows + row * stride](std::size_t at) HWY_ATTR {
      return Sub(load_bytes(values + at), load_bytes(query + at));
    };
    Sums sums = Zero(SumTag());
    for (std::size_t at = 0; at < last; at += kByteLanes) sums = add_terms(sums, difference(at));
    return add_terms(sums, And(difference(last), is_compared));
  };
  // A distance is a sum of floats, which may fall a little short.
  constexpr auto kScale = static_cast<float>(0.999 / (kSquares ? kFull * kFull : kFull));
  const RealTag real;
  for (std::size_t i = 0; i < kBlockRows; i += kSumLanes) {
    StoreU(Mul(ConvertTo(real, total_each(i, sums_of)), Set(real, kScale)), real, floors + i);
  }
}

#endif

void log_floors([[maybe_unused]] const char* rows, const LogQueries& queries, float* floors) {
#if HWY_TARGET != HWY_SCALAR
  for (const std::vector<Line>& lines : queries.sketches) {
    const auto* query = reinterpret_cast<const char*>(lines.data());
    queries.squares ? floors_for<true>(rows, query, queries, floors)
                    : floors_for<false>(rows, query, queries, floors);
    floors += kBlockRows;
  }
#else
  std::fill_n(floors, queries.sketches.size() * kBlockRows, 0.0F);
#endif
}

}  // namespace motifind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motifind {

HWY_EXPORT(log_floors);

std::size_t log_sketch_bytes(std::size_t length) {
  return std::min(length, hwy::RoundUpTo(length - length / 3, sizeof(Line)));
}

std::string log_sketch(std::string_view row) {
  std::string sketch(log_sketch_bytes(row.size() / sizeof(float)), '\0');
  for (std::size_t i = 0; i < sketch.size(); ++i) {
    float count = 0;
    std::memcpy(&count, &row[i * sizeof count], sizeof count);
    sketch[i] = static_cast<char>(std::lrint(kStepsPerUnit * std::log(count + 0.5F)));
  }
  return sketch;
}

Screen log_screen(const VectorTable& table, Distance distance,
                  std::span<const std::string_view> vectors) {
  // A term of canberra is at least that of d1.
  const bool is_bounded =
      distance == Distance::d1sq || distance == Distance::d1 || distance == Distance::canberra;
  // Beyond this, a sum of squares could overflow, and the distance's own rounding could show.
  constexpr std::size_t kLongest = 1 << 16;
  if (table.sketches == nullptr || !is_bounded || table.compared > kLongest) return {};
  const std::size_t stride = log_sketch_bytes(table.length);
  LogQueries queries{.compared = std::min(table.compared, stride),
                     .stride = stride,
                     .squares = distance == Distance::d1sq};
  for (const std::string_view vector : vectors) {
    auto& lines = queries.sketches.emplace_back(stride / sizeof(Line) + 1);
    std::memcpy(lines.data(), log_sketch(vector).data(), stride);
  }
  return [rows = table.sketches, queries = std::move(queries)](std::size_t first, float* floors) {
    HWY_DYNAMIC_DISPATCH(log_floors)(rows + first * queries.stride, queries, floors);
  };
}

}  // namespace motifind
#endif
