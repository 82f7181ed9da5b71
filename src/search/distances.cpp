#include "search/distances.h"

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "search/byte_cosines.h"
#include "search/divergence.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/distances.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace motifind::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using namespace hn;  // SVE's vectors are built-in types, whose operations no argument finds.

template <class D>
HWY_INLINE hn::Vec<D> load_floats(D d, const float* values) {
  return LoadU(d, values);
}

template <class D>
HWY_INLINE hn::Vec<D> load_floats(D d, const std::int8_t* values) {
  return ConvertTo(d,
                   PromoteTo(hn::RebindToSigned<D>(), LoadU(hn::Rebind<std::int8_t, D>(), values)));
}

/// The sum of term(a[i], b[i]), where term(0, 0) = 0. `length` is at least one vector.
template <class D, class T, class Term>
HWY_INLINE float sum_terms(D d, const T* a, const T* b, std::size_t length, Term term) {
  const std::size_t lanes = Lanes(d);
  const auto terms_at = [&](std::size_t i)
                            HWY_ATTR { return term(load_floats(d, a + i), load_floats(d, b + i)); };
  auto even = Zero(d);
  auto odd = Zero(d);
  std::size_t i = 0;
  for (; i + 2 * lanes <= length; i += 2 * lanes) {
    even = Add(even, terms_at(i));
    odd = Add(odd, terms_at(i + lanes));
  }
  if (i + lanes <= length) {
    even = Add(even, terms_at(i));
    i += lanes;
  }
  if (i < length) {
    // The last vector overlaps values that are summed already.
    const std::size_t last = length - lanes;
    odd = Add(odd, IfThenZeroElse(FirstN(d, i - last), terms_at(last)));
  }
  return GetLane(SumOfLanes(d, Add(even, odd)));
}

template <class D, class T>
HWY_INLINE void distances_with(D d, Distance distance, const T* query, const T* rows,
                               std::size_t stride, std::size_t length, std::span<float> out) {
  using V = hn::Vec<D>;
  const auto sum_each_row = [&](auto term) HWY_ATTR {
    for (std::size_t i = 0; i < out.size(); ++i) {
      out[i] = sum_terms(d, query, rows + i * stride, length, term);
    }
  };
  const auto square = [](V x) HWY_ATTR { return Mul(x, x); };
  const auto product = [](V a, V b) HWY_ATTR { return Mul(a, b); };
  const auto damped = [&](V a, V b) HWY_ATTR { return Div(Sub(a, b), Add(Add(a, b), Set(d, 1))); };
  const auto ratio_or_zero = [&](V top, V bottom) HWY_ATTR {
    return IfThenZeroElse(Eq(bottom, Zero(d)), Div(top, bottom));
  };
  switch (distance) {
    case Distance::d1sq:
      return sum_each_row([&](V a, V b) HWY_ATTR { return square(damped(a, b)); });
    case Distance::d1:
      return sum_each_row([&](V a, V b) HWY_ATTR { return Abs(damped(a, b)); });
    case Distance::l1:
      return sum_each_row([](V a, V b) HWY_ATTR { return AbsDiff(a, b); });
    case Distance::l2:
      sum_each_row([&](V a, V b) HWY_ATTR { return square(Sub(a, b)); });
      for (float& sum : out) sum = std::sqrt(sum);
      return;
    case Distance::canberra:
      return sum_each_row(
          [&](V a, V b) HWY_ATTR { return ratio_or_zero(AbsDiff(a, b), Add(Abs(a), Abs(b))); });
    case Distance::chi2:
      return sum_each_row([&](V a, V b)
                              HWY_ATTR { return ratio_or_zero(square(Sub(a, b)), Add(a, b)); });
    case Distance::kld:
      if constexpr (std::is_same_v<T, float>) divergences({query, length}, rows, stride, out);
      return;
    case Distance::cosine:
      const float query_squares = sum_terms(d, query, query, length, product);
      for (std::size_t i = 0; i < out.size(); ++i) {
        const T* row = rows + i * stride;
        out[i] = cosine_distance(sum_terms(d, query, row, length, product), query_squares,
                                 sum_terms(d, row, row, length, product));
      }
  }
}

template <class T>
HWY_INLINE void distances_between(Distance distance, std::string_view query,
                                  const VectorTable& table, std::size_t first,
                                  std::span<float> out) {
  const auto* values = reinterpret_cast<const T*>(query.data());
  const auto* rows = reinterpret_cast<const T*>(table.row(first).data());
  if (const hn::ScalableTag<float> d; table.compared >= Lanes(d)) {
    distances_with(d, distance, values, rows, table.length, table.compared, out);
  } else {
    distances_with(hn::CappedTag<float, 1>(), distance, values, rows, table.length, table.compared,
                   out);
  }
}

void float_distances(Distance distance, std::string_view query, const VectorTable& table,
                     std::size_t first, std::span<float> out) {
  if (table.encoding == Encoding::int8) {
    distances_between<std::int8_t>(distance, query, table, first, out);
  } else {
    distances_between<float>(distance, query, table, first, out);
  }
}

}  // namespace motifind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motifind {

HWY_EXPORT(float_distances);

void compute_distances(Distance distance, std::string_view query, const VectorTable& table,
                       std::size_t first, std::span<float> out) {
  if (table.encoding == Encoding::int8 && distance == Distance::cosine) {
    byte_cosines(query, table, first, out);
  } else {
    HWY_DYNAMIC_DISPATCH(float_distances)(distance, query, table, first, out);
  }
}

}  // namespace motifind
#endif
