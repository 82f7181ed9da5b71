#include "motifind/source.h"

#include <algorithm>

#include "base/file.h"
#include "base/parallel.h"
#include "collection/with_source.h"
#include "image/pixel_arrays.h"
#include "image/reading.h"

namespace motifind {
namespace fs = std::filesystem;

namespace {

/// For a source that is a file or its bytes.
void with_decoded(const PictureSource& source, const DecodeOptions& options,
                  const std::function<void(Picture&)>& use) {
  const auto* encoded = std::get_if<EncodedPicture>(&source);
  if (!encoded) return with_loaded_picture(std::get<fs::path>(source), options, use);
  try {
    with_picture(encoded->bytes, options, use);
  } catch (const Error& error) {
    throw encoded->name.empty() ? error : naming_file(encoded->name, error);
  }
}

}  // namespace

void with_source(const PictureSource& source, const DecodeOptions& options,
                 const std::function<void(ImageView)>& use) {
  if (const auto* view = std::get_if<ImageView>(&source)) return use(*view);
  if (const auto* pixels = std::get_if<PixelArray>(&source)) {
    // One that may be shrunk goes the way that a file does, so that the two agree.
    const auto view = options.long_side == 0 ? plain_view(*pixels) : std::nullopt;
    return view ? use(*view) : use(read_pixels(*pixels, options));
  }
  with_decoded(source, options, [&](const Picture& picture) { use(picture.image); });
}

Box bounds_of(const PictureSource& source) {
  if (const auto* view = std::get_if<ImageView>(&source)) return {0, 0, view->width, view->height};
  if (const auto* pixels = std::get_if<PixelArray>(&source)) return upright_bounds(*pixels);
  Box bounds;
  with_decoded(source, {.long_side = 1, .grey = true},
               [&](const Picture& picture) { bounds = {0, 0, picture.width, picture.height}; });
  return bounds;
}

Values describe(const Descriptor& descriptor, const PictureSource& source) {
  Values values;
  with_source(source, descriptor.decode_options(),
              [&](ImageView image) { values = descriptor.describe(image); });
  return values;
}

std::vector<Outcome<Values>> describe_all(const Descriptor& descriptor,
                                          std::span<const PictureSource> sources, unsigned threads,
                                          const ProgressCallback& progress) {
  std::vector<Outcome<Values>> outcomes(sources.size());
  parallel_for(sources.size(), threads, "describing", progress, [&](std::size_t i, unsigned) {
    try {
      outcomes[i] = describe(descriptor, sources[i]);
    } catch (const Error& error) {
      outcomes[i] = error;
    }
  });
  return outcomes;
}

std::vector<PatternMap> pattern_maps(const Descriptor& descriptor, const PictureSource& source) {
  std::vector<PatternMap> maps;
  with_source(source, descriptor.decode_options(),
              [&](ImageView image) { maps = descriptor.pattern_maps(image); });
  return maps;
}

Image thumbnail(const PictureSource& source, int long_side) {
  if (long_side < 1) throw Error(ErrorCode::invalid_argument, "a thumbnail has at least 1 pixel");
  Image small;
  with_source(source, {.long_side = long_side}, [&](ImageView image) {
    small = resize_to_long_side(image, std::min(long_side, std::max(image.width, image.height)));
  });
  return small;
}

}  // namespace motifind
