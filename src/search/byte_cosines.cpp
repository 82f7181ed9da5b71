#include "search/byte_cosines.h"

#include <cstdint>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/byte_cosines.cpp"
#include <hwy/foreach_target.h>

#include "search/byte_dots-inl.h"

HWY_BEFORE_NAMESPACE();
namespace motifind::HWY_NAMESPACE {

constexpr std::size_t kBlock = CosineBatch::kBlock;

#if HWY_TARGET != HWY_SCALAR

/// Of the whole vectors within `length`.
template <bool kBiased = false>
HWY_INLINE Sums dot_sums(const char* a, const char* b, std::size_t length) {
  Sums sums = Zero(SumTag());
  for (std::size_t i = 0; i + kByteLanes <= length; i += kByteLanes) {
    sums = kBiased ? add_biased_dots(sums, load_bytes(a + i), load_bytes(b + i))
                   : add_dots(sums, load_bytes(a + i), load_bytes(b + i));
  }
  return sums;
}

/// Lane i is the sum of squares of row `first + i`. This is the first that a scan reads of them.
HWY_INLINE Sums squares_of(const VectorTable& table, std::size_t first, std::size_t length) {
  return total_each(first, [&](std::size_t row) HWY_ATTR {
    const char* values = table.data + row * table.length;
    read_ahead(values, length);
    return dot_sums(values, values, length);
  });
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
  const char* const values = query.data();
  const std::int32_t query_squares = byte_dot(values, values, length);
  std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
  const auto dots_of = [&](std::size_t row) HWY_ATTR {
    return dot_sums(values, table.data + row * table.length, length);
  };
  for (; length % kByteLanes == 0 && i + kSumLanes <= out.size(); i += kSumLanes) {
    std::int32_t dots[kSumLanes], squares[kSumLanes];
    StoreU(squares_of(table, first + i, length), SumTag(), squares);
    StoreU(total_each(first + i, dots_of), SumTag(), dots);
    for (std::size_t k = 0; k < kSumLanes; ++k) {
      out[i + k] = cosine_distance(dots[k], query_squares, squares[k]);
    }
  }
#endif
  for (; i < out.size(); ++i) {
    const char* row = table.row(first + i).data();
    out[i] =
        cosine_distance(byte_dot(values, row, length), query_squares, byte_dot(row, row, length));
  }
}

float inverse_norm(const char* values, std::size_t length) {
  return 1 / std::sqrt(static_cast<float>(std::max(1, byte_dot(values, values, length))));
}

/// `length` and `stride`, the table's, may be constants.
HWY_INLINE void cosines_with(auto length, auto stride, const char* vectors,
                             std::span<const float> inverse_norms, float one,
                             const VectorTable& table, std::size_t first, float* out) {
#if HWY_TARGET != HWY_SCALAR
  const RealTag real;
  for (std::size_t i = 0; i < kBlock; i += kSumLanes) {
    const Sums squares = Max(squares_of(table, first + i, length), Set(SumTag(), 1));
    const auto row_scales = Div(Set(real, 1), Sqrt(ConvertTo(real, squares)));
    const char* rows = table.row(first + i).data();
    const Sums biases = total_each(0, [&](std::size_t row) HWY_ATTR {
      Sums sums = Zero(SumTag());
      for (std::size_t at = 0; kByteBias != 0 && at < length; at += kByteLanes) {
        sums = add_biased_dots(sums, Zero(ByteTag()), load_bytes(rows + row * stride + at));
      }
      return sums;
    });
    for (std::size_t v = 0; v < inverse_norms.size(); ++v) {
      const Sums dots = total_each(0, [&](std::size_t row) HWY_ATTR {
        return dot_sums<true>(vectors + v * length, rows + row * stride, length);
      });
      const auto cosines =
          Mul(ConvertTo(real, Sub(dots, biases)), Mul(Set(real, inverse_norms[v]), row_scales));
      StoreU(Sub(Set(real, one), cosines), real, out + v * kBlock + i);
    }
  }
#else
  for (std::size_t i = 0; i < kBlock; ++i) {
    const char* row = table.data + (first + i) * stride;
    const float row_scale = inverse_norm(row, length);
    for (std::size_t v = 0; v < inverse_norms.size(); ++v) {
      const auto dot = static_cast<float>(byte_dot(vectors + v * length, row, length));
      out[v * kBlock + i] = one - dot * (inverse_norms[v] * row_scale);
    }
  }
#endif
}

HWY_FLATTEN void batch_cosines(const char* vectors, std::span<const float> inverse_norms, float one,
                               const VectorTable& table, std::size_t first, float* out) {
  // With the default descriptor's length known, a vector stays in registers.
  constexpr std::integral_constant<std::size_t, 256> kUsual;
  if (table.compared == kUsual && table.length == kUsual) {
    cosines_with(kUsual, kUsual, vectors, inverse_norms, one, table, first, out);
  } else {
    cosines_with(table.compared, table.length, vectors, inverse_norms, one, table, first, out);
  }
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
    : length_(hwy::RoundUpTo(length, kBlock)),
      offset_(offset),
      lines_(hwy::DivCeil(vectors.size(), kBlock) * length_),
      inverse_norms_(vectors.size()) {
  auto* values = reinterpret_cast<char*>(lines_.data());
  for (std::size_t v = 0; v < vectors.size(); ++v) vectors[v].copy(values + v * length_, length);
  for (std::size_t v = 0; v < vectors.size(); ++v) {
    inverse_norms_[v] = HWY_DYNAMIC_DISPATCH(inverse_norm)(values + v * length_, length_);
  }
}

VectorTable CosineBatch::copies() const {
  return {reinterpret_cast<const char*>(lines_.data()), lines_.size() * kBlock / length_, length_,
          Encoding::int8};
}

void CosineBatch::distances_to(const VectorTable& table, std::size_t first, float* out) const {
  HWY_DYNAMIC_DISPATCH(batch_cosines)(copies().data, inverse_norms_, 1 + offset_, table, first,
                                      out);
}

}  // namespace motifind
#endif
