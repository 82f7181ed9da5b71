#include "image/tiff_file.h"

#include <algorithm>
#include <charconv>
#include <cstdio>

#include "base/text.h"
#include "image/bytes.h"
#include "image/tags.h"

namespace motifind {

TiffFile::TiffFile(std::string_view bytes) : bytes_(bytes) {
  static constexpr auto kOwner = [](thandle_t handle) -> TiffFile& {
    return *static_cast<TiffFile*>(handle);
  };
  const auto keep_error = [](TIFF*, void* handle, const char*, const char* format, va_list values) {
    char message[200];
    std::vsnprintf(message, sizeof message, format, values);
    kOwner(handle).error_ = message;
    return 1;
  };
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  const auto read = [](thandle_t handle, void* out, tmsize_t count) {
    TiffFile& file = kOwner(handle);
    const std::size_t at = std::min<std::uint64_t>(file.position_, file.bytes_.size());
    const std::size_t copied = file.bytes_.copy(static_cast<char*>(out), count, at);
    file.position_ += copied;
    return tmsize_t(copied);
  };
  const auto write = [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; };
  const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
    TiffFile& file = kOwner(handle);
    if (whence != SEEK_SET) offset += whence == SEEK_CUR ? file.position_ : file.bytes_.size();
    return file.position_ = offset;
  };
  const auto close = [](thandle_t) { return 0; };
  const auto length = [](thandle_t handle) -> toff_t { return kOwner(handle).bytes_.size(); };
  const auto map = [](thandle_t handle, void** start, toff_t* count) {
    *start = const_cast<char*>(kOwner(handle).bytes_.data());
    *count = kOwner(handle).bytes_.size();
    return 1;
  };
  const auto unmap = [](thandle_t, void*, toff_t) {};

  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
  // "O" reads a directory's strip offsets only on demand, which makes counting pages quick.
  tiff_.reset(TIFFClientOpenExt("TIFF", "rO", this, read, write, seek, close, length, map, unmap,
                                options.get()));
  // Most programs write the directory last.
  const Bytes header{bytes, bytes.starts_with("MM")};
  if (!tiff_ && header.u16(2) == TIFF_VERSION_CLASSIC && header.u32(4) >= bytes.size()) {
    throw truncated();
  }
  check(tiff_ != nullptr);
}

bool TiffFile::lacks_tag(int tag) const {
  const TagDirectory first(bytes_);
  return first.has(TIFFTAG_IMAGEWIDTH) && !first.has(tag);
}

Size TiffFile::size() const {
  return checked_size(field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                      field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
}

std::string_view TiffFile::profile() const {
  std::uint32_t length = 0;
  const char* data = nullptr;
  TIFFGetField(get(), TIFFTAG_ICCPROFILE, &length, &data);
  return {data, length};
}

int TiffFile::noted_number(std::string_view key) const {
  const std::string_view notes = field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  int number = 0;
  if (const std::size_t at = notes.find(key); at != std::string_view::npos) {
    std::from_chars(notes.data() + at + key.size(), notes.data() + notes.size(), number);
  }
  return number;
}

void TiffFile::check(bool succeeded) const {
  if (!succeeded) throw damaged(error_.empty() ? "unreadable TIFF data" : printable(error_));
}

void TiffFile::require_all_data() const {
  const std::uint32_t count =
      TIFFIsTiled(get()) ? TIFFNumberOfTiles(get()) : TIFFNumberOfStrips(get());
  // Old-style JPEG writers are known for wrong byte counts.
  if (field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_OJPEG) return;
  std::uint32_t left_out = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (is_left_out(i) && ++left_out < count) continue;
    const std::uint64_t length = TIFFGetStrileByteCount(get(), i);
    if (length == 0) throw damaged("a strip or tile has no data");
    Bytes{bytes_}.slice(TIFFGetStrileOffset(get(), i), length);
  }
}

bool TiffFile::is_left_out(std::uint32_t tile) const {
  int failed = 0;
  return TIFFIsTiled(get()) && TIFFGetStrileByteCountWithErr(get(), tile, &failed) == 0 &&
         !failed && TIFFGetStrileOffsetWithErr(get(), tile, &failed) == 0 && !failed;
}

bool TiffFile::has_plain_strips() const {
  return !TIFFIsTiled(get()) &&
         field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE &&
         field<std::uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_LSB2MSB;
}

const std::uint8_t* TiffFile::strip_bytes(std::uint32_t strip, std::uint64_t at,
                                          std::uint64_t count) const {
  const Bytes stored{
      Bytes{bytes_}.slice(TIFFGetStrileOffset(get(), strip), TIFFGetStrileByteCount(get(), strip))};
  return as_samples(stored.slice(at, count));
}

const std::uint8_t* TiffFile::plain_rows(int sample_bytes) const {
  if (!has_plain_strips() || (sample_bytes > 1 && TIFFIsByteSwapped(get()))) return nullptr;
  const std::uint64_t start = TIFFGetStrileOffset(get(), 0), strip = TIFFStripSize64(get());
  const std::uint64_t total = TIFFScanlineSize64(get()) * size().height;
  for (std::uint32_t i = 0; i < TIFFNumberOfStrips(get()); ++i) {
    if (TIFFGetStrileOffset(get(), i) != start + i * strip ||
        TIFFGetStrileByteCount(get(), i) < std::min(strip, total - i * strip)) {
      return nullptr;
    }
  }
  const std::uint8_t* first = as_samples(Bytes{bytes_}.slice(start, total));
  return reinterpret_cast<std::uintptr_t>(first) % sample_bytes == 0 ? first : nullptr;
}

}  // namespace motifind
