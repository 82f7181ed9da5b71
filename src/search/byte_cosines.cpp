#include "search/byte_cosines.h"

#include <cstring>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/byte_cosines.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>

#include "search/byte_dots-inl.h"

HWY_BEFORE_NAMESPACE();
namespace motifind::HWY_NAMESPACE {

constexpr std::size_t kRows = CosineBatch::kRows;

#if HWY_TARGET != HWY_SCALAR

constexpr std::size_t kReadAhead = 4096;

/// Of the whole vectors within `length`.
HWY_INLINE Sums dot_sums(const char* a, const char* b, std::size_t length) {
  Sums sums = Zero(SumTag());
  for (std::size_t i = 0; i + kByteLanes <= length; i += kByteLanes) {
    sums = add_dots(sums, load_bytes(a + i), load_bytes(b + i));
  }
  return sums;
}

#endif

HWY_INLINE std::int32_t byte_dot(const char* a, const char* b, std::size_t length) {
  std::int32_t dot = 0;
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  dot = GetLane(SumOfLanes(SumTag(), dot_sums(a, b, length)));
  i = length - length % kByteLanes;
#endif
  for (; i < length; ++i) dot += static_cast<std::int8_t>(a[i]) * static_cast<std::int8_t>(b[i]);
  return dot;
}

void byte_cosines(std::string_view query, const VectorTable& table, std::size_t first,
                  std::span<float> out) {
  const std::size_t length = table.compared;
  const std::int32_t query_squares = byte_dot(query.data(), query.data(), length);
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  for (; length % kByteLanes == 0 && i + kSumLanes <= out.size(); i += kSumLanes) {
    std::int32_t dots[kSumLanes], squares[kSumLanes];
    StoreU(total_each(first + i,
                      [&](std::size_t row) HWY_ATTR {
                        const char* values = table.row(row).data();
                        for (std::size_t at = 0; at < length; at += 64)
                          hwy::Prefetch(values + kReadAhead + at);
                        return dot_sums(values, query.data(), length);
                      }),
           SumTag(), dots);
    StoreU(total_each(first + i,
                      [&](std::size_t row) HWY_ATTR {
                        return dot_sums(table.row(row).data(), table.row(row).data(), length);
                      }),
           SumTag(), squares);
    for (std::size_t k = 0; k < kSumLanes; ++k)
      out[i + k] = cosine_distance(dots[k], query_squares, squares[k]);
  }
#endif
  for (; i < out.size(); ++i) {
    const char* row = table.row(first + i).data();
    out[i] = cosine_distance(byte_dot(query.data(), row, length), query_squares,
                             byte_dot(row, row, length));
  }
}

float inverse_norm(std::string_view vector) {
  const std::int32_t squares = byte_dot(vector.data(), vector.data(), vector.size());
  return 1 / std::sqrt(static_cast<float>(std::max(1, squares)));
}

#if HWY_TARGET != HWY_SCALAR

/// From vectors v to v + 3, to the rows from `row` on that fill two registers.
HWY_INLINE void fill_tile(const CosineBatch::Packed& batch, std::size_t v,
                          const std::int32_t* panel, const float* inverse_norms, std::size_t row,
                          float* out) {
  const SumTag d;
  const std::int32_t* values = &batch.values[v * batch.quads];
  Sums a0 = Zero(d), a1 = Zero(d), a2 = Zero(d), a3 = Zero(d);
  Sums b0 = Zero(d), b1 = Zero(d), b2 = Zero(d), b3 = Zero(d);
  for (std::size_t quad = 0; quad < batch.quads; ++quad) {
    const Bytes left = load_bytes(panel + quad * kRows + row);
    const Bytes right = load_bytes(panel + quad * kRows + row + kSumLanes);
    const auto add = [&](std::size_t k, Sums& a, Sums& b) HWY_ATTR {
      const Bytes repeated = BitCast(ByteTag(), Set(d, values[k * batch.quads + quad]));
      a = add_biased_dots(a, left, repeated);
      b = add_biased_dots(b, right, repeated);
    };
    add(0, a0, b0), add(1, a1, b1), add(2, a2, b2), add(3, a3, b3);
  }
  const auto store = [&](std::size_t from, std::size_t to, Sums dots) HWY_ATTR {
    if (from >= batch.vectors) return;
    dots = Sub(dots, Set(d, kByteBias * batch.totals[from]));
    const RealTag real;
    const auto scale = Mul(Set(real, batch.inverse_norms[from]), LoadU(real, inverse_norms + to));
    StoreU(Sub(Set(real, batch.one), Mul(ConvertTo(real, dots), scale)), real,
           out + from * kRows + to);
  };
  const auto store_both = [&](std::size_t k, Sums a, Sums b) HWY_ATTR {
    store(v + k, row, a);
    store(v + k, row + kSumLanes, b);
  };
  store_both(0, a0, b0), store_both(1, a1, b1), store_both(2, a2, b2), store_both(3, a3, b3);
}

#endif

void batch_cosines(const CosineBatch::Packed& batch, std::span<const std::string_view> rows,
                   float* out) {
  float inverse_norms[kRows] = {};
#if HWY_TARGET != HWY_SCALAR
  // The rows lie side by side, four values at a time, so that each lane sums for one of them.
  const auto panel = hwy::AllocateAligned<std::int32_t>(batch.quads * kRows);
  if (rows.size() < kRows || batch.length % 4 != 0)
    std::fill_n(panel.get(), batch.quads * kRows, 0);
  for (std::size_t i = 0, length = batch.length; i < rows.size(); ++i) {
    const char* const row = rows[i].data();
    for (std::size_t at = 0; at < length; at += 64) hwy::Prefetch(row + kReadAhead + at);
    std::int32_t* const lane = &panel[i];
    HWY_UNROLL(8)
    for (std::size_t quad = 0; quad < length / 4; ++quad)
      std::memcpy(lane + quad * kRows, row + 4 * quad, 4);
    if (length % 4 != 0) std::memcpy(lane + length / 4 * kRows, row + length / 4 * 4, length % 4);
  }
  for (std::size_t row = 0; row < kRows; row += kSumLanes) {
    Sums squares = Zero(SumTag());
    for (std::size_t quad = 0; quad < batch.quads; ++quad) {
      const Bytes values = load_bytes(&panel[quad * kRows + row]);
      squares = add_dots(squares, values, values);
    }
    const auto norms = Sqrt(ConvertTo(RealTag(), Max(squares, Set(SumTag(), 1))));
    StoreU(Div(Set(RealTag(), 1), norms), RealTag(), inverse_norms + row);
  }
  for (std::size_t v = 0; v < batch.vectors; v += 4) {
    for (std::size_t row = 0; row < kRows; row += 2 * kSumLanes) {
      fill_tile(batch, v, panel.get(), inverse_norms, row, out);
    }
  }
#else
  for (std::size_t i = 0; i < rows.size(); ++i) {
    inverse_norms[i] = inverse_norm(rows[i].substr(0, batch.length));
  }
  for (std::size_t v = 0; v < batch.vectors; ++v) {
    for (std::size_t i = 0; i < kRows; ++i) {
      const auto* vector = reinterpret_cast<const char*>(&batch.values[v * batch.quads]);
      const std::int32_t dot = i < rows.size() ? byte_dot(vector, rows[i].data(), batch.length) : 0;
      out[v * kRows + i] =
          batch.one - static_cast<float>(dot) * (batch.inverse_norms[v] * inverse_norms[i]);
    }
  }
#endif
}

}  // namespace motifind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motifind {

HWY_EXPORT(byte_cosines);
HWY_EXPORT(inverse_norm);
HWY_EXPORT(batch_cosines);

void byte_cosines(std::string_view query, const VectorTable& table, std::size_t first,
                  std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(byte_cosines)(query, table, first, out);
}

CosineBatch::CosineBatch(std::span<const std::string_view> vectors, std::size_t length,
                         float offset)
    : packed_{vectors.size(), length, (length + 3) / 4, 1 + offset} {
  packed_.values.resize((vectors.size() + 3) / 4 * 4 * packed_.quads);
  for (std::size_t v = 0; v < vectors.size(); ++v) {
    std::memcpy(&packed_.values[v * packed_.quads], vectors[v].data(), length);
    const auto* values = reinterpret_cast<const std::int8_t*>(vectors[v].data());
    packed_.totals.push_back(std::accumulate(values, values + length, 0));
    packed_.inverse_norms.push_back(
        HWY_DYNAMIC_DISPATCH(inverse_norm)(vectors[v].substr(0, length)));
  }
}

void CosineBatch::distances_to(std::span<const std::string_view> rows, float* out) const {
  HWY_DYNAMIC_DISPATCH(batch_cosines)(packed_, rows, out);
}

}  // namespace motifind
#endif
