#include "search/distances.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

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

/// Pairs are summed in tiles of queries by rows, which share their loads and hide each other's
/// latency. x86 has 32 registers only with AVX-512.
constexpr std::size_t kTileQueries = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 ? 2 : 4;
constexpr std::size_t kTileRows = 4;

template <class T>
struct Rows {
  const T* first;
  std::size_t count;
  std::size_t stride;

  const T* operator[](std::size_t row) const { return first + row * stride; }
  Rows part(std::size_t row, std::size_t most) const {
    return {(*this)[row], std::min(most, count - row), stride};
  }
};

/// Each query with each row, and where their results go.
template <class T>
struct Pairs {
  Rows<T> queries;
  Rows<T> rows;
  float* out;
  std::size_t out_stride = 0;

  std::span<float> results(std::size_t query) const {
    return {out + query * out_stride, rows.count};
  }
};

/// Sums `length` terms, at least one vector, for each pair. The order is the same in any tile.
template <class D, class T, class AddTerm>
struct PairSums {
  std::size_t length;
  AddTerm add_term;  ///< (a, b, sum) gives the sum with the term of a and b.

  /// From query q and row r. SVE's vectors cannot lie in an array, so `sums` is a pack.
  template <std::size_t kRows, std::size_t... kPair, class... V>
  HWY_INLINE void tile(const Pairs<T>& pairs, std::size_t q, std::size_t r,
                       std::index_sequence<kPair...>, V... sums) const {
    const D d;
    const auto added = [&](std::size_t pair, std::size_t i, auto sum) HWY_ATTR {
      return add_term(load_floats(d, pairs.queries[q + pair / kRows] + i),
                      load_floats(d, pairs.rows[r + pair % kRows] + i), sum);
    };
    std::size_t i = 0;
    for (; i + Lanes(d) <= length; i += Lanes(d)) ((sums = added(kPair, i, sums)), ...);
    if (i < length) {
      // The last vector overlaps values that are summed already.
      const std::size_t last = length - Lanes(d);
      const auto done = FirstN(d, i - last);
      ((sums = IfThenElse(done, sums, added(kPair, last, sums))), ...);
    }
    ((pairs.results(q + kPair / kRows)[r + kPair % kRows] = GetLane(SumOfLanes(d, sums))), ...);
  }

  /// The last tiles overlap those before them.
  template <std::size_t kRows, std::size_t... kPair>
  HWY_NOINLINE HWY_FLATTEN void tiles(const Pairs<T>& pairs,
                                      std::index_sequence<kPair...> each) const {
    constexpr std::size_t kQueries = sizeof...(kPair) / kRows;
    for (std::size_t q = 0; q < pairs.queries.count; q += kQueries) {
      for (std::size_t r = 0; r < pairs.rows.count; r += kRows) {
        tile<kRows>(pairs, std::min(q, pairs.queries.count - kQueries),
                    std::min(r, pairs.rows.count - kRows), each, (void(kPair), Zero(D()))...);
      }
    }
  }

  void operator()(const Pairs<T>& pairs) const {
    if (pairs.rows.count < kTileRows) {
      tiles<1>(pairs, std::make_index_sequence<1>());
    } else if (pairs.queries.count < kTileQueries || std::is_integral_v<T>) {
      tiles<kTileRows>(pairs, std::make_index_sequence<kTileRows>());
    } else {
      tiles<kTileRows>(pairs, std::make_index_sequence<kTileQueries * kTileRows>());
    }
  }
};

/// `dots` and `squares` are the `PairSums` of products, and of the rows' squares.
template <class T>
HWY_INLINE void find_cosines(const auto& dots, const auto& squares, const Pairs<T>& all) {
  std::array<float, 256> row_squares;
  for (std::size_t first = 0; first < all.rows.count; first += row_squares.size()) {
    const Pairs<T> pairs{all.queries, all.rows.part(first, row_squares.size()), all.out + first,
                         all.out_stride};
    dots(pairs);
    squares({pairs.rows.part(0, 1), pairs.rows, row_squares.data()});
    for (std::size_t q = 0; q < pairs.queries.count; ++q) {
      float own = 0;
      squares({pairs.queries.part(q, 1), pairs.queries.part(q, 1), &own});
      const std::span<float> found = pairs.results(q);
      for (std::size_t r = 0; r < found.size(); ++r) {
        found[r] = cosine_distance(found[r], own, row_squares[r]);
      }
    }
  }
}

template <class D, class T>
HWY_INLINE void distances_with(D d, Distance distance, const Pairs<T>& pairs, std::size_t length) {
  using V = hn::Vec<D>;
  const auto sums_by = [&](auto add_term) {
    return PairSums<D, T, decltype(add_term)>{length, add_term};
  };
  const auto sum_each = [&](auto term) HWY_ATTR {
    sums_by([=](V a, V b, V sum) HWY_ATTR { return Add(sum, term(a, b)); })(pairs);
  };
  const auto square = [](V x) HWY_ATTR { return Mul(x, x); };
  const auto damped = [d](V a, V b) HWY_ATTR { return Div(Sub(a, b), Add(Add(a, b), Set(d, 1))); };
  const auto ratio_or_zero = [d](V top, V bottom) HWY_ATTR {
    return IfThenZeroElse(Eq(bottom, Zero(d)), Div(top, bottom));
  };
  switch (distance) {
    case Distance::d1sq:
      return sum_each([=](V a, V b) HWY_ATTR { return square(damped(a, b)); });
    case Distance::d1:
      return sum_each([=](V a, V b) HWY_ATTR { return Abs(damped(a, b)); });
    case Distance::l1:
      return sum_each([](V a, V b) HWY_ATTR { return AbsDiff(a, b); });
    case Distance::l2:
      sums_by([](V a, V b, V sum) HWY_ATTR { return MulAdd(Sub(a, b), Sub(a, b), sum); })(pairs);
      for (std::size_t q = 0; q < pairs.queries.count; ++q) {
        for (float& sum : pairs.results(q)) sum = std::sqrt(sum);
      }
      return;
    case Distance::canberra:
      return sum_each([=](V a, V b)
                          HWY_ATTR { return ratio_or_zero(AbsDiff(a, b), Add(Abs(a), Abs(b))); });
    case Distance::chi2:
      return sum_each([=](V a, V b)
                          HWY_ATTR { return ratio_or_zero(square(Sub(a, b)), Add(a, b)); });
    case Distance::kld:
      if constexpr (std::is_same_v<T, float>) {
        for (std::size_t q = 0; q < pairs.queries.count; ++q) {
          divergences({pairs.queries[q], length}, pairs.rows[0], pairs.rows.stride,
                      pairs.results(q));
        }
      }
      return;
    case Distance::cosine:
      find_cosines(sums_by([](V a, V b, V sum) HWY_ATTR { return MulAdd(a, b, sum); }),
                   sums_by([](V, V b, V sum) HWY_ATTR { return MulAdd(b, b, sum); }), pairs);
  }
}

template <class T>
HWY_INLINE void distances_between(Distance distance, const VectorTable& queries,
                                  const VectorTable& table, float* out, std::size_t out_stride) {
  const auto rows_of = [](const VectorTable& rows) {
    return Rows<T>{reinterpret_cast<const T*>(rows.data), rows.rows, rows.length};
  };
  const Pairs<T> pairs{rows_of(queries), rows_of(table), out, out_stride};
  if (const hn::ScalableTag<float> d; table.compared >= Lanes(d)) {
    distances_with(d, distance, pairs, table.compared);
  } else {
    distances_with(hn::CappedTag<float, 1>(), distance, pairs, table.compared);
  }
}

void float_distances(Distance distance, const VectorTable& queries, const VectorTable& table,
                     float* out, std::size_t out_stride) {
  if (table.encoding == Encoding::int8) {
    distances_between<std::int8_t>(distance, queries, table, out, out_stride);
  } else {
    distances_between<float>(distance, queries, table, out, out_stride);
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
    return byte_cosines(query, table, first, out);
  }
  const auto rows_from = [&](std::string_view row, std::size_t count) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a row is not text.
    return VectorTable{row.data(), count, table.length, table.encoding, table.compared};
  };
  compute_distances(distance, rows_from(query, 1), rows_from(table.row(first), out.size()),
                    out.data(), 0);
}

void compute_distances(Distance distance, const VectorTable& queries, const VectorTable& table,
                       float* out, std::size_t out_stride) {
  HWY_DYNAMIC_DISPATCH(float_distances)(distance, queries, table, out, out_stride);
}

}  // namespace motifind
#endif
