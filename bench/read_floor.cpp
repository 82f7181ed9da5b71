// The floor for a scan: a pass that only reads. The suites call it through ctypes.
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "base/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "read_floor.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace motifind::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

std::uint64_t sum_words(const std::uint64_t* words, std::size_t count) {
  const hn::ScalableTag<std::uint64_t> d;
  auto sums = hn::Zero(d);
  for (std::size_t i = 0; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    sums = hn::Add(sums, hn::LoadU(d, words + i));
  }
  return hn::GetLane(hn::SumOfLanes(d, sums));
}

}  // namespace motifind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motifind {

HWY_EXPORT(sum_words);

extern "C" [[gnu::visibility("default")]] std::uint64_t read_words(const std::uint64_t* words,
                                                                   std::size_t count,
                                                                   unsigned threads) {
  constexpr std::size_t kTaskWords = 1 << 19;
  std::atomic<std::uint64_t> sum = 0;
  parallel_for(hwy::DivCeil(count, kTaskWords), threads, [&](std::size_t task, unsigned) {
    const std::size_t first = task * kTaskWords;
    sum += HWY_DYNAMIC_DISPATCH(sum_words)(words + first, HWY_MIN(kTaskWords, count - first));
  });
  return sum;
}

}  // namespace motifind
#endif
