#include "image/reading.h"

#include <fcntl.h>
#include <sys/stat.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <system_error>

#include "base/file.h"
#include "base/memory_budget.h"
#include "image/buffer.h"
#include "image/bytes.h"
#include "image/format.h"

namespace motifind {
namespace {

using UseBytes = std::function<void(std::string_view bytes)>;

/// A larger file is mapped, so that only the parts in use take memory. The others are copied,
/// because a mapped file that shrinks or is unplugged ends the process.
constexpr std::size_t kLargestCopiedFile = std::size_t{256} << 20;

MemoryBudget& file_budget() {
  static MemoryBudget budget(std::size_t{64} << 20);
  return budget;
}

/// glibc lets each thread keep the largest blocks that it has freed, which would multiply memory by
/// the threads after all. Once there are many, it is told to hand such blocks back to the system.
struct DecodingThread {
  static constexpr int kMany = 5;
  static inline std::atomic<int> alive = 0;

  DecodingThread() {
    if (++alive != kMany) return;
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 2 << 20);
#endif
  }
  ~DecodingThread() { --alive; }
};

/// Runs an operation of `File`, and leaves the file's name out of its error.
template <class Operation>
auto unnamed(const Operation& operation) {
  try {
    return operation();
  } catch (const Error& error) {
    const std::string_view message = error.what();
    throw Error(error.code(), "cannot be read" + std::string(message.substr(message.rfind(": "))));
  }
}

void with_regular_file(const File& file, std::uint64_t size, const UseBytes& use) {
  std::array<char, kSignatureBytes> start;
  const std::size_t start_size = unnamed([&] { return file.read(start); });
  size = std::max<std::uint64_t>(size, start_size);
  identify({start.data(), start_size}, size);

  const MemoryBudget::Lease lease(file_budget(), size);
  if (size > kLargestCopiedFile) return use(unnamed([&] { return Mapping(file, size); }).bytes());
  const auto bytes = uncleared<char>(size);
  std::copy_n(start.data(), start_size, bytes.get());
  const std::size_t rest =
      unnamed([&] { return file.read({bytes.get() + start_size, size - start_size}); });
  use({bytes.get(), start_size + rest});
}

}  // namespace

void with_picture_file(const std::filesystem::path& path, const UseBytes& use) {
  // Without O_NONBLOCK, opening a named pipe waits for a writer.
  const File file = unnamed([&] { return File(path, O_RDONLY | O_NONBLOCK | O_NOCTTY); });
  struct stat status{};
  if (::fstat(file.descriptor(), &status) != 0) {
    throw Error(ErrorCode::io, "cannot be read: " + std::generic_category().message(errno));
  }
  if (!S_ISREG(status.st_mode)) {
    throw Error(ErrorCode::not_a_picture, S_ISDIR(status.st_mode)
                                              ? "not a picture: it is a folder"
                                              : "not a picture: it is a pipe or device");
  }
  if (!is_named_as_picture(path)) return with_regular_file(file, status.st_size, use);
  try {
    with_regular_file(file, status.st_size, use);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_a_picture) throw;
    throw Error(ErrorCode::bad_input, error.what());
  }
}

bool is_picture_file(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored) || std::filesystem::is_empty(path, ignored))
    return false;
  try {
    with_picture_file(path, [](std::string_view) {});
    return true;
  } catch (const Error& error) {
    return error.code() != ErrorCode::not_a_picture;
  }
}

void with_picture(std::string_view bytes, const DecodeOptions& options,
                  const std::function<void(Picture&)>& use, Backdrop* black) {
  thread_local const DecodingThread counted;
  const Format format = identify(bytes, bytes.size());
  Canvas canvas(options, black);
  Picture picture{.format = std::string(format.name)};
  try {
    const Facts facts = format.read(bytes, canvas);
    picture.image = canvas.finish();
    if (facts.orientation != 1) picture.image = orient(picture.image, facts.orientation);
    picture.width = facts.orientation < 5 ? facts.size.width : facts.size.height;
    picture.height = facts.orientation < 5 ? facts.size.height : facts.size.width;
    picture.pages = facts.pages;
  } catch (const std::bad_alloc&) {
    throw Error(ErrorCode::too_large, "there is not enough memory to decode it");
  }
  use(picture);
}

Picture decode_picture(std::string_view bytes, const DecodeOptions& options) {
  Picture result;
  with_picture(bytes, options, [&](Picture& picture) { result = std::move(picture); });
  return result;
}

void with_loaded_picture(const std::filesystem::path& path, const DecodeOptions& options,
                         const std::function<void(Picture&)>& use) {
  const auto decode = [&](std::string_view bytes) { with_picture(bytes, options, use); };
  try {
    std::error_code missing;  // Opening the file reports it.
    if (!std::filesystem::is_fifo(path, missing)) return with_picture_file(path, decode);
    decode(unnamed([&] { return read_file(path); }));
  } catch (const Error& error) {
    throw naming_file(path, error);
  }
}

Picture load_picture(const std::filesystem::path& path, const DecodeOptions& options) {
  Picture result;
  with_loaded_picture(path, options, [&](Picture& picture) { result = std::move(picture); });
  return result;
}

ImageView shrunk_as_decoded(ImageView image, const DecodeOptions& options, Image& storage) {
  if (!Canvas(options).shrinks({image.width, image.height})) return image;
  return storage = resize_to_long_side(image, options.long_side);
}

}  // namespace motifind
