// The floor for indexing: reads each file below a folder, decodes it with its codec's library, and
// discards the pixels. Of a file that is not named as a picture, it reads only the start.
//
//   bench_bare_decode LONG_SIDE FOLDER   JPEG and pyramid TIFF at the scale that motifind takes for
//                                        this long side; 0 is in full
//   bench_bare_decode hash FOLDER        hashes each file instead
#include <fcntl.h>
#include <gif_lib.h>
#include <jxl/decode_cxx.h>
#include <libheif/heif.h>
#include <webp/decode.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/hash.h"
#include "image/format.h"
#include "image/jpeg_codec.h"
#include "image/png_codec.h"
#include "image/tiff_file.h"

namespace motifind {
namespace {

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("a file cannot be decoded");
}

/// Memory that is used again for every file.
template <class T>
T* at_least(std::vector<T>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer.resize(size);
  return buffer.data();
}

struct Job {
  std::string_view bytes;
  unsigned long_side;
  std::vector<std::uint8_t>& pixels;
};

void jpeg(const Job& job) {
  JpegCodec<jpeg_decompress_struct> jpeg;
  jpeg.run([&] {
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, as_samples(job.bytes), job.bytes.size());
    jpeg_read_header(&jpeg, TRUE);
    const unsigned longest = std::max(jpeg.image_width, jpeg.image_height);
    while (job.long_side > 0 && jpeg.scale_denom < 8 &&
           longest >= 2 * jpeg.scale_denom * job.long_side) {
      jpeg.scale_denom *= 2;
    }
    jpeg_start_decompress(&jpeg);
    JSAMPROW row = at_least(job.pixels, std::size_t{jpeg.output_width} * jpeg.output_components);
    while (jpeg.output_scanline < jpeg.output_height) jpeg_read_scanlines(&jpeg, &row, 1);
  });
}

void png(const Job& job) {
  const PngCodec png = make_png_codec(0);
  std::size_t size = 0;
  check_png(spng_set_png_buffer(png.get(), job.bytes.data(), job.bytes.size()));
  check_png(spng_decoded_image_size(png.get(), SPNG_FMT_PNG, &size));
  check_png(spng_decode_image(png.get(), nullptr, 0, SPNG_FMT_PNG, SPNG_DECODE_PROGRESSIVE));
  spng_ihdr header{};
  check_png(spng_get_ihdr(png.get(), &header));
  size /= header.height;
  int status = SPNG_OK;
  while (status == SPNG_OK) status = spng_decode_row(png.get(), at_least(job.pixels, size), size);
  check_png(status);
}

void tiff(const Job& job) {
  const TiffFile file(job.bytes);
  TIFF* tiff = file.get();
  while (job.long_side > 0 && unsigned(file.size().long_side()) >= 4 * job.long_side &&
         !TIFFLastDirectory(tiff)) {
    require(TIFFReadDirectory(tiff) != 0);
  }
  const bool tiled = TIFFIsTiled(tiff) != 0;
  void* block = at_least(job.pixels, tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff));
  for (std::uint32_t i = 0; i < (tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff)); ++i) {
    require((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, i, block, -1) > 0);
  }
}

void heif(const Job& job) {
  heif_context* context = heif_context_alloc();
  heif_image_handle* handle = nullptr;
  heif_image* image = nullptr;
  heif_context_set_max_decoding_threads(context, 0);
  heif_context_read_from_memory_without_copy(context, job.bytes.data(), job.bytes.size(), nullptr);
  require(heif_context_get_primary_image_handle(context, &handle).code == heif_error_Ok);
  heif_decode_image(handle, &image, heif_colorspace_RGB, heif_chroma_interleaved_RGB, nullptr);
  require(image != nullptr);
  heif_image_release(image);
  heif_image_handle_release(handle);
  heif_context_free(context);
}

void webp(const Job& job) {
  int width = 0, height = 0;
  require(WebPGetInfo(as_samples(job.bytes), job.bytes.size(), &width, &height) != 0);
  const std::size_t size = std::size_t{3} * width * height;
  require(WebPDecodeRGBInto(as_samples(job.bytes), job.bytes.size(), at_least(job.pixels, size),
                            size, 3 * width) != nullptr);
}

void jxl(const Job& job) {
  const JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
  const JxlPixelFormat format{3, JXL_TYPE_UINT8, JXL_NATIVE_ENDIAN, 0};
  std::size_t size = 0;
  JxlDecoderSubscribeEvents(decoder.get(), JXL_DEC_FULL_IMAGE);
  JxlDecoderSetInput(decoder.get(), as_samples(job.bytes), job.bytes.size());
  require(JxlDecoderProcessInput(decoder.get()) == JXL_DEC_NEED_IMAGE_OUT_BUFFER);
  JxlDecoderImageOutBufferSize(decoder.get(), &format, &size);
  JxlDecoderSetImageOutBuffer(decoder.get(), &format, at_least(job.pixels, size), size);
  require(JxlDecoderProcessInput(decoder.get()) == JXL_DEC_FULL_IMAGE);
}

void gif(const Job& job) {
  const auto read = [](GifFileType* file, GifByteType* out, int count) {
    auto& rest = *static_cast<std::string_view*>(file->UserData);
    const std::size_t copied = rest.copy(reinterpret_cast<char*>(out), count);
    rest.remove_prefix(copied);
    return int(copied);
  };
  std::string_view rest = job.bytes;
  GifFileType* file = DGifOpen(&rest, read, nullptr);
  require(file != nullptr && DGifSlurp(file) == GIF_OK);
  DGifCloseFile(file, nullptr);
}

/// In pieces that stay in the cache.
void hash(const File& file, std::vector<char>& bytes) {
  constexpr std::size_t kPiece = 256 << 10;
  for (std::size_t count = kPiece; count == kPiece;) {
    count = file.read({at_least(bytes, kPiece), kPiece});
    content_hash({bytes.data(), count});
  }
}

void read_folder(const std::filesystem::path& folder, std::optional<unsigned> long_side) {
  const std::map<std::filesystem::path, void (*)(const Job&)> codecs{
      {".jpg", jpeg},  {".png", png},   {".tif", tiff}, {".heic", heif},
      {".avif", heif}, {".webp", webp}, {".jxl", jxl},  {".gif", gif}};
  std::vector<char> bytes;
  std::vector<std::uint8_t> pixels;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_directory()) continue;
    const File file(entry.path(), O_RDONLY);
    if (!long_side) {
      hash(file, bytes);
      continue;
    }
    const auto codec = codecs.find(entry.path().extension());
    const std::size_t size = codec == codecs.end() ? kSignatureBytes : entry.file_size();
    const std::size_t count = file.read({at_least(bytes, size), size});
    if (codec != codecs.end()) codec->second({{bytes.data(), count}, *long_side, pixels});
  }
}

}  // namespace
}  // namespace motifind

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("usage: bench_bare_decode LONG_SIDE|hash FOLDER");
  const std::string side = arguments[1];
  motifind::read_folder(arguments[2],
                        side == "hash" ? std::nullopt : std::optional<unsigned>(std::stoul(side)));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
