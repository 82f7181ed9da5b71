// GIF and JPEG 2000. Each is given to its own loader by name, so libvips never guesses a
// format, and its other loaders never see a byte.
#include "image/vips.h"

#include <fmt/core.h>
#include <vips/vips.h>

#include <algorithm>

#include "image/lazy_import.h"
#include "image/readers.h"

namespace motifind {
namespace {

struct Vips {
  static constexpr const char* kLibrary = MOTIFIND_LIBRARY_NAME("libvips.so.42");

  Vips() {
    const auto discard = [](const char*, GLogLevelFlags, const char*, void*) {};
    g_log_set_handler("VIPS", G_LOG_LEVEL_MASK, discard, nullptr);
    if (vips_init("motifind") != 0)
      throw unsupported("this format needs libvips, which cannot start");
    vips_cache_set_max(0);    // Its cache would take a reused buffer for the same file.
    vips_concurrency_set(1);  // The callers already run one picture on each thread.
  }

  MOTIFIND_IMPORT(g_log_set_handler);
  MOTIFIND_IMPORT(g_object_unref);
  MOTIFIND_IMPORT(vips_area_unref);
  MOTIFIND_IMPORT(vips_blob_get);
  MOTIFIND_IMPORT(vips_blob_new);
  MOTIFIND_IMPORT(vips_cache_set_max);
  MOTIFIND_IMPORT(vips_call);
  MOTIFIND_IMPORT(vips_concurrency_set);
  MOTIFIND_IMPORT(vips_error_clear);
  MOTIFIND_IMPORT(vips_image_get_blob);
  MOTIFIND_IMPORT(vips_image_get_n_pages);
  MOTIFIND_IMPORT(vips_image_get_typeof);
  MOTIFIND_IMPORT(vips_init);
  MOTIFIND_IMPORT(vips_profile_load);
  MOTIFIND_IMPORT(vips_region_new);
  MOTIFIND_IMPORT(vips_region_prepare);
  MOTIFIND_IMPORT(vips_type_find);
};

const Vips& vips() {
  static const Vips started;
  return started;
}

struct Release {
  void operator()(VipsBlob* blob) const { vips().vips_area_unref(&blob->area); }
  void operator()(void* object) const { vips().g_object_unref(object); }
};
template <class T>
using Owned = std::unique_ptr<T, Release>;

struct Loader {
  const char* operation;
  std::string_view format;
  /// About what the library behind it holds while it decodes.
  std::size_t bytes_per_pixel;

  /// Reads only the header. `options` are pairs of name and value.
  template <class... Options>
  Owned<VipsImage> open(std::string_view bytes, Options... options) const {
    if (vips().vips_type_find("VipsOperation", operation) == 0) {
      throw unsupported(fmt::format("this copy of libvips does not read {}", format));
    }
    const Owned<VipsBlob> blob(vips().vips_blob_new(nullptr, bytes.data(), bytes.size()));
    VipsImage* image = nullptr;
    // "memory" rules out temporary files.
    check(vips().vips_call(operation, blob.get(), &image, "access", VIPS_ACCESS_SEQUENTIAL,
                           "memory", TRUE, "fail_on", VIPS_FAIL_ON_ERROR, options..., nullptr));
    return Owned<VipsImage>(image);
  }

  /// libvips keeps one error text for all threads, so it may be about another file.
  void check(int status) const {
    if (status == 0) return;
    vips().vips_error_clear();
    throw Error(ErrorCode::bad_input,
                fmt::format("damaged, cut short or an unsupported kind of {}", format));
  }

  /// Returns what the header says.
  Facts draw(const Owned<VipsImage>& image, Canvas& canvas) const;
};

Size size_of(const Owned<VipsImage>& image) { return checked_size(image->Xsize, image->Ysize); }

int pages_of(const Owned<VipsImage>& image) { return vips().vips_image_get_n_pages(image.get()); }

std::string_view profile_of(const Owned<VipsImage>& image) {
  const void* data = nullptr;
  std::size_t size = 0;
  if (vips().vips_image_get_typeof(image.get(), VIPS_META_ICC_NAME) != 0) {
    vips().vips_image_get_blob(image.get(), VIPS_META_ICC_NAME, &data, &size);
  }
  return {static_cast<const char*>(data), size};
}

Facts Loader::draw(const Owned<VipsImage>& image, Canvas& canvas) const {
  const Size size = size_of(image);
  const bool cmyk = image->Type == VIPS_INTERPRETATION_CMYK;
  Layout layout{.size = size,
                .colours = cmyk                ? 4
                           : image->Bands >= 3 ? 3
                                               : 1,
                .inverted = cmyk,
                .profile = profile_of(image)};
  if (image->Bands > layout.colours) layout.alpha = Alpha::straight;
  if (image->BandFmt == VIPS_FORMAT_USHORT) {
    layout.type = SampleType::word;
    layout.depth = {.largest = 65535};
  } else if (image->BandFmt != VIPS_FORMAT_UCHAR) {
    throw unsupported(fmt::format("{} with signed or 32-bit samples", format));
  }
  if (image->Bands != layout.samples()) {
    throw unsupported(fmt::format("{} with {} channels", format, image->Bands));
  }
  canvas.begin(std::move(layout), size.pixels() * bytes_per_pixel);

  constexpr int kBandRows = 16;
  const Owned<VipsRegion> region(vips().vips_region_new(image.get()));
  for (int top = 0; top < size.height; top += kBandRows) {
    const VipsRect band{0, top, size.width, std::min(kBandRows, size.height - top)};
    check(vips().vips_region_prepare(region.get(), &band));
    for (int y = 0; y < band.height; ++y)
      canvas.add_row(region->data + std::size_t(y) * region->bpl);
  }
  return {.size = size, .pages = pages_of(image)};
}

}  // namespace

std::string press_profile() {
  VipsBlob* loaded = nullptr;
  if (vips().vips_profile_load("cmyk", &loaded, nullptr) != 0) return {};
  const Owned<VipsBlob> blob(loaded);
  std::size_t size = 0;
  const void* data = vips().vips_blob_get(loaded, &size);
  return {static_cast<const char*>(data), size};
}

Facts read_gif(std::string_view bytes, Canvas& canvas) {
  constexpr Loader kLoader{"gifload_buffer", "GIF", 12};
  return kLoader.draw(kLoader.open(bytes), canvas);
}

Facts read_jp2(std::string_view bytes, Canvas& canvas) {
  constexpr Loader kLoader{"jp2kload_buffer", "JPEG 2000", 20};
  auto image = kLoader.open(bytes);
  const Size size = size_of(image);
  // Its "pages" are the picture's resolutions, each half the one before.
  int level = 0;
  while (level + 1 < pages_of(image) && size.short_side() >> (level + 1) >= kShortestReducedSide &&
         size.long_side() >> (level + 2) >= canvas.long_side_needed(size)) {
    ++level;
  }
  if (level > 0) image = kLoader.open(bytes, "page", level);
  kLoader.draw(image, canvas);
  return {size};
}

}  // namespace motifind
