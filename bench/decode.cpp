// Decoding against the bare library, and the pixel operations that follow it.
//
//   bench_decode [--long-side N] FILE...
//
// Prints the best of several runs for each file. The floor for a JPEG is libjpeg-turbo alone at the
// smallest sufficient scale, for a PNG libspng alone, and for a TIFF libtiff alone.
#include <fmt/core.h>
#include <spng.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/file.h"
#include "image/buffer.h"
#include "image/jpeg_codec.h"
#include "image/png_codec.h"
#include "image/tiff_file.h"
#include "motifind/image.h"

namespace motifind {
namespace {

double best_milliseconds(const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  using namespace std::chrono_literals;
  Clock::duration best = Clock::duration::max();
  const auto end = Clock::now() + 100ms;
  for (int runs = 0; runs < 3 || Clock::now() < end; ++runs) {
    const auto start = Clock::now();
    work();
    best = std::min(best, Clock::now() - start);
  }
  return std::chrono::duration<double, std::milli>(best).count();
}

void bare_jpeg(std::string_view bytes, int long_side) {
  JpegCodec<jpeg_decompress_struct> jpeg;
  std::vector<JSAMPLE> row;
  jpeg.run([&] {
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, as_samples(bytes), bytes.size());
    jpeg_read_header(&jpeg, TRUE);
    const unsigned longest = std::max(jpeg.image_width, jpeg.image_height);
    while (long_side > 0 && jpeg.scale_denom < 8 && longest >= 2 * jpeg.scale_denom * long_side)
      jpeg.scale_denom *= 2;
    jpeg_start_decompress(&jpeg);
    row.resize(std::size_t{jpeg.output_width} * jpeg.output_components);
    for (JSAMPROW start = row.data(); jpeg.output_scanline < jpeg.output_height;)
      jpeg_read_scanlines(&jpeg, &start, 1);
  });
}

void bare_png(std::string_view bytes, int /*long_side*/) {
  const PngCodec png = make_png_codec(0);
  std::size_t size = 0;
  check_png(spng_set_png_buffer(png.get(), bytes.data(), bytes.size()));
  check_png(spng_decoded_image_size(png.get(), SPNG_FMT_PNG, &size));
  check_png(spng_decode_image(png.get(), nullptr, 0, SPNG_FMT_PNG, SPNG_DECODE_PROGRESSIVE));
  const auto row = uncleared(size);
  while (spng_decode_row(png.get(), row.get(), size) == SPNG_OK) continue;
}

void bare_tiff(std::string_view bytes, int /*long_side*/) {
  const TiffFile file(bytes);
  TIFF* tiff = file.get();
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const auto block = uncleared(tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff));
  for (std::uint32_t i = 0; i < (tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff)); ++i) {
    (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, i, block.get(), -1);
  }
}

void time_file(const std::filesystem::path& path, int long_side) {
  static const std::map<std::string, void (*)(std::string_view, int)> floors{
      {"jpeg", bare_jpeg}, {"png", bare_png}, {"tiff", bare_tiff}};
  const std::string bytes = read_file(path);
  const DecodeOptions options{.long_side = long_side};
  const Picture picture = decode_picture(bytes, options);
  const double ours = best_milliseconds([&] {
    const Picture again = decode_picture(bytes, options);
    if (long_side > 0) resize_to_long_side(again.image, long_side);
  });
  fmt::print("{:28} {:>5}x{:<5} {:9.3f} ms", path.filename().native(), picture.width,
             picture.height, ours);
  if (const auto floor = floors.find(picture.format); floor != floors.end()) {
    const double bare = best_milliseconds([&] { floor->second(bytes, long_side); });
    fmt::print("  bare {:9.3f} ms  {:5.2f}x", bare, ours / bare);
  }
  fmt::print("\n");
}

void time_operations() {
  Image image(600, 450, 3);
  std::ranges::generate(image.samples(), [state = 1U]() mutable { return (state *= 69069) >> 24; });
  const auto report = [](std::string_view name, const std::function<void()>& work) {
    fmt::print("{:28} {:>5}x{:<5} {:9.3f} ms\n", name, 600, 450, best_milliseconds(work));
  };
  report("resize to 192x144", [&] { resize(image, 192, 144); });
  report("to_grey", [&] { to_grey(image); });
  report("orient by a quarter turn", [&] { orient(image, 6); });
}

}  // namespace
}  // namespace motifind

int main(int count, char** arguments) try {
  const bool sized = count > 2 && std::string_view(arguments[1]) == "--long-side";
  const int long_side = sized ? std::stoi(arguments[2]) : 192;
  for (int i = sized ? 3 : 1; i < count; ++i) motifind::time_file(arguments[i], long_side);
  motifind::time_operations();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
