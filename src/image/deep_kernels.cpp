// The kernels whose samples may have more than 8 bits.
#include <algorithm>
#include <cstring>
#include <type_traits>

#include "image/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/deep_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace motifind::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using std::uint8_t;

/// `count` is a multiple of the lanes, and so small that the excess fits in 32 bits.
template <class D>
HWY_INLINE void widen_spread_by(D d, const float* in, int count, Spread& spread) {
  const hn::RebindToSigned<D> d32;
  auto lowest = hn::Set(d, spread.lowest), highest = hn::Set(d, spread.highest);
  auto excess = hn::Zero(d32);
  for (int x = 0; x < count; x += int(hn::Lanes(d))) {
    const auto value = hn::LoadU(d, in + x);
    const auto counts = hn::Lt(hn::Abs(value), hn::Set(d, 1e30F));
    lowest = hn::Min(lowest, hn::IfThenElse(counts, value, hn::Set(d, Spread().lowest)));
    highest = hn::Max(highest, hn::IfThenElse(counts, value, hn::Set(d, Spread().highest)));
    const auto held =
        hn::Clamp(hn::IfThenElse(counts, value, hn::Set(d, 1)), hn::Set(d, -16), hn::Set(d, 16));
    excess =
        hn::Add(excess, hn::NearestInt(hn::Mul(hn::Sub(held, hn::Set(d, 1)), hn::Set(d, 1024))));
  }
  spread = {hn::GetLane(hn::MinOfLanes(d, lowest)), hn::GetLane(hn::MaxOfLanes(d, highest)),
            spread.excess + hn::GetLane(hn::SumOfLanes(d32, excess))};
}

void widen_spread(const float* in, int count, Spread& spread) {
  constexpr int kBlock = 1 << 16;
  const hn::ScalableTag<float> d;
  const int whole = count - count % int(hn::Lanes(d));
  for (int x = 0; x < whole; x += kBlock)
    widen_spread_by(d, in + x, std::min(kBlock, whole - x), spread);
  widen_spread_by(hn::CappedTag<float, 1>(), in + whole, count - whole, spread);
}

template <class Sample>
HWY_INLINE void narrow(const Sample* in, int count, float black, float gain, uint8_t* out) {
  const auto step = [=](auto d, int x) HWY_ATTR {
    const hn::RebindToSigned<decltype(d)> d32;
    const auto stored = hn::LoadU(hn::Rebind<Sample, decltype(d)>(), in + x);
    hn::Vec<decltype(d)> value;
    if constexpr (std::is_same_v<Sample, float>) {
      value = stored;
    } else {
      value = hn::ConvertTo(d, hn::PromoteTo(d32, stored));
    }
    value = hn::Add(hn::Mul(hn::Sub(value, hn::Set(d, black)), hn::Set(d, gain)), hn::Set(d, 0.5F));
    value = hn::Min(hn::IfThenElseZero(hn::Gt(value, hn::Zero(d)), value), hn::Set(d, 255.0F));
    const hn::Rebind<uint8_t, decltype(d)> d8;
    hn::StoreU(hn::DemoteTo(d8, hn::ConvertTo(d32, value)), d8, out + x);
  };
  const hn::ScalableTag<float> d;
  int x = 0;
  for (const int lanes = int(hn::Lanes(d)); x + lanes <= count; x += lanes) step(d, x);
  for (; x < count; ++x) step(hn::CappedTag<float, 1>(), x);
}

void narrow_words(const std::uint16_t* in, int count, float black, float gain, uint8_t* out) {
  narrow(in, count, black, gain, out);
}

void narrow_floats(const float* in, int count, float black, float gain, uint8_t* out) {
  narrow(in, count, black, gain, out);
}

template <class T>
HWY_INLINE void interleave_as(std::span<const uint8_t* const> planes, int pixels, uint8_t* out) {
  const hn::ScalableTag<T> d;
  const int count = int(planes.size()), lanes = int(hn::Lanes(d));
  int x = 0;
  const auto load = [&](int c) HWY_ATTR {
    return hn::LoadU(d, reinterpret_cast<const T*>(planes[c]) + x);
  };
  T* samples = reinterpret_cast<T*>(out);
  for (; count == 3 && x + lanes <= pixels; x += lanes)
    hn::StoreInterleaved3(load(0), load(1), load(2), d, samples + 3 * x);
  for (; count == 4 && x + lanes <= pixels; x += lanes)
    hn::StoreInterleaved4(load(0), load(1), load(2), load(3), d, samples + 4 * x);
  for (; x < pixels; ++x) {
    for (int c = 0; c < count; ++c)
      std::memcpy(samples + x * count + c, planes[c] + x * sizeof(T), sizeof(T));
  }
}

void interleave(std::span<const uint8_t* const> planes, int sample_bytes, int pixels,
                uint8_t* out) {
  if (sample_bytes == 1) interleave_as<uint8_t>(planes, pixels, out);
  if (sample_bytes == 2) interleave_as<std::uint16_t>(planes, pixels, out);
  if (sample_bytes == 4) interleave_as<float>(planes, pixels, out);
}

}  // namespace motifind::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motifind::kernels {

HWY_EXPORT(widen_spread);
HWY_EXPORT(narrow_words);
HWY_EXPORT(narrow_floats);
HWY_EXPORT(interleave);

void interleave(std::span<const std::uint8_t* const> planes, int sample_bytes, int pixels,
                std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(interleave)(planes, sample_bytes, pixels, out);
}

void widen_spread(const float* in, int count, Spread& spread) {
  HWY_DYNAMIC_DISPATCH(widen_spread)(in, count, spread);
}

void narrow(const std::uint16_t* in, int count, float black, float gain, std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(narrow_words)(in, count, black, gain, out);
}

void narrow(const float* in, int count, float black, float gain, std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(narrow_floats)(in, count, black, gain, out);
}

}  // namespace motifind::kernels
#endif
