#include "search/byte_cosines.h"

#include <cstring>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/byte_cosines.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>

#include "search/byte_dots-inl.h"

HWY_BEFORE_NAMESPACE();
namespace motifind::HWY_NAMESPACE {

constexpr std::size_t kRows = CosineBatch::kRows;

HWY_INLINE std::int32_t byte_dot(const void* one, const void* other, std::size_t length) {
  const auto* a = static_cast<const std::int8_t*>(one);
  const auto* b = static_cast<const std::int8_t*>(other);
  std::int32_t dot = 0;
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  Sums sums = Zero(SumTag());
  for (; i + kByteLanes <= length; i += kByteLanes) {
    sums = add_dots(sums, load_bytes(a + i), load_bytes(b + i));
  }
  dot = GetLane(SumOfLanes(SumTag(), sums));
#endif
  for (; i < length; ++i) dot += a[i] * b[i];
  return dot;
}

void byte_cosines(std::string_view query, const VectorTable& table, std::size_t first,
                  std::span<float> out) {
  const std::size_t length = table.compared;
  const std::int32_t query_squares = byte_dot(query.data(), query.data(), length);
  for (std::size_t i = 0; i < out.size(); ++i) {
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
  for (std::size_t i = 0; i < rows.size(); ++i) {
    inverse_norms[i] = inverse_norm(rows[i].substr(0, batch.length));
  }
#if HWY_TARGET != HWY_SCALAR
  // The rows lie side by side, four values at a time, so that each lane sums for one of them.
  const auto panel = hwy::AllocateAligned<std::int32_t>(batch.quads * kRows);
  std::fill_n(panel.get(), batch.quads * kRows, 0);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t at = 0; at + 4 <= batch.length; at += 4) {
      std::memcpy(&panel[at / 4 * kRows + i], rows[i].data() + at, 4);
    }
    if (const std::size_t rest = batch.length % 4; rest != 0) {
      std::memcpy(&panel[batch.length / 4 * kRows + i], rows[i].data() + batch.length - rest, rest);
    }
  }
  for (std::size_t v = 0; v < batch.vectors; v += 4) {
    for (std::size_t row = 0; row < kRows; row += 2 * kSumLanes) {
      fill_tile(batch, v, panel.get(), inverse_norms, row, out);
    }
  }
#else
  for (std::size_t v = 0; v < batch.vectors; ++v) {
    for (std::size_t i = 0; i < kRows; ++i) {
      const void* vector = &batch.values[v * batch.quads];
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
