// Files by descriptor, with errors that name them.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "base/file_stamp.h"
#include "motifind/error.h"

namespace motifind {

/// "ACTION PATH: the system's reason", as `not_found` or `io`.
Error system_error(std::string_view action, const std::filesystem::path& path, int code = errno);

/// The same error, with "PATH: " before its message.
Error naming_file(const std::filesystem::path& path, const Error& error);

class File {
 public:
  /// `flags` are those of open(2).
  File(std::filesystem::path path, int flags);
  /// A duplicate of a descriptor that is open already. Errors call it `name`.
  static File duplicate(int descriptor, std::filesystem::path name);
  ~File();
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;

  int descriptor() const { return descriptor_; }
  const std::filesystem::path& path() const { return path_; }
  FileStamp stamp() const;
  std::uint64_t size() const { return stamp().size; }

  /// Fills `buffer` from the current position. Returns less than its size only at the end.
  std::size_t read(std::span<char> buffer) const;
  std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;
  /// Everything from the current position on; a pipe works too.
  std::string read_rest() const;
  void write(std::string_view bytes) const;
  void write_at(std::uint64_t offset, std::string_view bytes) const;
  void truncate(std::uint64_t size) const;
  /// Returns once what was written would survive a power cut. On a folder, its names do.
  void sync() const;

 private:
  File() = default;

  std::filesystem::path path_;
  int descriptor_ = -1;
};

/// The first bytes of a file, mapped read-only. It outlives the file's name and descriptor.
class Mapping {
 public:
  Mapping() = default;
  /// The file must hold at least `size` bytes.
  Mapping(const File& file, std::size_t size);
  ~Mapping();
  Mapping(Mapping&& other) noexcept;
  Mapping& operator=(Mapping&&) = delete;

  std::string_view bytes() const { return bytes_; }
  /// For a file that is always read whole: asks for huge pages, which are far quicker to map.
  void expect_whole_reads() const;

 private:
  std::string_view bytes_;
};

std::string read_file(const std::filesystem::path& path);

/// Creates or overwrites the file.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace motifind
