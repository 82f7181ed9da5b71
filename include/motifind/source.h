// The ways of handing motifind a picture, and what can be had from one without an index.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "motifind/descriptor.h"
#include "motifind/error.h"
#include "motifind/image.h"
#include "motifind/pixels.h"
#include "motifind/progress.h"

namespace motifind {

/// The borrowed bytes of a picture file.
struct EncodedPicture {
  std::string_view bytes;
  std::string name;  ///< What errors call it. May be empty.
};

using PictureSource = std::variant<std::filesystem::path, EncodedPicture, ImageView, PixelArray>;

/// One item of a batch. A bad item does not fail the others.
template <class T>
using Outcome = std::variant<T, Error>;

/// Decodes no more than the descriptor needs. Errors name the source.
Values describe(const Descriptor& descriptor, const PictureSource& source);

/// `threads` = 0 uses every CPU.
std::vector<Outcome<Values>> describe_all(const Descriptor& descriptor,
                                          std::span<const PictureSource> sources,
                                          unsigned threads = 0,
                                          const ProgressCallback& progress = {});

/// The upright picture's width and height, as a box at 0, 0.
Box bounds_of(const PictureSource& source);

std::vector<PatternMap> pattern_maps(const Descriptor& descriptor, const PictureSource& source);

/// The picture shrunk to at most this long side.
Image thumbnail(const PictureSource& source, int long_side);

}  // namespace motifind
