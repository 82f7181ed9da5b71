// WebP, through libwebp.
#include <webp/decode.h>
#include <webp/demux.h>

#include <algorithm>

#include "image/buffer.h"
#include "image/bytes.h"
#include "image/readers.h"
#include "image/tags.h"

namespace motifind {
namespace {

void check(bool succeeded) {
  if (!succeeded) throw damaged("invalid WebP data");
}

std::string_view find_chunk(const WebPDemuxer* file, const char* type) {
  WebPChunkIterator found{};
  WebPDemuxGetChunk(file, type, 1, &found);
  WebPDemuxReleaseChunkIterator(&found);
  return {reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size};
}

}  // namespace

Facts read_webp(std::string_view bytes, Canvas& canvas) {
  if (Bytes{bytes}.u32(4) > bytes.size() - 8) throw truncated();
  const WebPData data{as_samples(bytes), bytes.size()};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> file(WebPDemux(&data),
                                                                      WebPDemuxDelete);
  WebPIterator frame{};
  check(file && WebPDemuxGetFrame(file.get(), 1, &frame));
  WebPDemuxReleaseIterator(&frame);
  const Size size = checked_size(WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH),
                                 WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT));
  // An animation's first frame may cover only a part. The rest is transparent.
  const bool is_partial = frame.width != size.width || frame.height != size.height;
  const bool has_alpha = frame.has_alpha || is_partial;
  const Layout layout{.size = size,
                      .alpha = has_alpha ? Alpha::straight : Alpha::none,
                      .profile = find_chunk(file.get(), "ICCP")};
  const std::size_t stride = layout.row_bytes(), total = stride * size.height;
  // For lossless pixels or alpha, the library holds up to five bytes a pixel of its own.
  const std::string_view coded(reinterpret_cast<const char*>(frame.fragment.bytes),
                               frame.fragment.size);
  canvas.begin(layout, total + (coded.starts_with("VP8 ") ? 0 : 5 * size.pixels()));

  const auto rows = uncleared(total);
  if (is_partial) std::fill_n(rows.get(), total, 0);
  const std::size_t corner = frame.y_offset * stride + std::size_t{4} * frame.x_offset;
  check((has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(as_samples(coded), coded.size(),
                                                             &rows[corner], total - corner,
                                                             int(stride)) != nullptr);
  canvas.add_all_rows(rows.get(), std::ptrdiff_t(stride));
  return {size, exif_orientation(find_chunk(file.get(), "EXIF")), frame.num_frames};
}

}  // namespace motifind
