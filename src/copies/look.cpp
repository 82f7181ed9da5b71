#include "copies/look.h"

#include "base/hash.h"
#include "image/reading.h"

namespace motifind::copies {
namespace {

constexpr std::size_t kMostColourPixels = 60'000;
/// JPEG halves colour and then blurs it, so a finer grid would hold only its noise.
constexpr std::size_t kPixelsPerColour = 9;

void measure_colour(ImageView image, Look& look) {
  const Size size = reduced(
      size_of(image), std::min(kMostColourPixels, size_of(image).pixels() / kPixelsPerColour));
  look.blue = Image(size.width, size.height, 1);
  look.red = Image(size.width, size.height, 1);
  if (image.channels == 1) {
    look.peak = resize(image, size.width, size.height);
    std::ranges::fill(look.blue.samples(), 128);
    std::ranges::fill(look.red.samples(), 128);
    return;
  }
  const Image small = resize(image, size.width, size.height), luma = to_grey(small);
  const std::span rgb = small.samples(), grey = luma.samples();
  const std::span blue = look.blue.samples(), red = look.red.samples();
  look.peak = Image(size.width, size.height, 1);
  const std::span peak = look.peak.samples();
  int strongest = 0;
  for (std::size_t i = 0; i < grey.size(); ++i) {
    red[i] = (257 + rgb[3 * i] - grey[i]) / 2;
    blue[i] = (257 + rgb[3 * i + 2] - grey[i]) / 2;
    peak[i] = std::max({rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]});
    strongest = std::max({strongest, std::abs(red[i] - 128), std::abs(blue[i] - 128)});
  }
  look.has_colour = strongest > 2;
}

Look look_on(Backdrop* black, std::string_view bytes, int long_side) {
  Look look;
  const auto measure = [&](Picture& picture) {
    const std::span samples = picture.image.samples();
    look.size = {picture.width, picture.height};
    look.format = picture.format;
    look.pixel_hash = hash64({reinterpret_cast<const char*>(samples.data()), samples.size()});
    measure_colour(picture.image, look);
    look.grey = picture.image.channels() == 1 ? std::move(picture.image) : to_grey(picture.image);
  };
  with_picture(bytes, {.long_side = long_side}, measure, black);
  look.storage = storage_of(bytes, look.format);
  look.extras = extras_of(bytes, look.format);
  return look;
}

}  // namespace

Look Look::copy() const {
  return {size,       to_grey(grey), to_grey(blue), to_grey(red), to_grey(peak),
          has_colour, storage,       pixel_hash,    format,       extras};
}

bool is_for_web(const Look& look, const Look& other) {
  if (look.format == "avif") return other.storage.samples == Samples::paletted;
  return look.format == "webp" && !look.storage.is_lossless();
}

Size reduced(Size size, std::size_t pixels) {
  if (size.pixels() <= pixels) return size;
  const double scale = std::sqrt(static_cast<double>(pixels) / static_cast<double>(size.pixels()));
  return size.with_long_side(std::max(1, static_cast<int>(size.long_side() * scale)));
}

Look look_at(std::string_view bytes, Size size, std::size_t pixels) {
  const int long_side = reduced(size, pixels).long_side();
  // Black comes first, as that decode tells whether a second one could differ.
  Backdrop black;
  Look on_black = look_on(&black, bytes, long_side);
  if (!black.may_show) return on_black;
  Look look = look_on(nullptr, bytes, long_side);
  if (look.pixel_hash != on_black.pixel_hash) {
    look.on_black = std::make_unique<const Look>(std::move(on_black));
  }
  return look;
}

}  // namespace motifind::copies
