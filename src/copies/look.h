// A decoded picture, in the form in which it is compared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "copies/extras.h"
#include "copies/placement.h"
#include "copies/storage.h"
#include "motifind/image.h"

namespace motifind::copies {

/// A glance rules out most false pairs cheaply. A close look decides.
inline constexpr std::size_t kGlancePixels = 50'000;
inline constexpr std::size_t kCloseLookPixels = 5'000'000;

struct Look {
  Size size;  ///< Of the picture in the file.
  Image grey;
  /// B - Y and R - Y, halved, about 128. They are much smaller than `grey`.
  Image blue;
  Image red;
  Image peak;  ///< The highest of R, G and B, at their size.
  bool has_colour = false;
  Storage storage;
  std::uint64_t pixel_hash = 0;
  std::string format;
  Extras extras;
  /// Of a picture that is transparent in part. The rest show it on white.
  std::unique_ptr<const Look> on_black;

  /// Without `on_black`.
  Look copy() const;
  bool is_full_size() const { return grey.width() == size.width && grey.height() == size.height; }
  /// Whether a close look would show no more.
  bool is_close() const { return is_full_size() || grey.samples().size() > kCloseLookPixels / 2; }
  std::size_t bytes() const {
    return (grey.samples().size() + 3 * blue.samples().size()) * (on_black ? 2 : 1);
  }
};

/// A lossy format that is made for the web is seldom a picture's first. AVIF may also be
/// lossless, so it counts only beside a palette.
bool is_for_web(const Look& look, const Look& other);

/// The same shape with at most about this many pixels.
Size reduced(Size size, std::size_t pixels);

/// Decodes a file of `size` to between one and four times `pixels`, or whole if it has fewer.
Look look_at(std::string_view bytes, Size size, std::size_t pixels);

}  // namespace motifind::copies
