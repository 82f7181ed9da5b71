#include "collection/examples.h"

#include <fmt/core.h>

#include "collection/features.h"
#include "collection/with_source.h"
#include "image/reading.h"

namespace motifind {
namespace {

ImageView region_of(ImageView image, const Box& box) {
  if (box.x < 0 || box.y < 0 || box.width < 1 || box.height < 1 ||
      box.width > image.width - box.x || box.height > image.height - box.y) {
    throw Error(
        ErrorCode::bad_input,
        fmt::format("the region {},{},{},{} does not lie inside the picture, which is {}x{}", box.x,
                    box.y, box.width, box.height, image.width, image.height));
  }
  return image.crop(box);
}

}  // namespace

Example example_of(const Descriptor& descriptor, const Query& query, bool any_orientation,
                   const std::optional<Box>& region) {
  if (const auto* values = std::get_if<Values>(&query)) {
    if (region || any_orientation) {
      throw Error(ErrorCode::invalid_argument, "a vector cannot be turned or cut to a region");
    }
    return {checked_vector(descriptor, *values)};
  }
  DecodeOptions decoding = descriptor.decode_options();
  if (region) decoding.long_side = 0;
  const Encoding encoding = encoding_of(descriptor.info().kind);
  Example example;
  with_source(std::get<PictureSource>(query), decoding, [&](ImageView image) {
    if (region) image = region_of(image, *region);
    example.push_back(encode_row(descriptor.describe(image), encoding));
    if (!any_orientation) return;
    // `describe` would shrink it so too, but only after each turn of all its pixels.
    Image small;
    image = shrunk_as_decoded(image, descriptor.decode_options(), small);
    for (int orientation = 2; orientation <= 8; ++orientation) {
      example.push_back(encode_row(descriptor.describe(orient(image, orientation)), encoding));
    }
  });
  return example;
}

RankingOptions ranking_for(const Descriptor& descriptor, const SearchOptions& options) {
  if (options.count == 0) throw Error(ErrorCode::invalid_argument, "ask for at least 1 result");
  return {.count = options.count, .rerank = options.rerank && descriptor.info().reranks};
}

}  // namespace motifind
