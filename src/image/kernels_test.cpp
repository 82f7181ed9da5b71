#include "image/kernels.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "support/support.h"

namespace motifind {
namespace {

using testing::ElementsAre;

constexpr int kWidths[] = {1, 15, 16, 17, 63, 64, 65, 200};

TEST(Kernels, InterleaveTakesOneSampleFromEachPlane) {
  for (const int bytes : {1, 2, 4}) {
    for (const int count : {2, 3, 4, 5}) {
      for (const int width : kWidths) {
        std::vector<std::vector<std::uint8_t>> stored(count);
        std::vector<std::uint8_t> expected;
        for (int i = 0; i < width * count * bytes; ++i) {
          expected.push_back(i % 251);
          stored[i / bytes % count].push_back(expected.back());
        }
        std::vector<const std::uint8_t*> planes(count);
        std::ranges::transform(stored, planes.begin(), [](auto& plane) { return plane.data(); });
        test::for_each_simd_target([&] {
          std::vector<std::uint8_t> out(expected.size());
          kernels::interleave(planes, bytes, width, out.data());
          EXPECT_EQ(out, expected);
        });
      }
    }
  }
}

TEST(Kernels, FlattenRoundsEveryColourAndAlpha) {
  for (const int colours : {1, 3, 4}) {
    std::vector<std::uint8_t> in, expected;
    for (int i = 0; i < 65537; ++i) {
      const int alpha = i >> 8 & 255;
      for (int c = 0; c < colours; ++c) {
        in.push_back(i + 40 * c);
        expected.push_back((in.back() * alpha + 255 * (255 - alpha) + 127) / 255);
      }
      in.push_back(alpha);
    }
    test::for_each_simd_target([&] {
      std::vector<std::uint8_t> out(expected.size());
      kernels::flatten(in.data(), colours, 65537, out.data());
      EXPECT_TRUE(out == expected) << colours;
    });
  }
}

TEST(Kernels, PickBytesTakesAnyOrderAndStep) {
  const std::pair<int, std::vector<int>> cases[] = {
      {3, {2, 1, 0}}, {4, {2, 1, 0}}, {4, {3}}, {1, {0, 0, 0}}, {6, {4, 5, 0, 1}}, {20, {19, 0}}};
  test::for_each_simd_target([&] {
    for (const auto& [step, offsets] : cases) {
      for (const int width : kWidths) {
        Image in = test::noise_image(width * step, 1, 1, width);
        std::vector<std::uint8_t> expected, out(width * offsets.size());
        for (int x = 0; x < width; ++x) {
          for (const int offset : offsets) expected.push_back(in.row(0)[x * step + offset]);
        }
        kernels::pick_bytes(in.row(0), step, offsets, width, out.data());
        EXPECT_EQ(out, expected) << step;
      }
    }
  });
}

TEST(Kernels, WeighRowsIsExactForLongRowsAndManyTaps) {
  for (const auto& [count, taps] : {std::pair{1023, 17}, {1024, 24}, {4097, 17}, {8300, 31}}) {
    Image image = test::noise_image(count, taps, 1, taps);
    std::vector<const std::uint8_t*> rows;
    std::vector<std::int16_t> weights;
    std::vector<int> sums(count, 1 << 13);
    for (int k = 0; k < taps; ++k) {
      rows.push_back(image.row(k));
      weights.push_back(std::int16_t(k * 1237 % 4000 - 1300));
      for (int x = 0; x < count; ++x) sums[x] += weights[k] * rows[k][x];
    }
    for (int& sum : sums) sum = std::clamp(sum >> 14, 0, 255);
    test::for_each_simd_target([&] {
      std::vector<std::uint8_t> out(sums.size());
      kernels::weigh_rows(rows.data(), weights.data(), int(rows.size()), int(out.size()),
                          out.data());
      EXPECT_TRUE(std::ranges::equal(out, sums)) << out.size();
    });
  }
}

TEST(Kernels, TheSpreadLeavesOutMissingData) {
  using Limits = std::numeric_limits<float>;
  std::vector<float> in(200'003, -20);
  in[5] = in[200'001] = Limits::quiet_NaN();
  in[70'000] = -Limits::infinity();
  in[70'001] = 1e31F;
  in[9] = -21;
  in.back() = 1.5;
  test::for_each_simd_target([&] {
    kernels::Spread spread;
    kernels::widen_spread(in.data(), int(in.size()), spread);
    EXPECT_EQ(spread.lowest, -21);
    EXPECT_EQ(spread.highest, 1.5);
    EXPECT_EQ(spread.excess, std::int64_t{199'998} * -17 * 1024 + 512);
  });
}

TEST(Kernels, NarrowUndoesWidening) {
  test::for_each_simd_target([] {
    for (const int white : {255, 1023, 4095, 65535}) {
      std::vector<std::uint16_t> wide;
      std::vector<std::uint8_t> expected, out(259);
      for (int i = 0; i < 259; ++i) {
        expected.push_back(i);
        wide.push_back((expected.back() * white + 127) / 255);
      }
      kernels::narrow(wide.data(), 259, 0, 255.0F / white, out.data());
      EXPECT_EQ(out, expected);
    }
  });
}

TEST(Kernels, NarrowClampsWhatIsNoLevel) {
  using Limits = std::numeric_limits<float>;
  test::for_each_simd_target([] {
    std::vector<float> in{Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), -3, 0, 9};
    in.resize(64);
    std::vector<std::uint8_t> out(64);
    kernels::narrow(in.data(), 64, -1, 100, out.data());
    out.resize(6);
    EXPECT_THAT(out, ElementsAre(0, 255, 0, 0, 100, 255));
  });
}

}  // namespace
}  // namespace motifind
