#include "image/pixel_arrays.h"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <type_traits>
#include <vector>

#include "image/canvas.h"
#include "image/kernels.h"
#include "motifind/error.h"

namespace motifind {
namespace {

template <class From, class To>
To sample_at(const std::uint8_t* place) {
  if constexpr (std::is_same_v<From, bool>) {
    return *place != 0 ? 255 : 0;
  } else {
    From sample;
    std::memcpy(&sample, place, sizeof sample);
    return static_cast<To>(sample);
  }
}

template <class From, class To, int kChannels>
void gather(const std::uint8_t* in, std::ptrdiff_t pixel_stride, std::ptrdiff_t channel_stride,
            int width, To* out) {
  for (int x = 0; x < width; ++x, in += pixel_stride) {
    for (int c = 0; c < kChannels; ++c) *out++ = sample_at<From, To>(in + c * channel_stride);
  }
}

template <class From, class To>
void draw(const PixelArray& pixels, Layout layout, Canvas& canvas) {
  layout.type = SampleType{sizeof(To)};
  if (std::is_integral_v<From>) layout.depth.largest = float(std::numeric_limits<From>::max());
  const Size size = layout.size;
  canvas.begin(std::move(layout));
  constexpr std::ptrdiff_t kBytes = sizeof(From);
  const int channels = pixels.channels;
  const bool is_dense = pixels.pixel_stride == kBytes * channels &&
                        (channels == 1 || pixels.channel_stride == kBytes);
  const auto* first = static_cast<const std::uint8_t*>(pixels.data);
  constexpr bool kKeepsType = std::is_same_v<From, To>;
  const bool is_aligned =
      (reinterpret_cast<std::intptr_t>(first) | pixels.row_stride) % kBytes == 0;
  if (kKeepsType && is_dense && is_aligned) return canvas.add_all_rows(first, pixels.row_stride);

  // As in a view that reverses or leaves out channels.
  const bool is_picked = kKeepsType && pixels.pixel_stride > 0 && pixels.pixel_stride <= 16 &&
                         std::abs(pixels.channel_stride) * (channels - 1) < 16;
  std::vector<int> offsets;
  for (int i = 0; is_picked && i < channels * kBytes; ++i)
    offsets.push_back(int(i / kBytes * pixels.channel_stride + i % kBytes));
  constexpr std::array kGathers = {gather<From, To, 1>, gather<From, To, 2>, gather<From, To, 3>,
                                   gather<From, To, 4>};
  for (int y = 0; y < size.height; ++y) {
    const std::uint8_t* in = first + y * pixels.row_stride;
    auto* out = reinterpret_cast<To*>(canvas.row_buffer());
    if (is_dense) {  // Constant strides let the compiler use vectors.
      gather<From, To, 1>(in, kBytes, 0, size.width * channels, out);
    } else if (is_picked) {
      kernels::pick_bytes(in, pixels.pixel_stride, offsets, size.width, canvas.row_buffer());
    } else {
      kGathers.at(channels - 1)(in, pixels.pixel_stride, pixels.channel_stride, size.width, out);
    }
    canvas.add_row(out);
  }
}

void draw(const PixelArray& pixels, Canvas& canvas) {
  if (pixels.channels < 1 || pixels.channels > 4 || (pixels.cmyk && pixels.channels != 4)) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("a picture cannot have {} channels", pixels.channels));
  }
  Layout layout{.size = checked_size(pixels.width, pixels.height),
                .colours = pixels.channels < 3 ? 1 : 3,
                .inverted = pixels.cmyk,
                .profile = pixels.profile};
  if (pixels.cmyk) layout.colours = 4;
  if (pixels.channels > layout.colours) layout.alpha = Alpha::straight;
  // clang-format off
  switch (pixels.type) {
    case NumberType::boolean: return draw<bool, std::uint8_t>(pixels, layout, canvas);
    case NumberType::u8: return draw<std::uint8_t, std::uint8_t>(pixels, layout, canvas);
    case NumberType::u16: return draw<std::uint16_t, std::uint16_t>(pixels, layout, canvas);
    case NumberType::u32: return draw<std::uint32_t, float>(pixels, layout, canvas);
    case NumberType::u64: return draw<std::uint64_t, float>(pixels, layout, canvas);
    case NumberType::i8: return draw<std::int8_t, float>(pixels, layout, canvas);
    case NumberType::i16: return draw<std::int16_t, float>(pixels, layout, canvas);
    case NumberType::i32: return draw<std::int32_t, float>(pixels, layout, canvas);
    case NumberType::i64: return draw<std::int64_t, float>(pixels, layout, canvas);
    case NumberType::f32: return draw<float, float>(pixels, layout, canvas);
    case NumberType::f64: return draw<double, float>(pixels, layout, canvas);
  }
  // clang-format on
}

bool lies_by_columns(const PixelArray& pixels) {
  return pixels.orientation == 1 && pixels.profile.empty() && !pixels.cmyk && pixels.height > 1 &&
         std::abs(pixels.row_stride) < std::abs(pixels.pixel_stride);
}

/// Reads the array as it lies, and turns it in blocks. Shrinking comes last, since its rounding
/// depends on which way is down.
Image read_by_columns(PixelArray pixels, const DecodeOptions& options) {
  constexpr int kTransposed = 5;
  std::swap(pixels.width, pixels.height);
  std::swap(pixels.row_stride, pixels.pixel_stride);
  const bool grey = options.grey && options.long_side == 0;
  Image upright = orient(read_pixels(pixels, {.grey = grey}), kTransposed);
  if (options.long_side == 0) return upright;
  const ImageView view = upright;
  Canvas canvas(options);
  canvas.begin({.size = {view.width, view.height}, .colours = view.channels});
  canvas.add_all_rows(view.data, view.stride);
  return canvas.finish();
}

}  // namespace

std::optional<ImageView> plain_view(const PixelArray& pixels) {
  const bool is_plain =
      pixels.type == NumberType::u8 && pixels.orientation == 1 && pixels.profile.empty() &&
      pixels.pixel_stride == pixels.channels &&
      (pixels.channels == 1 || (pixels.channels == 3 && pixels.channel_stride == 1));
  if (!is_plain) return std::nullopt;
  const Size size = checked_size(pixels.width, pixels.height);
  return ImageView{static_cast<const std::uint8_t*>(pixels.data), size.width, size.height,
                   pixels.channels, pixels.row_stride};
}

Box upright_bounds(const PixelArray& pixels) {
  const auto [width, height] = checked_size(pixels.width, pixels.height);
  return pixels.orientation < 5 ? Box{0, 0, width, height} : Box{0, 0, height, width};
}

Image read_pixels(const PixelArray& pixels, const DecodeOptions& options) {
  if (lies_by_columns(pixels)) return read_by_columns(pixels, options);
  Canvas canvas(options);
  draw(pixels, canvas);
  Image image = canvas.finish();
  if (pixels.orientation != 1) image = orient(image, pixels.orientation);
  return image;
}

}  // namespace motifind
