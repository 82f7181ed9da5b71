// Reading many pictures at once within bounded memory. The callbacks run while the memory is
// accounted for, so large files do not multiply it by the number of threads.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "motifind/image.h"

namespace motifind {

/// Calls `use` with the file's bytes. Throws `not_a_picture` after reading only the start of a file
/// that is none. Reasons name no file. `use` may call `with_picture`, but not this again.
void with_picture_file(const std::filesystem::path& path,
                       const std::function<void(std::string_view bytes)>& use);

/// Whether this is a file that starts as a picture does, or that may be one but cannot be read.
bool is_picture_file(const std::filesystem::path& path);

/// Asks for a picture to be flattened on black instead of white.
struct Backdrop {
  bool may_show = false;  ///< Stays false only if the picture is opaque throughout.
};

/// Calls `use` with the result of `decode_picture`. `use` must not decode another picture.
void with_picture(std::string_view bytes, const DecodeOptions& options,
                  const std::function<void(Picture&)>& use, Backdrop* black = nullptr);

/// Both in turn, for a file that the user has named: errors name it, and it may be a pipe.
void with_loaded_picture(const std::filesystem::path& path, const DecodeOptions& options,
                         const std::function<void(Picture&)>& use);

/// `image` at the size that decoding a lossless file of it would give. If it had to be shrunk for
/// that, it lies in `storage`.
ImageView shrunk_as_decoded(ImageView image, const DecodeOptions& options, Image& storage);

}  // namespace motifind
