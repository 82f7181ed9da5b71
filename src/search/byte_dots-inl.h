// Dot products of bytes, which Highway 1.0.3 lacks. They are exact, so every CPU gives the same.
// Highway includes this once for each target. Its one-lane target has none of it.
#if defined(MOTIFIND_BYTE_DOTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef MOTIFIND_BYTE_DOTS_INL_H
#undef MOTIFIND_BYTE_DOTS_INL_H
#else
#define MOTIFIND_BYTE_DOTS_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace motifind::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using namespace hn;  // SVE's vectors are built-in types, whose operations no argument finds.

#if HWY_TARGET != HWY_SCALAR

/// A width that is known when compiling, also where the CPU's own is not. On SVE_256,
/// Highway 1.0.3's ConcatEven is right only for whole vectors.
inline constexpr std::size_t kByteLanes =
    HWY_TARGET == HWY_SVE_256 ? 32 : (HWY_HAVE_SCALABLE ? 16 : HWY_MIN(HWY_MAX_BYTES, 64));
inline constexpr std::size_t kSumLanes = kByteLanes / 4;
using ByteTag = hn::FixedTag<std::int8_t, kByteLanes>;
using UnsignedByteTag = hn::RebindToUnsigned<ByteTag>;
using SumTag = hn::Repartition<std::int32_t, ByteTag>;
using RealTag = hn::Repartition<float, ByteTag>;
using Bytes = hn::Vec<ByteTag>;
using Sums = hn::Vec<SumTag>;

HWY_INLINE Bytes load_bytes(const void* first) {
  return LoadU(ByteTag(), static_cast<const std::int8_t*>(first));
}

/// Asks for the memory that a scan will reach a while after these bytes. It need not exist.
HWY_INLINE void read_ahead(const void* first, std::size_t bytes) {
  constexpr std::size_t kDistance = 8192;
  for (std::size_t at = 0; at < bytes; at += 64) {
    hwy::Prefetch(static_cast<const char*>(first) + kDistance + at);
  }
}

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
#define MOTIFIND_X86(operation) _mm512_##operation
#elif HWY_ARCH_X86 && HWY_TARGET == HWY_AVX2
#define MOTIFIND_X86(operation) _mm256_##operation
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
#define MOTIFIND_X86(operation) _mm_##operation
#endif

/// Each lane of `sums` gains the products of its four bytes of `a` and `b`. None of `a` is
/// negative.
HWY_INLINE Sums add_positive_dots(Sums sums, Bytes a, Bytes b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  // Highway 1.0.3 checks that the CPU has this instruction, but does not enable its intrinsic.
  asm("vpdpbusd %2, %1, %0" : "+v"(sums.raw) : "v"(a.raw), "vm"(b.raw));
  return sums;
#elif defined(MOTIFIND_X86)
  const auto pairs = MOTIFIND_X86(maddubs_epi16)(a.raw, b.raw);
  return Add(sums, Sums{MOTIFIND_X86(madd_epi16)(pairs, MOTIFIND_X86(set1_epi16)(1))});
#else
  const hn::RepartitionToWide<ByteTag> d16;
  const auto low = [&](Bytes v) HWY_ATTR { return ShiftRight<8>(ShiftLeft<8>(BitCast(d16, v))); };
  const auto high = [&](Bytes v) HWY_ATTR { return ShiftRight<8>(BitCast(d16, v)); };
  const Sums pairs = BitCast(SumTag(), Add(Mul(low(a), low(b)), Mul(high(a), high(b))));
  return Add(sums, Add(ShiftRight<16>(pairs), ShiftRight<16>(ShiftLeft<16>(pairs))));
#endif
}

/// The same for any bytes from -127 to 127. The work on `a` is shared by calls that share it.
HWY_INLINE Sums add_dots(Sums sums, Bytes a, Bytes b) {
#if !defined(MOTIFIND_X86)
  return add_positive_dots(sums, a, b);  // Its portable form takes either sign.
#elif HWY_TARGET <= HWY_AVX3
  const auto negative = _mm512_movepi8_mask(a.raw);
  const Bytes signed_b{_mm512_mask_sub_epi8(b.raw, negative, _mm512_setzero_si512(), b.raw)};
  return add_positive_dots(sums, Abs(a), signed_b);
#else
  return add_positive_dots(sums, Abs(a), Bytes{MOTIFIND_X86(sign_epi8)(b.raw, a.raw)});
#endif
}

#undef MOTIFIND_X86

/// Where the CPU takes `a` up to 255, shifting it there is quicker than moving its sign to `b`.
inline constexpr std::int32_t kByteBias = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL ? 128 : 0;

/// As `add_dots`, with kByteBias added to each byte of `a`.
HWY_INLINE Sums add_biased_dots(Sums sums, Bytes a, Bytes b) {
  if constexpr (kByteBias == 0) return add_dots(sums, a, b);
  return add_positive_dots(sums, Xor(a, Set(ByteTag(), -128)), b);
}

/// Lane i is the total of `sums_of(first + i)`. Adding neighbours in rounds costs a third of what
/// totalling each alone would.
template <std::size_t kCount = kSumLanes, class SumsOf>
HWY_INLINE Sums total_each(std::size_t first, const SumsOf& sums_of) {
  if constexpr (kCount == 1) {
    return sums_of(first);
  } else {
    const Sums low = total_each<kCount / 2>(first, sums_of);
    const Sums high = total_each<kCount / 2>(first + kCount / 2, sums_of);
    return Add(ConcatEven(SumTag(), high, low), ConcatOdd(SumTag(), high, low));
  }
}

#endif

}  // namespace motifind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
