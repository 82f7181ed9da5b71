#include "image/png_rows.h"

#include <libdeflate.h>

#include <algorithm>
#include <string>

#include "image/buffer.h"
#include "image/bytes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/png_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace motifind::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// out = in + predict(left, above, above left). Each pixel needs the one before, so a vector holds
/// just one, of `step` <= 8 bytes; the rows need 8 spare bytes after their `count`.
template <class Predict>
HWY_INLINE void add_predictions(const std::uint8_t* in, const std::uint8_t* above, int count,
                                int step, std::uint8_t* out, const Predict& predict) {
  const hn::CappedTag<std::int16_t, 8> d;
  const hn::Rebind<std::uint8_t, decltype(d)> d8;
  for (int first = 0; first < step; first += int(hn::Lanes(d))) {
    auto left = hn::Zero(d), corner = hn::Zero(d);
    for (int x = first; x < count; x += step) {
      const auto up = hn::PromoteTo(d, hn::LoadU(d8, above + x));
      const auto difference = hn::PromoteTo(d, hn::LoadU(d8, in + x));
      left = hn::And(hn::Add(difference, predict(left, up, corner)), hn::Set(d, 255));
      hn::StoreU(hn::DemoteTo(d8, left), d8, out + x);
      corner = up;
    }
  }
}

void undo_filter(int filter, const std::uint8_t* in, const std::uint8_t* above, int count, int step,
                 std::uint8_t* out) {
  const auto sub = [](auto left, auto, auto) HWY_ATTR { return left; };
  const auto average = [](auto left, auto up, auto)
                           HWY_ATTR { return hn::ShiftRight<1>(hn::Add(left, up)); };
  const auto paeth = [](auto left, auto up, auto corner) HWY_ATTR {
    const auto from_left = hn::Abs(hn::Sub(up, corner));
    const auto from_up = hn::Abs(hn::Sub(left, corner));
    const auto from_corner = hn::Abs(hn::Add(left, hn::Sub(up, hn::Add(corner, corner))));
    return hn::IfThenElse(hn::Gt(from_left, hn::Min(from_up, from_corner)),
                          hn::IfThenElse(hn::Gt(from_up, from_corner), corner, up), left);
  };
  if (filter == 0) std::copy_n(in, count, out);
  if (filter == 1) add_predictions(in, above, count, step, out, sub);
  for (int x = 0; filter == 2 && x < count; ++x) out[x] = in[x] + above[x];
  if (filter == 3) add_predictions(in, above, count, step, out, average);
  if (filter == 4) add_predictions(in, above, count, step, out, paeth);
}

}  // namespace motifind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motifind {

HWY_EXPORT(undo_filter);

std::vector<std::string_view> png_chunks(std::string_view file, std::string_view type) {
  const Bytes bytes{file, true};
  std::vector<std::string_view> found;
  for (std::uint64_t at = 8; at + 12 <= file.size(); at += std::uint64_t{bytes.u32(at)} + 12) {
    const std::string_view own_type = bytes.slice(at + 4, 4);
    if (own_type == "IEND") break;
    if (own_type == type) found.push_back(file.substr(at + 8, bytes.u32(at)));
  }
  return found;
}

bool draw_png_rows(std::string_view file, Size size, std::size_t row_bytes, bool words,
                   Canvas& canvas) {
  constexpr std::size_t kSpare = 8;
  std::string compressed;
  compressed.reserve(file.size());
  for (const std::string_view chunk : png_chunks(file, "IDAT")) compressed += chunk;
  const std::size_t stride = row_bytes + 1;  // Each row starts with its filter.
  const auto filtered = uncleared(stride * size.height + kSpare);
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater || libdeflate_zlib_decompress(inflater.get(), compressed.data(), compressed.size(),
                                              filtered.get(), stride * size.height, nullptr) != 0) {
    return false;
  }

  const int step = std::max(1, int(row_bytes / size.width));
  std::vector<std::uint8_t> row(row_bytes + kSpare), above(row);
  for (int y = 0; y < size.height; ++y, row.swap(above)) {
    const std::uint8_t* in = &filtered[y * stride];
    if (in[0] > 4) throw damaged("invalid filter in a PNG row");
    HWY_DYNAMIC_DISPATCH(undo_filter)(in[0], in + 1, above.data(), int(row_bytes), step,
                                      row.data());
    if (words) {
      auto* out = reinterpret_cast<std::uint16_t*>(canvas.row_buffer());
      for (std::size_t i = 0; i < row_bytes / 2; ++i) out[i] = row[2 * i] << 8 | row[2 * i + 1];
      canvas.add_row(out);
    } else {
      canvas.add_row(row.data());
    }
  }
  return true;
}

}  // namespace motifind
#endif
