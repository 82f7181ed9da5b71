#include <bit>
#include <deque>
#include <numeric>
#include <random>

#include "copies/alignment.h"
#include "copies/grouping.h"
#include "copies/kernels.h"
#include "support/support.h"

namespace motifind::copies {
namespace {

Image scene(unsigned seed) { return resize(test::noise_image(18, 12, 1, seed, 40, 215), 150, 100); }

/// A crop of a 150 x 100 picture, in any EXIF orientation.
constexpr Box kCrop{31, 9, 105, 70};

struct Shelf {
  std::vector<std::string> files;
  std::deque<Signature> signatures;
  std::vector<Sketch> sketches;

  void add(const Image& image) {
    files.push_back(encode_png(image));
    sketches.push_back({&signatures.emplace_back(signature_of(image)), size_of(image)});
  }

  Gallery gallery() const {
    return {sketches,
            [this](std::uint32_t i, std::size_t pixels) {
              return look_at(files[i], sketches[i].size, pixels);
            },
            [](std::uint32_t, std::uint32_t) { return false; }, std::less()};
  }
};

TEST(Signature, KeepsEachLevelToHalfAStepOfItsOwnRange) {
  for (int range = 0; range < 256; ++range) {
    const int darkest = range % 2 * (255 - range);
    const Image image =
        test::noise_image(kSignatureSide, kSignatureSide, 1, range, darkest, darkest + range);
    const Miniature kept = miniature_of(signature_of(image));
    const int allowed = range < 64 ? 0 : (range + 63) / 126;
    for (std::size_t i = 0; i < kept.size(); ++i) {
      ASSERT_NEAR(kept[i], image.samples()[i], allowed) << range;
    }
  }
}

TEST(Placement, ComposedWithItsInverseIsTheWhole) {
  for (const bool transposed : {false, true}) {
    const Placement placement{{0.9F, 0.2F}, {0.1F, 0.85F}, transposed};
    const Placement whole = placement.part(placement.inverse());
    EXPECT_LT(whole.slack(), 1e-6);
    EXPECT_FALSE(whole.transposed || whole.across.is_reversed() || whole.down.is_reversed());
  }
}

TEST(Align, FindsACropToAFractionOfAPixelOnEveryTarget) {
  test::for_each_simd_target([] {
    const Image outer = scene(1), inner = render(outer.view().crop(kCrop), {}, {53, 35});
    const Alignment fit = align(outer, inner, {{0.19F, 0.92F}, {0.11F, 0.78F}}, 0.01F, 1);
    EXPECT_NEAR(fit.placement.across.from * 150, kCrop.x, 0.2);
    EXPECT_NEAR(fit.placement.down.to * 100, kCrop.y + kCrop.height, 0.2);
    EXPECT_LT(fit.discord, 0.02);
    EXPECT_GT(measure_agreement(render(scene(2), {}, {53, 35}), inner).discord, 0.7);
  });
}

TEST(NearCodes, AgreesWithAPlainLoopOnEveryTarget) {
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> codes(101 + kCodePadding);
  std::ranges::generate(codes, std::ref(random));
  const TermBits query{random(), random()};
  std::vector<std::uint32_t> expected;
  for (std::uint32_t i = 0; i < 101; ++i) {
    if (std::popcount((codes[i] ^ query.negative) & query.firm) <= 15) expected.push_back(i);
  }
  ASSERT_GT(expected.size(), 10U);
  test::for_each_simd_target([&] {
    std::vector<std::uint32_t> found(101);
    found.resize(near_codes(std::span(codes).first(101), query, 15, found));
    EXPECT_EQ(found, expected);
    // Each code is in a bucket of its own. A bucket may be named for its neighbour's sake.
    std::vector<std::uint32_t> starts(102);
    std::iota(starts.begin(), starts.end(), 0);
    const std::span buckets = std::span(expected).first(10);
    EXPECT_EQ(near_buckets(codes.data(), starts.data(), buckets, query, 15), 1023U);
    EXPECT_EQ(near_buckets(codes.data(), starts.data(), buckets, query, 0), 0U);
  });
}

TEST(Groups, HoldACropInEachOrientationOnEveryTargetAndWithAnyThreads) {
  Shelf shelf;
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const Image original = scene(orientation);
    shelf.add(orient(original.view().crop(kCrop), orientation));
    shelf.add(original);
  }
  unsigned threads = 0;
  test::for_each_simd_target([&] {
    std::vector<Group> groups = find_groups(shelf.gallery(), std::nullopt, 1 + threads++ % 3, {});
    ASSERT_EQ(groups.size(), 8U);
    std::ranges::sort(groups, {}, &Group::keeper);
    for (std::uint32_t i = 0; i < 8; ++i) {
      EXPECT_EQ(groups[i].keeper, 2 * i + 1);
      ASSERT_EQ(groups[i].members.size(), 1U);
      EXPECT_EQ(groups[i].members[0].picture, 2 * i);
      EXPECT_THAT(groups[i].members[0].relation.edits[1], testing::Contains(Edit::cropped));
    }
  });
}

TEST(Groups, StopWhenAsked) {
  Shelf shelf;
  shelf.add(scene(1));
  shelf.add(orient(scene(1), 2));
  EXPECT_TRUE(test::fails_with(ErrorCode::cancelled, "interrupted", [&] {
    find_groups(shelf.gallery(), std::nullopt, 1,
                [](const Progress& now) { return now.stage != "comparing"; });
  }));
}

}  // namespace
}  // namespace motifind::copies
