#include "base/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "base/text.h"

namespace motifind {
namespace {

/// Calls `transfer(done)` until `size` bytes have moved or it reports the end of the file.
template <class Transfer>
std::size_t transfer_all(std::size_t size, std::string_view action, const File& file,
                         Transfer transfer) {
  std::size_t done = 0;
  while (done < size) {
    const ssize_t moved = transfer(done);
    if (moved == 0) break;
    if (moved > 0) {
      done += moved;
    } else if (errno != EINTR) {
      throw system_error(action, file.path());
    }
  }
  return done;
}

}  // namespace

Error system_error(std::string_view action, const std::filesystem::path& path, int code) {
  return {code == ENOENT ? ErrorCode::not_found : ErrorCode::io,
          fmt::format("{} {}: {}", action, printable(path.native()),
                      std::generic_category().message(code))};
}

Error naming_file(const std::filesystem::path& path, const Error& error) {
  return {error.code(), fmt::format("{}: {}", printable(path.native()), error.what())};
}

File::File(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw system_error("cannot open", path_);
}

File File::duplicate(int descriptor, std::filesystem::path name) {
  File file;
  file.path_ = std::move(name);
  file.descriptor_ = ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (file.descriptor_ < 0) throw system_error("cannot open", file.path_);
  return file;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

FileStamp File::stamp() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) throw system_error("cannot read", path_);
  return stamp_of(status);
}

std::size_t File::read(std::span<char> buffer) const {
  return transfer_all(buffer.size(), "cannot read", *this, [&](std::size_t done) {
    return ::read(descriptor_, buffer.data() + done, buffer.size() - done);
  });
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> buffer) const {
  return transfer_all(buffer.size(), "cannot read", *this, [&](std::size_t done) {
    return ::pread(descriptor_, buffer.data() + done, buffer.size() - done,
                   static_cast<off_t>(offset + done));
  });
}

std::string File::read_rest() const {
  // The spare byte lets the first pass over a regular file see its end.
  std::string bytes(size() + 1, '\0');
  std::size_t filled = read(bytes);
  while (filled == bytes.size()) {
    bytes.resize(2 * bytes.size());
    filled += read(std::span(bytes).subspan(filled));
  }
  bytes.resize(filled);
  return bytes;
}

void File::write(std::string_view bytes) const {
  transfer_all(bytes.size(), "cannot write", *this, [&](std::size_t done) {
    return ::write(descriptor_, bytes.data() + done, bytes.size() - done);
  });
}

void File::write_at(std::uint64_t offset, std::string_view bytes) const {
  transfer_all(bytes.size(), "cannot write", *this, [&](std::size_t done) {
    return ::pwrite(descriptor_, bytes.data() + done, bytes.size() - done,
                    static_cast<off_t>(offset + done));
  });
}

void File::truncate(std::uint64_t size) const {
  if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) {
    throw system_error("cannot write", path_);
  }
}

void File::sync() const {
  if (::fsync(descriptor_) != 0) throw system_error("cannot write", path_);
}

Mapping::Mapping(const File& file, std::size_t size) {
  if (size == 0) return;
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.descriptor(), 0);
  if (start == MAP_FAILED) throw system_error("cannot map", file.path());
  bytes_ = {static_cast<const char*>(start), size};
}

Mapping::~Mapping() {
  if (!bytes_.empty()) ::munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

void Mapping::expect_whole_reads() const {
#ifdef MADV_HUGEPAGE
  ::madvise(const_cast<char*>(bytes_.data()), bytes_.size(), MADV_HUGEPAGE);
#endif
}

Mapping::Mapping(Mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}

std::string read_file(const std::filesystem::path& path) {
  return File(path, O_RDONLY).read_rest();
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  File(path, O_WRONLY | O_CREAT | O_TRUNC).write(bytes);
}

}  // namespace motifind
