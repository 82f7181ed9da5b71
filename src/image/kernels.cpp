#include "image/kernels.h"

#include <algorithm>

#include "image/filter.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// The one-lane target cannot view bytes as wider lanes. It takes the loops meant for short rows.
#undef MOTIFIND_HAS_VECTORS
#define MOTIFIND_HAS_VECTORS (HWY_TARGET != HWY_SCALAR)

HWY_BEFORE_NAMESPACE();
namespace motifind::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using std::uint8_t;

constexpr int kHalfWeight = 1 << (Filter::kWeightBits - 1);

#if MOTIFIND_HAS_VECTORS

/// Covers [0, count) by calls of `step(d, x)`, each for one vector of bytes. The last may overlap
/// the one before. Returns false, having done nothing, if `count` is less than any vector.
template <class Step>
HWY_INLINE bool cover(int count, const Step& step) {
  const auto cover_with = [&](auto d) HWY_ATTR {
    const int lanes = int(hn::Lanes(d));
    if (count < lanes) return false;
    for (int x = 0; x < count; x += lanes) step(d, std::min(x, count - lanes));
    return true;
  };
  return cover_with(hn::ScalableTag<uint8_t>()) || cover_with(hn::Full128<uint8_t>());
}

/// For each byte of two vectors, a x weight_a + b x weight_b is added to one of four vectors of
/// 32-bit sums: byte 4i + j to lane i of sum j. No value leaves its lane, so nothing is shuffled.
template <class Bytes, class Sums>
HWY_INLINE void add_products(Bytes a, Bytes b, int weight_a, int weight_b, Sums& sum0, Sums& sum1,
                             Sums& sum2, Sums& sum3) {
  const hn::DFromV<Sums> d32;
  const hn::RebindToUnsigned<decltype(d32)> du32;
  const hn::Repartition<std::uint16_t, decltype(d32)> du16;
  const hn::RebindToSigned<decltype(du16)> d16;
  const auto weights =
      hn::BitCast(d16, hn::Set(du32, std::uint32_t(weight_b) << 16 | std::uint16_t(weight_a)));
  const auto add = [&](auto pairs, Sums& sum) HWY_ATTR {
    auto rest = hn::Zero(d32);
    const auto some =
        hn::ReorderWidenMulAccumulate(d32, hn::BitCast(d16, pairs), weights, hn::Zero(d32), rest);
    sum = hn::Add(sum, hn::RearrangeToOddPlusEven(some, rest));
  };
  const auto low =
      hn::OddEven(hn::BitCast(du16, hn::ShiftLeft<16>(hn::BitCast(du32, b))), hn::BitCast(du16, a));
  const auto high = hn::OddEven(hn::BitCast(du16, b),
                                hn::BitCast(du16, hn::ShiftRight<16>(hn::BitCast(du32, a))));
  add(hn::And(low, hn::Set(du16, 0xFF)), sum0);
  add(hn::ShiftRight<8>(low), sum1);
  add(hn::And(high, hn::Set(du16, 0xFF)), sum2);
  add(hn::ShiftRight<8>(high), sum3);
}

/// Puts the sums of `add_products`, over 2^kShift and clamped, back in the order of their bytes.
template <int kShift, class D, class Sums>
HWY_INLINE hn::Vec<D> to_bytes(D d, Sums sum0, Sums sum1, Sums sum2, Sums sum3) {
  const hn::DFromV<Sums> d32;
  const auto byte = [&](Sums sum) HWY_ATTR {
    return hn::Min(hn::Max(hn::ShiftRight<kShift>(sum), hn::Zero(d32)), hn::Set(d32, 255));
  };
  return hn::BitCast(d,
                     hn::Or(hn::Or(byte(sum0), hn::ShiftLeft<8>(byte(sum1))),
                            hn::Or(hn::ShiftLeft<16>(byte(sum2)), hn::ShiftLeft<24>(byte(sum3)))));
}

/// 255 - (255 - colour) x alpha / 255, rounded.
template <class D>
HWY_INLINE hn::Vec<D> over_white(D d, hn::Vec<D> colour, hn::Vec<D> alpha) {
  const hn::Repartition<std::uint16_t, D> d16;
  const auto scaled = [&](auto ink, auto cover) HWY_ATTR {
    const auto product = hn::Add(hn::Mul(ink, cover), hn::Set(d16, 128));
    return hn::ShiftRight<8>(hn::Add(product, hn::ShiftRight<8>(product)));
  };
  const auto ink = hn::BitCast(d16, hn::Not(colour));
  const auto cover = hn::BitCast(d16, alpha);
  const auto even = scaled(hn::And(ink, hn::Set(d16, 0xFF)), hn::And(cover, hn::Set(d16, 0xFF)));
  const auto odd = scaled(hn::ShiftRight<8>(ink), hn::ShiftRight<8>(cover));
  return hn::Not(hn::BitCast(d, hn::Or(even, hn::ShiftLeft<8>(odd))));
}

/// Transposes 16 x 16 bytes: each round interleaves row i with row i + 8.
HWY_INLINE void transpose_block(const uint8_t* in, std::ptrdiff_t in_stride, uint8_t* out,
                                std::ptrdiff_t out_stride) {
  const hn::Full128<uint8_t> d;
  const auto round = [&](const uint8_t* from, std::ptrdiff_t from_stride, uint8_t* to,
                         std::ptrdiff_t to_stride) HWY_ATTR {
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      const auto a = hn::LoadU(d, from + i * from_stride);
      const auto b = hn::LoadU(d, from + (i + 8) * from_stride);
      hn::StoreU(hn::InterleaveLower(d, a, b), d, to + 2 * i * to_stride);
      hn::StoreU(hn::InterleaveUpper(d, a, b), d, to + (2 * i + 1) * to_stride);
    }
  };
  HWY_ALIGN uint8_t odd[256];
  HWY_ALIGN uint8_t even[256];
  round(in, in_stride, odd, 16);
  round(odd, 16, even, 16);
  round(even, 16, odd, 16);
  round(odd, 16, out, out_stride);
}

/// `weigh_rows` for long rows and many taps. The cache can follow only a few streams at once, so
/// eight rows at a time are added to the sums of one stretch.
HWY_INLINE void weigh_long_rows(const uint8_t* const* rows, const std::int16_t* weights, int taps,
                                int count, uint8_t* out) {
  constexpr int kGroup = 8, kStretch = 4096;
  const hn::ScalableTag<uint8_t> d;
  const hn::Repartition<std::int32_t, decltype(d)> d32;
  const int lanes = int(hn::Lanes(d)), quarter = lanes / 4;
  HWY_ALIGN std::int32_t sums[kStretch];
  for (int left = 0; left < count; left += kStretch) {
    const int length = std::min(kStretch, (count - left + lanes - 1) / lanes * lanes);
    std::fill_n(sums, length, kHalfWeight);
    for (int first = 0; first < taps; first += kGroup) {
      const uint8_t* row[kGroup];
      int weight[kGroup];
      for (int k = 0; k < kGroup; ++k) {
        row[k] = rows[std::min(first + k, taps - 1)];
        weight[k] = first + k < taps ? weights[first + k] : 0;
      }
      for (int i = 0; i < length; i += lanes) {
        const int x = std::min(left + i, count - lanes);
        std::int32_t* own = sums + i;
        auto s0 = hn::Load(d32, own), s1 = hn::Load(d32, own + quarter),
             s2 = hn::Load(d32, own + 2 * quarter), s3 = hn::Load(d32, own + 3 * quarter);
#pragma GCC unroll 4
        for (int k = 0; k < kGroup; k += 2) {
          add_products(hn::LoadU(d, row[k] + x), hn::LoadU(d, row[k + 1] + x), weight[k],
                       weight[k + 1], s0, s1, s2, s3);
        }
        hn::Store(s0, d32, own);
        hn::Store(s1, d32, own + quarter);
        hn::Store(s2, d32, own + 2 * quarter);
        hn::Store(s3, d32, own + 3 * quarter);
        if (first + kGroup >= taps)
          hn::StoreU(to_bytes<Filter::kWeightBits>(d, s0, s1, s2, s3), d, out + x);
      }
    }
  }
}

#endif

void weigh_rows(const uint8_t* const* rows, const std::int16_t* weights, int taps, int count,
                uint8_t* out) {
#if MOTIFIND_HAS_VECTORS
  if (count >= 1024 && taps > 16) return weigh_long_rows(rows, weights, taps, count, out);
  const auto step = [=](auto d, int x) HWY_ATTR {
    auto s0 = hn::Set(hn::Repartition<std::int32_t, decltype(d)>(), kHalfWeight), s1 = s0, s2 = s0,
         s3 = s0;
    int k = 0;
    for (; k + 1 < taps; k += 2) {
      add_products(hn::LoadU(d, rows[k] + x), hn::LoadU(d, rows[k + 1] + x), weights[k],
                   weights[k + 1], s0, s1, s2, s3);
    }
    if (k < taps)
      add_products(hn::LoadU(d, rows[k] + x), hn::Zero(d), weights[k], 0, s0, s1, s2, s3);
    hn::StoreU(to_bytes<Filter::kWeightBits>(d, s0, s1, s2, s3), d, out + x);
  };
  if (cover(count, step)) return;
#endif
  for (int x = 0; x < count; ++x) {
    int sum = kHalfWeight;
    for (int k = 0; k < taps; ++k) sum += weights[k] * rows[k][x];
    out[x] = std::clamp(sum >> Filter::kWeightBits, 0, 255);
  }
}

void transpose(const uint8_t* in, std::ptrdiff_t in_stride, int width, int height, uint8_t* out,
               std::ptrdiff_t out_stride) {
#if MOTIFIND_HAS_VECTORS
  if (width >= 16 && height >= 16) {
    // A band of 64 rows fills whole cache lines of the output.
    for (int band = 0; band < height; band += 64) {
      for (int next_x = 0; next_x < width; next_x += 16) {
        for (int next_y = band; next_y < std::min(band + 64, height); next_y += 16) {
          const int x = std::min(next_x, width - 16), y = std::min(next_y, height - 16);
          transpose_block(in + y * in_stride + x, in_stride, out + x * out_stride + y, out_stride);
        }
      }
    }
    return;
  }
#endif
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) out[x * out_stride + y] = in[y * in_stride + x];
  }
}

void rgb_to_grey(const uint8_t* rgb, int pixels, uint8_t* grey) {
  constexpr int kRed = 19595, kGreen = 38470, kBlue = 7471, kHalf = 32768;
#if MOTIFIND_HAS_VECTORS
  const auto step = [=](auto d, int x) HWY_ATTR {
    hn::Vec<decltype(d)> red, green, blue;
    hn::LoadInterleaved3(d, rgb + 3 * x, red, green, blue);
    auto s0 = hn::Set(hn::Repartition<std::int32_t, decltype(d)>(), kHalf), s1 = s0, s2 = s0,
         s3 = s0;
    // Green's weight needs more than 15 bits, so each pair takes half of it.
    add_products(red, green, kRed, kGreen / 2, s0, s1, s2, s3);
    add_products(blue, green, kBlue, kGreen / 2, s0, s1, s2, s3);
    hn::StoreU(to_bytes<16>(d, s0, s1, s2, s3), d, grey + x);
  };
  if (cover(pixels, step)) return;
#endif
  for (int x = 0; x < pixels; ++x, rgb += 3) {
    grey[x] = (kRed * rgb[0] + kGreen * rgb[1] + kBlue * rgb[2] + kHalf) >> 16;
  }
}

void pick_bytes(const uint8_t* in, std::ptrdiff_t step, std::span<const int> offsets, int pixels,
                uint8_t* out) {
  const int picked = int(offsets.size());
  int x = 0;
#if MOTIFIND_HAS_VECTORS
  // One shuffle takes as many whole pixels as lie in 16 bytes, and fit in 16.
  const auto [least, most] = std::ranges::minmax(offsets);
  if (step > 0 && most - least < 16 && picked <= 16) {
    const int at_once = std::min(int((15 - (most - least)) / step) + 1, 16 / picked);
    HWY_ALIGN uint8_t sources[16] = {};
    for (int i = 0; i < at_once * picked; ++i) {
      sources[i] = i / picked * step + offsets[i % picked] - least;
    }
    const hn::Full128<uint8_t> d;
    const auto shuffle = hn::Load(d, sources);
    const uint8_t* first = in + least;
    for (; x + 16 < pixels; x += at_once) {
      hn::StoreU(hn::TableLookupBytes(hn::LoadU(d, first + x * step), shuffle), d,
                 out + x * picked);
    }
  }
#endif
  for (int i = 0; i < picked; ++i) {
    const uint8_t* first = in + offsets[i];
    for (int rest = x; rest < pixels; ++rest) out[rest * picked + i] = first[rest * step];
  }
}

void flatten(const uint8_t* in, int colours, int pixels, uint8_t* out) {
#if MOTIFIND_HAS_VECTORS
  const auto rgb_step = [=](auto d, int x) HWY_ATTR {
    hn::Vec<decltype(d)> red, green, blue, alpha;
    hn::LoadInterleaved4(d, in + 4 * x, red, green, blue, alpha);
    hn::StoreInterleaved3(over_white(d, red, alpha), over_white(d, green, alpha),
                          over_white(d, blue, alpha), d, out + 3 * x);
  };
  const auto grey_step = [=](auto d, int x) HWY_ATTR {
    hn::Vec<decltype(d)> grey, alpha;
    hn::LoadInterleaved2(d, in + 2 * x, grey, alpha);
    hn::StoreU(over_white(d, grey, alpha), d, out + x);
  };
  if (colours == 3 ? cover(pixels, rgb_step) : colours == 1 && cover(pixels, grey_step)) return;
#endif
  for (int x = 0; x < pixels; ++x, in += colours + 1) {
    for (int c = 0; c < colours; ++c) *out++ = 255 - ((255 - in[c]) * in[colours] + 127) / 255;
  }
}

}  // namespace motifind::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motifind::kernels {

HWY_EXPORT(weigh_rows);
HWY_EXPORT(transpose);
HWY_EXPORT(rgb_to_grey);
HWY_EXPORT(pick_bytes);
HWY_EXPORT(flatten);

void weigh_rows(const std::uint8_t* const* rows, const std::int16_t* weights, int taps, int count,
                std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(weigh_rows)(rows, weights, taps, count, out);
}

void transpose(const std::uint8_t* in, std::ptrdiff_t in_stride, int width, int height,
               std::uint8_t* out, std::ptrdiff_t out_stride) {
  HWY_DYNAMIC_DISPATCH(transpose)(in, in_stride, width, height, out, out_stride);
}

void rgb_to_grey(const std::uint8_t* rgb, int pixels, std::uint8_t* grey) {
  HWY_DYNAMIC_DISPATCH(rgb_to_grey)(rgb, pixels, grey);
}

void pick_bytes(const std::uint8_t* in, std::ptrdiff_t step, std::span<const int> offsets,
                int pixels, std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(pick_bytes)(in, step, offsets, pixels, out);
}

void flatten(const std::uint8_t* in, int colours, int pixels, std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(flatten)(in, colours, pixels, out);
}

}  // namespace motifind::kernels
#endif
