#include "copies/kernels.h"

#include <algorithm>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "copies/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace motifind::copies::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using namespace hn;  // SVE's vectors are built-in types, whose operations no argument finds.
using std::uint8_t;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;

template <class Byte>
HWY_INLINE Vector widened(const Byte* bytes) {
  const hn::Rebind<std::int32_t, Floats> words;
  return ConvertTo(Floats(), PromoteTo(words, LoadU(hn::Rebind<Byte, Floats>(), bytes)));
}

HWY_INLINE float total(Vector sums) { return GetLane(SumOfLanes(Floats(), sums)); }

template <class D>
HWY_INLINE std::uint64_t mask_bits(D d, hn::Mask<D> mask) {
  uint8_t bytes[8] = {};
  StoreMaskBits(d, mask, bytes);
  return bytes[0] | unsigned{bytes[1]} << 8U;
}

/// Covers [first, end) by calls of `step(x, seen)`. The last vector overlaps the one before, and
/// `seen` marks the lanes that it repeats.
template <class Step>
HWY_INLINE void cover(int first, int end, const Step& step) {
  const int lanes = int(Lanes(Floats()));
  for (int next = first; next < end; next += lanes) {
    const int x = std::min(next, end - lanes);
    step(x, FirstN(Floats(), next - x));
  }
}

void multiply(const float* left, const float* right, int rows, int depth, int columns, float* out) {
  const auto multiply_with = [&](auto d) HWY_ATTR {
    const int lanes = int(Lanes(d));
    for (int row = 0; row < rows; row += 4) {
      for (int next = 0; next < columns; next += lanes) {
        const int column = std::min(next, columns - lanes);
        auto sum0 = Zero(d), sum1 = sum0, sum2 = sum0, sum3 = sum0;
        for (int k = 0; k < depth; ++k) {
          const auto values = LoadU(d, right + k * columns + column);
          sum0 = Add(sum0, Mul(Set(d, left[row * depth + k]), values));
          sum1 = Add(sum1, Mul(Set(d, left[(row + 1) * depth + k]), values));
          sum2 = Add(sum2, Mul(Set(d, left[(row + 2) * depth + k]), values));
          sum3 = Add(sum3, Mul(Set(d, left[(row + 3) * depth + k]), values));
        }
        StoreU(sum0, d, out + row * columns + column);
        StoreU(sum1, d, out + (row + 1) * columns + column);
        StoreU(sum2, d, out + (row + 2) * columns + column);
        StoreU(sum3, d, out + (row + 3) * columns + column);
      }
    }
  };
  if (columns < 16) return multiply_with(hn::CappedTag<float, 8>());
  multiply_with(Floats());
}

TermBits compand(Terms& terms, float least) {
  const Floats d;
  Vector sizes = Zero(d);
  for (std::size_t i = 0; i < kTerms; i += Lanes(d)) sizes = Add(sizes, Abs(LoadU(d, &terms[i])));
  const Vector scale = Set(d, 1 / std::max(total(sizes), 1e-9F));
  TermBits bits;
  for (std::size_t i = 0; i < kTerms; i += Lanes(d)) {
    const Vector term = LoadU(d, &terms[i]), size = Sqrt(Mul(Abs(term), scale));
    StoreU(CopySignToAbs(size, term), d, &terms[i]);
    bits.negative |= mask_bits(d, Lt(term, Zero(d))) << i;
    bits.firm |= mask_bits(d, Gt(size, Set(d, least))) << i;
  }
  return bits;
}

float signed_dot(const Terms& terms, const Terms& signs, const std::int8_t* bytes) {
  const Floats d;
  Vector sum = Zero(d);
  for (std::size_t i = 0; i < kTerms; i += Lanes(d)) {
    sum = Add(sum, Mul(Mul(LoadU(d, &terms[i]), LoadU(d, &signs[i])), widened(bytes + i)));
  }
  return total(sum);
}

std::size_t near_codes(std::span<const std::uint64_t> codes, TermBits query, int limit,
                       std::span<std::uint32_t> found) {
  const hn::CappedTag<std::uint64_t, kCodePadding> d;
  const hn::RebindToSigned<decltype(d)> counts;
  const auto negative = Set(d, query.negative), firm = Set(d, query.firm);
  std::size_t count = 0;
  for (std::size_t i = 0; i < codes.size(); i += Lanes(d)) {
    const auto differing = PopulationCount(And(Xor(LoadU(d, codes.data() + i), negative), firm));
    const auto is_near = Lt(BitCast(counts, differing), Set(counts, limit + 1));
    if (HWY_LIKELY(AllFalse(counts, is_near))) continue;
    for (std::uint64_t lanes = mask_bits(counts, is_near); lanes != 0; lanes &= lanes - 1) {
      const std::size_t index = i + std::countr_zero(lanes);
      if (index >= codes.size() || count == found.size()) return count;
      found[count++] = index;
    }
  }
  return count;
}

std::uint64_t near_buckets(const std::uint64_t* codes, const std::uint32_t* starts,
                           std::span<const std::uint32_t> buckets, const TermBits& query,
                           int limit) {
  const hn::CappedTag<std::uint64_t, kCodePadding> d;
  const auto negative = Set(d, query.negative), firm = Set(d, query.firm);
  const hn::RebindToSigned<decltype(d)> counts;
  const auto most = Set(d, limit + 1);
  std::uint64_t near = 0;
  for (std::size_t i = 0; i < buckets.size(); ++i) {
    auto signs = Zero(d);  // A lane turns negative once a code in it is near.
    for (std::size_t at = starts[buckets[i]]; at < starts[buckets[i] + 1]; at += Lanes(d)) {
      signs = Or(signs, Sub(PopulationCount(And(Xor(LoadU(d, codes + at), negative), firm)), most));
    }
    near |= std::uint64_t{!AllFalse(counts, Lt(BitCast(counts, signs), Zero(counts)))} << i;
  }
  return near;
}

Moments moments(ImageView image) {
  double sum = 0, squares = 0;
  for (int y = 0; y < image.height; ++y) {
    Vector sums = Zero(Floats()), row_squares = sums;
    cover(0, image.width, [&](int x, auto seen) HWY_ATTR {
      const Vector value = IfThenZeroElse(seen, widened(image.row(y) + x));
      sums = Add(sums, value);
      row_squares = Add(row_squares, Mul(value, value));
    });
    sum += total(sums);
    squares += total(row_squares);
  }
  const double count = double(image.width) * image.height, mean = sum / count;
  return {float(mean), float(std::sqrt(std::max(0.0, squares / count - mean * mean)))};
}

float fine_energy(ImageView image) {
  Vector sum = Zero(Floats());
  for (int y = 1; y < image.height - 1; ++y) {
    cover(1, image.width - 1, [&](int x, auto seen) HWY_ATTR {
      const uint8_t* at = image.row(y) + x;
      const Vector around = Add(Add(widened(at - 1), widened(at + 1)),
                                Add(widened(at - image.stride), widened(at + image.stride)));
      const Vector curve = IfThenZeroElse(seen, Sub(around, Mul(widened(at), Set(Floats(), 4))));
      sum = Add(sum, Mul(curve, curve));
    });
  }
  return total(sum) / (float(image.width - 2) * float(image.height - 2));
}

FitSums fit_sums(ImageView a, ImageView b, float gain, float offset, float limit, float faint) {
  const Floats d;
  const Vector zero = Zero(d), gains = Set(d, gain), quarter = Set(d, 0.25F);
  Vector n00 = zero, n01 = zero, n02 = zero, n03 = zero, n11 = zero, n12 = zero, n13 = zero;
  Vector n22 = zero, n23 = zero, n33 = zero, r0 = zero, r1 = zero, r2 = zero, r3 = zero;
  Vector discord = zero, votes = zero;
  const auto add = [](Vector& sum, Vector p, Vector q) HWY_ATTR { sum = Add(sum, Mul(p, q)); };
  const auto square = [](Vector p, Vector q) HWY_ATTR { return Add(Mul(p, p), Mul(q, q)); };
  const Vector lanes = Iota(d, 0.5F), per_column = Set(d, 2 / float(a.width));
  for (int y = 1; y < a.height - 1; ++y) {
    const Vector down = Set(d, float(2 * y + 1) / float(a.height) - 1);
    cover(1, a.width - 1, [&](int x, auto seen) HWY_ATTR {
      const uint8_t *p = a.row(y) + x, *q = b.row(y) + x;
      const auto rise = [&](const uint8_t* at, std::ptrdiff_t step) HWY_ATTR {
        return IfThenZeroElse(seen, Sub(widened(at + step), widened(at - step)));
      };
      const Vector ax = Mul(rise(p, 1), gains), ay = Mul(rise(p, a.stride), gains);
      const Vector bx = rise(q, 1), by = rise(q, b.stride);
      const Vector energy = Add(square(ax, ay), square(bx, by));
      const Vector weight = Div(Set(d, 1), Add(energy, Set(d, 4 * faint * faint)));
      add(discord, square(Sub(ax, bx), Sub(ay, by)), weight);
      add(votes, energy, weight);

      const Vector difference = Sub(widened(q), Add(Mul(widened(p), gains), Set(d, offset)));
      const Vector r = Min(Max(difference, Set(d, -limit)), Set(d, limit));
      const Vector across = Sub(Mul(Add(lanes, Set(d, float(x))), per_column), Set(d, 1));
      const Vector j0 = Mul(Add(ax, bx), quarter), j1 = Mul(j0, across);
      const Vector j2 = Mul(Add(ay, by), quarter), j3 = Mul(j2, down);
      add(n00, j0, j0), add(n01, j0, j1), add(n02, j0, j2), add(n03, j0, j3);
      add(n11, j1, j1), add(n12, j1, j2), add(n13, j1, j3);
      add(n22, j2, j2), add(n23, j2, j3), add(n33, j3, j3);
      add(r0, j0, r), add(r1, j1, r), add(r2, j2, r), add(r3, j3, r);
    });
  }
  return {{{{total(n00), total(n01), total(n02), total(n03)},
            {total(n01), total(n11), total(n12), total(n13)},
            {total(n02), total(n12), total(n22), total(n23)},
            {total(n03), total(n13), total(n23), total(n33)}}},
          {total(r0), total(r1), total(r2), total(r3)},
          total(discord),
          total(votes)};
}

Image local_range(ImageView image) {
  const hn::Rebind<uint8_t, Floats> d;
  Image range(image.width, image.height, 1);
  std::ranges::fill(range.samples(), 255);
  for (int y = 1; y < image.height - 1; ++y) {
    uint8_t* out = range.row(y);
    cover(1, image.width - 1, [=](int x, auto) HWY_ATTR {
      auto low = Set(d, 255), high = Zero(d);
      for (int row = y - 1; row <= y + 1; ++row) {
        for (int column = x - 1; column <= x + 1; ++column) {
          const auto value = LoadU(d, image.row(row) + column);
          low = Min(low, value);
          high = Max(high, value);
        }
      }
      StoreU(Sub(high, low), d, out + x);
    });
  }
  return range;
}

void relative_difference(const Image& a, const Image& b, const Image& range, float base,
                         Image& out) {
  const Floats d;
  const hn::Rebind<uint8_t, Floats> bytes;
  const uint8_t *p = a.samples().data(), *q = b.samples().data(), *r = range.samples().data();
  uint8_t* result = out.samples().data();
  cover(0, int(out.samples().size()), [=](int i, auto) HWY_ATTR {
    const Vector gap = AbsDiff(widened(p + i), widened(q + i));
    const Vector ratio = Div(Mul(gap, Set(d, 128)), Add(widened(r + i), Set(d, base)));
    StoreU(DemoteTo(bytes, NearestInt(ratio)), bytes, result + i);
  });
}

}  // namespace motifind::copies::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motifind::copies {

HWY_EXPORT(multiply);
HWY_EXPORT(compand);
HWY_EXPORT(signed_dot);
HWY_EXPORT(near_codes);
HWY_EXPORT(near_buckets);
HWY_EXPORT(moments);
HWY_EXPORT(fine_energy);
HWY_EXPORT(fit_sums);
HWY_EXPORT(local_range);
HWY_EXPORT(relative_difference);

void multiply(const float* left, const float* right, int rows, int depth, int columns, float* out) {
  HWY_DYNAMIC_DISPATCH(multiply)(left, right, rows, depth, columns, out);
}

TermBits compand(Terms& terms, float least) { return HWY_DYNAMIC_DISPATCH(compand)(terms, least); }

float signed_dot(const Terms& terms, const Terms& signs, const std::int8_t* bytes) {
  return HWY_DYNAMIC_DISPATCH(signed_dot)(terms, signs, bytes);
}

std::size_t near_codes(std::span<const std::uint64_t> codes, TermBits query, int limit,
                       std::span<std::uint32_t> found) {
  return HWY_DYNAMIC_DISPATCH(near_codes)(codes, query, limit, found);
}

std::uint64_t near_buckets(const std::uint64_t* codes, const std::uint32_t* starts,
                           std::span<const std::uint32_t> buckets, const TermBits& query,
                           int limit) {
  return HWY_DYNAMIC_DISPATCH(near_buckets)(codes, starts, buckets, query, limit);
}

Moments moments(ImageView image) { return HWY_DYNAMIC_DISPATCH(moments)(image); }

float fine_energy(ImageView image) { return HWY_DYNAMIC_DISPATCH(fine_energy)(image); }

FitSums fit_sums(ImageView a, ImageView b, float gain, float offset, float limit, float faint) {
  return HWY_DYNAMIC_DISPATCH(fit_sums)(a, b, gain, offset, limit, faint);
}

Image local_range(ImageView image) { return HWY_DYNAMIC_DISPATCH(local_range)(image); }

void relative_difference(const Image& a, const Image& b, const Image& range, float base,
                         Image& out) {
  HWY_DYNAMIC_DISPATCH(relative_difference)(a, b, range, base, out);
}

}  // namespace motifind::copies
#endif
