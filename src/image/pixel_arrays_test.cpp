#include "motifind/pixels.h"

#include <array>
#include <string>
#include <vector>

#include "image/test_support.h"
#include "support/support.h"

namespace motifind {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

TEST(PixelArrays, StridesOfEitherSignGiveTheTurnedPicture) {
  const Image image = test::noise_image(37, 21, 3, 1);
  const ImageView view = image;
  const PixelArray upside_down{.data = view.row(20) + std::ptrdiff_t{36} * 3,
                               .width = 37,
                               .height = 21,
                               .channels = 3,
                               .row_stride = -view.stride,
                               .pixel_stride = -3,
                               .channel_stride = 1};
  const Image expected = orient(image, 3);
  const Image read = read_pixels(upside_down);
  EXPECT_THAT(read.samples(), ElementsAreArray(expected.samples()));
}

TEST(PixelArrays, ChannelsMayRunBackwards) {
  const Image bgr = test::noise_image(70, 1, 3, 2);
  const Image rgb = read_pixels({.data = bgr.samples().data() + 2,
                                 .width = 70,
                                 .height = 1,
                                 .channels = 3,
                                 .pixel_stride = 3,
                                 .channel_stride = -1});
  for (std::size_t i = 0; i < 210; ++i) {
    ASSERT_EQ(rgb.samples()[i], bgr.samples()[i + 2 - 2 * (i % 3)]);
  }
}

TEST(PixelArrays, SamplesNeedNoAlignment) {
  const std::array<double, 3> samples = {0, 0.5, 1};
  const std::string shifted =
      "x" + std::string(reinterpret_cast<const char*>(samples.data()), sizeof samples);
  const Image read = read_pixels(
      {.data = &shifted[1], .type = NumberType::f64, .width = 3, .height = 1, .pixel_stride = 8});
  EXPECT_THAT(read.samples(), ElementsAre(0, 128, 255));
}

TEST(PixelArrays, EveryOrderInMemoryGivesTheSamePicture) {
  constexpr int kWidth = 45, kHeight = 38;
  const Image image = test::noise_image(kWidth, kHeight, 3, 3);
  const std::string png = encode_png(image);
  // In samples: row, pixel, channel.
  const std::array<int, 3> orders[] = {{3 * kWidth, 3, 1},
                                       {4 * kWidth, 4, 1},
                                       {3, 3 * kHeight, 1},
                                       {kWidth, 1, kWidth * kHeight},
                                       {1, kHeight, kWidth * kHeight}};
  for (const auto& [row, pixel, channel] : orders) {
    std::vector<std::uint16_t> words(std::size_t{4} * kWidth * kHeight);
    for (int i = 0; i < 3 * kWidth * kHeight; ++i) {
      words[i / 3 / kWidth * row + i / 3 % kWidth * pixel + i % 3 * channel] = image.samples()[i];
    }
    const PixelArray pixels{.data = words.data(),
                            .type = NumberType::u16,
                            .width = kWidth,
                            .height = kHeight,
                            .channels = 3,
                            .row_stride = row * std::ptrdiff_t{2},
                            .pixel_stride = pixel * std::ptrdiff_t{2},
                            .channel_stride = channel * std::ptrdiff_t{2}};
    for (const DecodeOptions options : {DecodeOptions{}, {0, true}, {10, false}, {10, true}}) {
      EXPECT_EQ(test::difference(read_pixels(pixels, options), decode_picture(png, options).image),
                0)
          << row;
    }
  }
}

}  // namespace
}  // namespace motifind
