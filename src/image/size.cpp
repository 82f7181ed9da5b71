#include "image/size.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "image/bytes.h"
#include "motifind/image.h"

namespace motifind {

Size Size::with_long_side(int side) const {
  const std::int64_t longest = long_side();
  const auto scaled = [&](std::int64_t length) {
    return std::max(1, int((length * side + longest / 2) / longest));
  };
  return {scaled(width), scaled(height)};
}

bool Size::has_shape_of(Size larger) const {
  const Size expected = larger.with_long_side(long_side());
  return std::abs(expected.width - width) <= 1 && std::abs(expected.height - height) <= 1;
}

Size checked_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) throw damaged("the picture has no pixels");
  if (width > kMaxPictureSide || height > kMaxPictureSide || width * height > kMaxPicturePixels) {
    throw Error(
        ErrorCode::too_large,
        fmt::format("{}x{} pixels is beyond the limit of {} megapixels and {} pixels a side", width,
                    height, kMaxPicturePixels / 1'000'000, grouped_digits(kMaxPictureSide)));
  }
  return {int(width), int(height)};
}

}  // namespace motifind
