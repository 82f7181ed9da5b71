#include "search/direction_sketch.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/hash.h"

#ifndef MOTIFIND_DIRECTION_QUERY
#define MOTIFIND_DIRECTION_QUERY
namespace motifind {
namespace {

constexpr std::size_t kLength = DirectionSketch::kLength;

/// A turned query of length 1. Its product with a row of length 1 is at most
///   per_level x (values . levels) + per_error x error + constant.
struct DirectionQuery {
  std::array<std::int8_t, kLength> values;
  float per_level;
  float per_error;
  float constant;
};

}  // namespace
}  // namespace motifind
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/direction_sketch.cpp"
#include <hwy/foreach_target.h>

#include "search/byte_dots-inl.h"

HWY_BEFORE_NAMESPACE();
namespace motifind::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR

HWY_INLINE Sums level_dots(const DirectionSketch& row, const DirectionQuery& query) {
  const hn::RepartitionToWide<UnsignedByteTag> d16;
  const Bytes low_four = Set(ByteTag(), 0x0F);
  Sums sums = Zero(SumTag());
  for (std::size_t i = 0; i < kLength / 2; i += kByteLanes) {
    const Bytes both = load_bytes(&row.levels[i]);
    const Bytes high = BitCast(ByteTag(), ShiftRight<4>(BitCast(d16, both)));
    sums = add_positive_dots(sums, And(both, low_four), load_bytes(&query.values[i]));
    sums = add_positive_dots(sums, And(high, low_four), load_bytes(&query.values[kLength / 2 + i]));
  }
  return sums;
}

HWY_INLINE void floors_for(const DirectionSketch* rows, const DirectionQuery& query, bool is_half,
                           float* floors) {
  const SumTag d;
  const RealTag real;
  alignas(64) std::int32_t measures[kBlockRows];
  const auto sums_of = [&](std::size_t row) HWY_ATTR {
    measures[row] = rows[row].error | rows[row].share << 8;
    read_ahead(&rows[row], sizeof *rows);
    return level_dots(rows[row], query);
  };
  for (std::size_t i = 0; i < kBlockRows; i += kSumLanes) {
    StoreU(ConvertTo(real, total_each(i, sums_of)), real, floors + i);
  }
  for (std::size_t i = 0; i < kBlockRows; i += kSumLanes) {
    const auto error = ConvertTo(real, And(Load(d, measures + i), Set(d, 255)));
    auto most = MulAdd(LoadU(real, floors + i), Set(real, query.per_level),
                       MulAdd(error, Set(real, query.per_error), Set(real, query.constant)));
    if (is_half) {
      const auto share = ConvertTo(real, ShiftRight<8>(Load(d, measures + i)));
      most = Div(Mul(Max(most, Set(real, 1e-6F)), Set(real, 255)), share);
    }
    StoreU(Sub(Set(real, 1), most), real, floors + i);
  }
}

#endif

void direction_floors([[maybe_unused]] const DirectionSketch* rows,
                      std::span<const DirectionQuery> queries, [[maybe_unused]] bool is_half,
                      float* floors) {
#if HWY_TARGET != HWY_SCALAR
  for (const DirectionQuery& query : queries) {
    floors_for(rows, query, is_half, floors);
    floors += kBlockRows;
  }
#else
  std::fill_n(floors, queries.size() * kBlockRows, 0.0F);
#endif
}

}  // namespace motifind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motifind {

HWY_EXPORT(direction_floors);

namespace {

/// The best even spacing of 16 levels for a Gaussian is 0.335 of its deviation, here 1 / 16.
constexpr float kLevelStep = 0.335F / 16;
constexpr float kMiddleLevel = 7.5F;
/// More than all rounding of floats.
constexpr float kSlack = 1e-4F;

using Reals = std::array<float, kLength>;

/// The first `count` values of the row, and then zeros.
Reals reals_of(std::string_view row, std::size_t count) {
  Reals values{};
  std::copy_n(reinterpret_cast<const std::int8_t*>(row.data()), count, values.begin());
  return values;
}

/// Sums in a fixed order that compilers can turn into vector instructions.
float norm_of(std::span<const float> values) {
  std::array<float, 16> sums{};
  for (std::size_t i = 0; i < values.size(); i += sums.size()) {
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += values[i + k] * values[i + k];
  }
  return std::sqrt(std::accumulate(sums.begin(), sums.end(), 0.0F));
}

float inverse_or_zero(float value) { return value == 0 ? 0 : 1 / value; }

void add_and_subtract_halves(const Reals& from, Reals& to) {
  for (std::size_t i = 0; i < kLength / 2; ++i) {
    to[2 * i] = from[i] + from[kLength / 2 + i];
    to[2 * i + 1] = from[i] - from[kLength / 2 + i];
  }
}

/// Eight rounds make the Hadamard matrix, times 16. The result has length 1, or is zeros.
Reals turned(Reals values) {
  const float to_unit = inverse_or_zero(16 * norm_of(values));
  Reals between;
  for (int round = 0; round < 8; round += 2) {
    add_and_subtract_halves(values, between);
    add_and_subtract_halves(between, values);
  }
  for (float& value : values) value *= to_unit;
  return values;
}

/// With q rounded to r:  q.u = r.g + r.(u - g) + (q - r).u <= r.g + |r| |u - g| + |q - r|.
DirectionQuery rounded_query(const Reals& values) {
  const auto magnitude = [](float value) { return std::abs(value); };
  const float step = magnitude(std::ranges::max(values, {}, magnitude)) / 127;
  DirectionQuery query{};
  Reals kept, lost;
  for (std::size_t i = 0; i < kLength; ++i) {
    query.values[i] = static_cast<std::int8_t>(std::lround(values[i] * inverse_or_zero(step)));
    kept[i] = step * static_cast<float>(query.values[i]);
    lost[i] = values[i] - kept[i];
  }
  const auto sum = static_cast<float>(std::accumulate(query.values.begin(), query.values.end(), 0));
  query.per_level = step * kLevelStep;
  query.per_error = norm_of(kept) / 255;
  query.constant = norm_of(lost) + kSlack - kMiddleLevel * sum * query.per_level;
  return query;
}

}  // namespace

std::string direction_sketch(std::string_view row) {
  const Reals values = reals_of(row, kLength);
  Reals lost = turned(values);
  std::array<std::uint8_t, kLength> levels;
  for (std::size_t i = 0; i < kLength; ++i) {
    const float exact = lost[i] * (1 / kLevelStep) + kMiddleLevel;
    const int level = std::clamp(static_cast<int>(exact + 0.5F), 0, 15);
    levels[i] = level;
    lost[i] = exact - static_cast<float>(level);
  }
  DirectionSketch sketch{};
  for (std::size_t i = 0; i < kLength / 2; ++i) {
    sketch.levels[i] = levels[i] | levels[kLength / 2 + i] << 4;
  }
  // The error is greatest, 0.86, where one turned value has all the length.
  sketch.error = static_cast<std::uint8_t>(std::ceil(255 * kLevelStep * norm_of(lost)));
  sketch.share = static_cast<std::uint8_t>(255 * norm_of(std::span(values).first(kLength / 2)) *
                                           inverse_or_zero(norm_of(values)));
  return std::string(bytes_of(sketch));
}

Screen direction_screen(const VectorTable& table, std::span<const std::string_view> vectors) {
  const bool is_half = table.compared == kLength / 2;
  if (table.sketches == nullptr || (table.compared != kLength && !is_half)) return {};
  std::vector<DirectionQuery> queries;
  for (const std::string_view vector : vectors) {
    queries.push_back(rounded_query(turned(reals_of(vector, table.compared))));
  }
  const auto* rows = reinterpret_cast<const DirectionSketch*>(table.sketches);
  return [rows, is_half, queries = std::move(queries)](std::size_t first, float* floors) {
    HWY_DYNAMIC_DISPATCH(direction_floors)(rows + first, queries, is_half, floors);
  };
}

}  // namespace motifind
#endif
