// Camera RAW files, through LibRaw.
#include <libraw/libraw.h>

#include <algorithm>
#include <array>

#include "image/bytes.h"
#include "image/readers.h"
#include "image/tags.h"

namespace motifind {
namespace {

/// A smaller preview is only a thumbnail, often with black bars.
constexpr int kSmallestPreview = 480;

/// LibRaw follows a damaged count of records far beyond the end of the file, for minutes.
class BoundedStream : public LibRaw_buffer_datastream {
 public:
  explicit BoundedStream(std::string_view bytes)
      : LibRaw_buffer_datastream(const_cast<char*>(bytes.data()), bytes.size()) {}

  int read(void* out, std::size_t size, std::size_t count) override {
    const int given = LibRaw_buffer_datastream::read(out, size, count);
    if (given == 0 && count != 0 && ++empty_reads_ > kMostEmptyReads) throw LIBRAW_EXCEPTION_IO_EOF;
    return given;
  }

 private:
  static constexpr int kMostEmptyReads = 100'000;

  int empty_reads_ = 0;
};

void check(int status) {
  if (status == LIBRAW_FILE_UNSUPPORTED) throw unsupported("this camera's RAW format");
  if (status == LIBRAW_IO_ERROR) throw truncated();
  if (status != LIBRAW_SUCCESS) throw damaged(libraw_strerror(status));
}

int exif_orientation_of(int flip) {
  constexpr std::array kByFlip{1, 2, 4, 3, 5, 8, 6, 7};
  return kByFlip[flip & 7];
}

Facts draw_bitmap(Size size, int colours, std::string_view samples, Canvas& canvas) {
  if (colours != 1 && colours != 3) throw unsupported("a RAW file that is neither grey nor RGB");
  canvas.begin({.size = size, .colours = colours});
  canvas.add_all_rows(Bytes{samples}.slice(0, size.pixels() * colours).data(),
                      std::ptrdiff_t{size.width} * colours);
  return {size};
}

/// For the files, mostly phones' DNG, that have no preview. One pixel for each 2x2 of the sensor.
Facts develop(LibRaw& raw, Canvas& canvas) {
  constexpr std::size_t kBytesPerSensorPixel = 8;
  const Size sensor = checked_size(raw.imgdata.sizes.raw_width, raw.imgdata.sizes.raw_height);
  canvas.reserve(sensor.pixels() * kBytesPerSensorPixel * (raw.imgdata.idata.filters ? 1 : 3));
  raw.imgdata.params.half_size = 1;
  raw.imgdata.params.use_camera_wb = 1;
  raw.imgdata.params.user_flip = 0;
  check(raw.unpack());
  check(raw.dcraw_process());
  int status = LIBRAW_SUCCESS;
  const std::unique_ptr<libraw_processed_image_t, decltype(&LibRaw::dcraw_clear_mem)> bitmap(
      raw.dcraw_make_mem_image(&status), LibRaw::dcraw_clear_mem);
  check(bitmap ? status : LIBRAW_UNSUFFICIENT_MEMORY);
  return draw_bitmap(checked_size(bitmap->width, bitmap->height), bitmap->colors,
                     {reinterpret_cast<const char*>(bitmap->data), bitmap->data_size}, canvas);
}

}  // namespace

bool is_tiff_raw(std::string_view bytes) {
  constexpr int kPhotometric = 262, kMake = 271, kStrips = 273, kTiles = 324, kChildren = 330;
  constexpr int kDngVersion = 50706;
  const auto holds_sensor_data = [](const TagDirectory& directory) {
    constexpr std::uint32_t kColourFilterArray = 32803, kLinearRaw = 34892;
    const auto photometric = directory.number(kPhotometric);
    return photometric == kColourFilterArray || photometric == kLinearRaw;
  };
  // A picture exported from a RAW file names the camera too, so that alone is not enough.
  const TagDirectory first(bytes);
  return first.has(kDngVersion) || holds_sensor_data(first) ||
         std::ranges::any_of(first.children(kChildren), holds_sensor_data) ||
         (first.has(kMake) && !first.has(kStrips) && !first.has(kTiles));
}

Facts read_raw(std::string_view bytes, Canvas& canvas) {
  BoundedStream stream(bytes);
  const auto raw = std::make_unique<LibRaw>(0);
  const auto open = [&] {
    stream.seek(0, SEEK_SET);
    check(raw->open_datastream(&stream));
  };
  raw->set_dataerror_handler(nullptr, nullptr);
  open();
  const int orientation = exif_orientation_of(raw->imgdata.sizes.flip);

  const libraw_thumbnail_t& preview = raw->imgdata.thumbnail;
  const bool unpacked = raw->unpack_thumb() == LIBRAW_SUCCESS;
  const std::string_view data(preview.thumb, unpacked ? preview.tlength : 0);
  const int side = std::max(preview.twidth, preview.theight);  // Not always known for a JPEG.
  const bool ample = unpacked && (side == 0 || side >= kSmallestPreview);
  Facts facts;
  if (ample && preview.tformat == LIBRAW_THUMBNAIL_JPEG) {
    facts = read_jpeg(data, canvas);
  } else if (ample && preview.tformat == LIBRAW_THUMBNAIL_BITMAP) {
    facts =
        draw_bitmap(checked_size(preview.twidth, preview.theight), preview.tcolors, data, canvas);
  } else {
    open();
    facts = develop(*raw, canvas);
  }
  return {facts.size, orientation != 1 ? orientation : facts.orientation};
}

}  // namespace motifind
