#include "search/direction_sketch.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

#include "base/hash.h"

#ifndef MOTIFIND_DIRECTION_QUERY
#define MOTIFIND_DIRECTION_QUERY
namespace motifind {
namespace {

constexpr std::size_t kLength = DirectionSketch::kLength;

/// Max's levels for a Gaussian, in steps of kLevelStep from kMiddle. They are positive for the sake
/// of `add_positive_dots`.
alignas(16) constexpr std::array<std::int8_t, 16> kLevels = {1,  16, 26, 35, 42, 49,  55,  61,
                                                             67, 73, 79, 86, 93, 102, 112, 127};
constexpr int kMiddle = 64;
/// The values of a turned row have a deviation of 1/16.
constexpr float kLevelStep = 0.0433F / 16;
constexpr float kUnit = 1.0F / 1024;
constexpr float kLeastStretch = 0.875F;
constexpr int kUnsuited = 255;

/// A turned query of length 1, rounded. Its product with g is at most
///   stretch x step x (values . levels - offset) + slack.
struct DirectionQuery {
  std::array<std::int8_t, kLength> values;
  std::int32_t offset;
  float step;
  float slack;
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
  const Bytes levels = LoadDup128(ByteTag(), kLevels.data());
  const auto add = [&](Sums sums, Bytes codes, std::size_t at) HWY_ATTR {
    return add_positive_dots(sums, TableLookupBytes(levels, And(codes, low_four)),
                             load_bytes(&query.values[at]));
  };
  Sums sums = Zero(SumTag());
  for (std::size_t i = 0; i < kLength / 2; i += kByteLanes) {
    const Bytes both = load_bytes(&row.levels[i]);
    sums = add(sums, both, i);
    sums = add(sums, BitCast(ByteTag(), ShiftRight<4>(BitCast(d16, both))), kLength / 2 + i);
  }
  return sums;
}

HWY_INLINE void floors_for(const DirectionSketch* rows, const DirectionQuery& query, bool is_half,
                           float* floors) {
  const SumTag d;
  const RealTag real;
  // The last four bytes of each sketch: a level, the error, the stretch and the share.
  alignas(64) std::int32_t ends[kBlockRows];
  alignas(64) std::int32_t dots[kBlockRows];
  const auto sums_of = [&](std::size_t row) HWY_ATTR {
    std::memcpy(&ends[row], reinterpret_cast<const char*>(&rows[row + 1]) - 4, 4);
    read_ahead(&rows[row], sizeof *rows);
    return level_dots(rows[row], query);
  };
  for (std::size_t i = 0; i < kBlockRows; i += kSumLanes)
    Store(total_each(i, sums_of), d, dots + i);
  const auto all = [&](float value) HWY_ATTR { return Set(real, value); };
  for (std::size_t i = 0; i < kBlockRows; i += kSumLanes) {
    const auto byte = [&](int number) HWY_ATTR {
      return ConvertTo(real, And(ShiftRightSame(Load(d, ends + i), 8 * number), Set(d, 255)));
    };
    const auto error = Mul(byte(1), all(kUnit));
    const auto step = MulAdd(byte(2), all(kUnit * query.step), all(kLeastStretch * query.step));
    const auto dot = ConvertTo(real, Sub(Load(d, dots + i), Set(d, query.offset)));
    const auto product = Min(MulAdd(dot, step, all(query.slack)), all(1));
    // The greater root of  c = product + error sqrt(1 - c^2).
    const auto squared = MulAdd(error, error, all(1));
    const auto root = Sqrt(Max(NegMulAdd(product, product, squared), all(0)));
    auto most = Add(Div(MulAdd(error, root, product), squared), all(1e-5F));
    if (is_half) most = Div(Mul(Max(most, all(1e-6F)), all(255)), byte(3));
    StoreU(IfThenZeroElse(Eq(byte(1), all(kUnsuited)), Sub(all(1), most)), real, floors + i);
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

using Reals = std::array<float, kLength>;

/// The first `count` values of the row, and then zeros.
Reals reals_of(std::string_view row, std::size_t count) {
  Reals values{};
  std::copy_n(reinterpret_cast<const std::int8_t*>(row.data()), count, values.begin());
  return values;
}

/// Sums in a fixed order that compilers can turn into vector instructions.
float dot(std::span<const float> a, std::span<const float> b) {
  std::array<float, 16> sums{};
  for (std::size_t i = 0; i < a.size(); i += sums.size()) {
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += a[i + k] * b[i + k];
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0F);
}

float norm_of(std::span<const float> values) { return std::sqrt(dot(values, values)); }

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

/// The number of the level that is nearest to a value from h / 2 up to (h + 1) / 2.
constexpr std::array<std::uint8_t, 256> kNearestLevel = [] {
  std::array<std::uint8_t, 256> nearest{};
  for (int h = 0; h < 256; ++h) {
    while (nearest[h] < 15 && kLevels[nearest[h]] + kLevels[nearest[h] + 1] <= h) ++nearest[h];
  }
  return nearest;
}();

/// With q rounded to r,  q.g <= r.g + |q - r| |g|.
DirectionQuery rounded_query(const Reals& values) {
  const auto magnitude = [](float value) { return std::abs(value); };
  const float step = magnitude(std::ranges::max(values, {}, magnitude)) / 127;
  DirectionQuery query{};
  Reals lost;
  for (std::size_t i = 0; i < kLength; ++i) {
    query.values[i] = static_cast<std::int8_t>(std::lround(values[i] * inverse_or_zero(step)));
    lost[i] = values[i] - step * static_cast<float>(query.values[i]);
  }
  query.offset = kMiddle * std::accumulate(query.values.begin(), query.values.end(), 0);
  query.step = step * kLevelStep;
  // An error below 1/4 keeps |g| below 1.04. A unit covers the rounding of the stretch, and of
  // floats.
  query.slack = 1.04F * norm_of(lost) + kUnit;
  return query;
}

}  // namespace

std::string direction_sketch(std::string_view row) {
  const Reals values = reals_of(row, kLength);
  const Reals exact = turned(values);
  DirectionSketch sketch{.error = kUnsuited};
  Reals rounded;
  for (std::size_t i = 0; i < kLength; ++i) {
    const auto halves = static_cast<int>(exact[i] * (2 / kLevelStep) + 2 * kMiddle);
    const std::uint8_t level = kNearestLevel[std::clamp(halves, 0, 255)];
    sketch.levels[i % (kLength / 2)] |= i < kLength / 2 ? level : level << 4;
    rounded[i] = kLevelStep * static_cast<float>(kLevels[level] - kMiddle);
  }
  const float stretch = std::round((inverse_or_zero(dot(exact, rounded)) - kLeastStretch) / kUnit);
  for (std::size_t i = 0; i < kLength; ++i) {
    rounded[i] = rounded[i] * (kLeastStretch + kUnit * stretch) - exact[i];
  }
  const float error = std::ceil(norm_of(rounded) / kUnit);
  if (stretch >= 0 && stretch <= 255 && error < kUnsuited) {
    sketch.error = static_cast<std::uint8_t>(error);
    sketch.stretch = static_cast<std::uint8_t>(stretch);
  }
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
