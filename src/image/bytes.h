// Reading a file's fields, with every access checked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "motifind/error.h"

namespace motifind {

inline Error truncated() { return {ErrorCode::bad_input, "the file is cut short"}; }
inline Error damaged(const std::string& what) { return {ErrorCode::bad_input, "damaged: " + what}; }
inline Error unsupported(const std::string& kind) {
  return {ErrorCode::bad_input, "not supported: " + kind};
}

inline const std::uint8_t* as_samples(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

/// Reading beyond the end throws `truncated()`.
struct Bytes {
  std::string_view all;
  bool big_endian = false;

  std::string_view slice(std::uint64_t at, std::uint64_t size) const {
    if (at > all.size() || size > all.size() - at) throw truncated();
    return all.substr(at, size);
  }
  std::string_view from(std::uint64_t at) const { return all.substr(slice(0, at).size()); }

  std::uint32_t number(std::uint64_t at, int size) const {
    const std::uint8_t* digits = as_samples(slice(at, size));
    std::uint32_t value = 0;
    for (int i = 0; i < size; ++i) value = value << 8 | digits[big_endian ? i : size - 1 - i];
    return value;
  }
  int u8(std::uint64_t at) const { return int(number(at, 1)); }
  int u16(std::uint64_t at) const { return int(number(at, 2)); }
  std::uint32_t u32(std::uint64_t at) const { return number(at, 4); }
};

/// Sample `index` of a row whose samples take 1 to 32 bits each, highest bit first.
inline std::uint32_t packed_sample(const std::uint8_t* row, std::size_t index, int bits) {
  const std::size_t end = (index + 1) * bits;
  std::uint64_t window = 0;
  for (std::size_t byte = index * bits / 8; byte * 8 < end; ++byte)
    window = window << 8 | row[byte];
  return std::uint32_t(window >> (-end % 8) & ((std::uint64_t{1} << bits) - 1));
}

}  // namespace motifind
