// Preloaded into a process, this keeps Highway from choosing any target better than AVX2.
#include <hwy/targets.h>

namespace {

// A better target has a lower bit.
[[gnu::constructor]] void hold_to_avx2() { hwy::DisableTargets(HWY_AVX2 - 1); }

}  // namespace
