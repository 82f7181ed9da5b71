#include <cstdint>

#include "copies/extras.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::size_t kLeastDecodable = 12;
  if (size < kLeastDecodable) return 0;
  for (const char* format : {"jpeg", "png", "webp", "tiff", "heic"}) {
    motifind::copies::extras_of({reinterpret_cast<const char*>(data), size}, format);
  }
  return 0;
}
