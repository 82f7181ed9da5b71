#include <libdeflate.h>

#include <algorithm>
#include <functional>

#include "image/buffer.h"
#include "image/jpeg_codec.h"
#include "image/size.h"
#include "motifind/image.h"

namespace motifind {
namespace {

/// A libjpeg destination that grows a string.
struct StringDestination : jpeg_destination_mgr {
  StringDestination() : jpeg_destination_mgr{} {
    init_destination = [](j_compress_ptr jpeg) { of(jpeg).grow(); };
    empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
      of(jpeg).grow();
      return TRUE;
    };
    term_destination = [](j_compress_ptr jpeg) {
      of(jpeg).bytes.resize(of(jpeg).bytes.size() - jpeg->dest->free_in_buffer);
    };
  }
  static StringDestination& of(j_compress_ptr jpeg) {
    return *static_cast<StringDestination*>(jpeg->dest);
  }
  void grow() {
    const std::size_t filled = bytes.size();
    bytes.resize(2 * filled + 16384);
    next_output_byte = reinterpret_cast<JOCTET*>(&bytes[filled]);
    free_in_buffer = bytes.size() - filled;
  }

  std::string bytes;
};

std::string big_endian(std::uint32_t number) {
  return {char(number >> 24), char(number >> 16), char(number >> 8), char(number)};
}

void append_chunk(std::string& png, std::string_view type, std::string_view data) {
  png += big_endian(data.size());
  const std::size_t start = png.size();
  png.append(type).append(data);
  png += big_endian(libdeflate_crc32(0, &png[start], png.size() - start));
}

/// The zlib stream of a PNG file, with each row told as its difference from the one above.
std::string deflate_rows(ImageView image) {
  constexpr int kLevel = 2, kNoFilter = 0, kUpFilter = 2;
  const std::size_t count = std::size_t(image.width) * image.channels;
  const std::size_t total = (count + 1) * image.height;
  const auto filtered = uncleared(total);
  filtered[0] = kNoFilter;
  std::copy_n(image.row(0), count, &filtered[1]);
  for (int y = 1; y < image.height; ++y) {
    std::uint8_t* out = &filtered[y * (count + 1)];
    *out = kUpFilter;
    std::transform(image.row(y), image.row(y) + count, image.row(y - 1), out + 1, std::minus());
  }
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
      libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
  if (!deflater) throw std::bad_alloc();
  std::string stream(libdeflate_zlib_compress_bound(deflater.get(), total), '\0');
  stream.resize(libdeflate_zlib_compress(deflater.get(), filtered.get(), total, stream.data(),
                                         stream.size()));
  return stream;
}

}  // namespace

std::string encode_jpeg(ImageView image, int quality) {
  StringDestination destination;
  JpegCodec<jpeg_compress_struct> jpeg;
  jpeg.run([&] {
    jpeg_create_compress(&jpeg);
    jpeg.dest = &destination;
    jpeg.image_width = image.width;
    jpeg.image_height = image.height;
    jpeg.input_components = image.channels;
    jpeg.in_color_space = image.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < image.height; ++y) {
      auto* row = const_cast<JSAMPROW>(image.row(y));
      jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
  });
  return std::move(destination.bytes);
}

std::string encode_png(ImageView image) {
  constexpr char kBits = 8, kGrey = 0, kRgb = 2;
  const Size size = checked_size(image.width, image.height);
  std::string png = "\x89PNG\r\n\x1A\n";
  append_chunk(png, "IHDR",
               big_endian(size.width) + big_endian(size.height) +
                   std::string{kBits, image.channels == 1 ? kGrey : kRgb, 0, 0, 0});
  append_chunk(png, "IDAT", deflate_rows(image));
  append_chunk(png, "IEND", "");
  return png;
}

}  // namespace motifind
