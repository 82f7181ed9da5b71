#include "image/colour.h"

#include <lcms2.h>

#include "image/test_support.h"
#include "support/support.h"

namespace motifind {
namespace {

TEST(Colour, TablesAgreeWithLcmsAtFullPrecision) {
  for (const std::string& profile : {display_p3_profile(), bt2020_profile()}) {
    Image image = test::noise_image(300, 200, 3, 1), expected(300, 200, 3);
    cmsHPROFILE from = cmsOpenProfileFromMem(profile.data(), profile.size());
    cmsHPROFILE to = cmsCreate_sRGBProfile();
    cmsHTRANSFORM exact = cmsCreateTransform(from, TYPE_RGB_8, to, TYPE_RGB_8,
                                             INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE);
    cmsDoTransform(exact, image.row(0), expected.row(0), 300 * 200);
    cmsDeleteTransform(exact);
    cmsCloseProfile(from);
    cmsCloseProfile(to);
    EXPECT_LE(
        test::difference(to_srgb(std::move(image), find_transform(profile, 3).get()), expected), 1);
  }
}

}  // namespace
}  // namespace motifind
