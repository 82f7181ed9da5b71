#include "search/screen.h"

#include "search/byte_cosines.h"
#include "search/direction_sketch.h"
#include "search/log_sketch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/screen.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace motifind::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using namespace hn;  // SVE's vectors are built-in types, whose operations no argument finds.

std::uint64_t rows_within(const float* scores, float bound) {
  const hn::CappedTag<float, 16> d;
  std::uint64_t rows = 0;
  for (std::size_t i = 0; i < kBlockRows; i += Lanes(d)) {
    std::uint64_t bits = 0;
    StoreMaskBits(d, Le(LoadU(d, scores + i), Set(d, bound)),
                  reinterpret_cast<std::uint8_t*>(&bits));
    rows |= bits << i;
  }
  return rows;
}

}  // namespace motifind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motifind {

HWY_EXPORT(rows_within);

namespace {

/// From here on, arithmetic outweighs reading, and a product of matrices does it best.
constexpr std::size_t kFewestForBatch = 3;

Screen batch_screen(const VectorTable& table, std::span<const std::string_view> vectors) {
  static_assert(CosineBatch::kBlock == kBlockRows);
  if (table.compared % CosineBatch::kBlock != 0) return {};
  return [table, batch = CosineBatch(vectors, table.compared, -CosineBatch::kTolerance)](
             std::size_t first, float* floors) { batch.distances_to(table, first, floors); };
}

}  // namespace

Screen screen_for(const VectorTable& table, Distance distance,
                  std::span<const std::string_view> vectors) {
  if (table.encoding == Encoding::float32) return log_screen(table, distance, vectors);
  if (distance != Distance::cosine) return {};
  return vectors.size() >= kFewestForBatch ? batch_screen(table, vectors)
                                           : direction_screen(table, vectors);
}

std::uint64_t rows_within(const float* scores, float bound) {
  return HWY_DYNAMIC_DISPATCH(rows_within)(scores, bound);
}

}  // namespace motifind
#endif
