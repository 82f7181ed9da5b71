// Room for a file or its pixels.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace motifind {

/// Memory that is not cleared, so that pages which are never used cost nothing. A large block asks
/// for huge pages: a fault for every 4 KB takes several times as long as filling it.
template <class T = std::uint8_t>
std::unique_ptr<T[]> uncleared(std::size_t count) {
  std::unique_ptr<T[]> block(new T[count]);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = 2 << 20;
  void* start = block.get();
  if (std::size_t size = count * sizeof(T); std::align(kHugePage, kHugePage, start, size)) {
    ::madvise(start, size / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
  return block;
}

}  // namespace motifind
