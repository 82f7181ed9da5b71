// JPEG XL, through libjxl, which also turns it upright.
#include <jxl/decode_cxx.h>
#include <jxl/version.h>

#include <algorithm>
#include <string>

#include "image/buffer.h"
#include "image/bytes.h"
#include "image/readers.h"

namespace motifind {
namespace {

void check(JxlDecoderStatus status, JxlDecoderStatus expected = JXL_DEC_SUCCESS) {
  if (status == JXL_DEC_NEED_MORE_INPUT) throw truncated();
  if (status != expected) throw damaged("invalid JPEG XL data");
}

JxlDecoderPtr start_decoder(std::string_view bytes, int events) {
  JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
  check(JxlDecoderSubscribeEvents(decoder.get(), events));
  check(JxlDecoderSetInput(decoder.get(), as_samples(bytes), bytes.size()));
  return decoder;
}

/// Of the decoded pixels.
std::string profile_of(const JxlDecoder* decoder) {
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
  const auto ask = [&](auto get, auto... out) {
    check(get(decoder, nullptr, JXL_COLOR_PROFILE_TARGET_DATA, out...));
  };
#else
  const auto ask = [&](auto get, auto... out) {
    check(get(decoder, JXL_COLOR_PROFILE_TARGET_DATA, out...));
  };
#endif
  std::size_t size = 0;
  ask(JxlDecoderGetICCProfileSize, &size);
  std::string profile(size, '\0');
  ask(JxlDecoderGetColorAsICCProfile, reinterpret_cast<std::uint8_t*>(profile.data()), size);
  return profile;
}

/// Lossy files hold absolute colours, which would otherwise come out linear.
void ask_for_srgb(JxlDecoder* decoder, bool grey) {
  const JxlColorEncoding srgb{.color_space = grey ? JXL_COLOR_SPACE_GRAY : JXL_COLOR_SPACE_RGB,
                              .white_point = JXL_WHITE_POINT_D65,
                              .primaries = JXL_PRIMARIES_SRGB,
                              .transfer_function = JXL_TRANSFER_FUNCTION_SRGB,
                              .rendering_intent = JXL_RENDERING_INTENT_RELATIVE};
  check(JxlDecoderSetPreferredColorProfile(decoder, &srgb));
}

int count_frames(std::string_view bytes) {
  const JxlDecoderPtr decoder = start_decoder(bytes, JXL_DEC_FRAME);
  int frames = 0;
  while (JxlDecoderProcessInput(decoder.get()) == JXL_DEC_FRAME) ++frames;
  return std::max(1, frames);
}

}  // namespace

Facts read_jxl(std::string_view bytes, Canvas& canvas) {
  const JxlDecoderPtr owned =
      start_decoder(bytes, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FULL_IMAGE);
  JxlDecoder* decoder = owned.get();
  check(JxlDecoderProcessInput(decoder), JXL_DEC_BASIC_INFO);
  JxlBasicInfo info{.orientation = JXL_ORIENT_IDENTITY};
  check(JxlDecoderGetBasicInfo(decoder, &info));
  const Size size = checked_size(info.xsize, info.ysize);
  for (std::uint32_t i = 0; i < info.num_extra_channels; ++i) {
    JxlExtraChannelInfo channel{};
    check(JxlDecoderGetExtraChannelInfo(decoder, i, &channel));
    if (channel.type == JXL_CHANNEL_BLACK) throw unsupported("JPEG XL in CMYK");
  }
  check(JxlDecoderProcessInput(decoder), JXL_DEC_COLOR_ENCODING);
  if (!info.uses_original_profile) ask_for_srgb(decoder, info.num_color_channels == 1);

  const std::string profile = profile_of(decoder);
  Layout layout{.size = size, .colours = int(info.num_color_channels), .profile = profile};
  if (info.alpha_bits > 0)
    layout.alpha = info.alpha_premultiplied ? Alpha::premultiplied : Alpha::straight;
  // libjxl streams plain lossy pictures, but holds whole planes of 32 bits for the others.
  const int bytes_per_pixel = info.num_extra_channels > 0  ? 44
                              : info.uses_original_profile ? 24
                                                           : 12;
  canvas.begin(layout, size.pixels() * bytes_per_pixel);
  const std::size_t row_bytes = layout.row_bytes();
  const auto rows = uncleared(row_bytes * size.height);
  const JxlPixelFormat format{std::uint32_t(layout.samples()), JXL_TYPE_UINT8, JXL_NATIVE_ENDIAN,
                              0};
  check(JxlDecoderProcessInput(decoder), JXL_DEC_NEED_IMAGE_OUT_BUFFER);
  check(JxlDecoderSetImageOutBuffer(decoder, &format, rows.get(), row_bytes * size.height));
  check(JxlDecoderProcessInput(decoder), JXL_DEC_FULL_IMAGE);
  canvas.add_all_rows(rows.get(), std::ptrdiff_t(row_bytes));
  return {.size = size, .pages = info.have_animation ? count_frames(bytes) : 1};
}

}  // namespace motifind
