#include "image/canvas.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/text.h"
#include "image/bytes.h"
#include "image/kernels.h"

namespace motifind {
namespace {

MemoryBudget& pixel_budget() {
  static MemoryBudget budget(std::size_t{144} << 20);
  return budget;
}

void flatten_premultiplied(const std::uint8_t* in, int colours, int pixels, std::uint8_t* out) {
  for (int x = 0; x < pixels; ++x, in += colours + 1) {
    for (int c = 0; c < colours; ++c) *out++ = std::min(255, in[c] + 255 - in[colours]);
  }
}

/// Turns `flat`, which is `in` flattened on white, into `in` flattened on black.
void lay_on(Backdrop& black, const std::uint8_t* in, int colours, int pixels, std::uint8_t* flat) {
  for (int x = 0; x < pixels; ++x, in += colours + 1, flat += colours) {
    if (in[colours] == 255) continue;
    black.may_show = true;
    for (int c = 0; c < colours; ++c) flat[c] = std::max(0, flat[c] + in[colours] - 255);
  }
}

/// Inverts the colours and keeps the alpha. `in` may be `out`.
void invert(const std::uint8_t* in, const Layout& layout, std::uint8_t* out) {
  const int samples = layout.samples();
  const int count = layout.size.width * samples;
  if (layout.alpha == Alpha::none) {
    std::transform(in, in + count, out, [](std::uint8_t sample) { return 255 - sample; });
    return;
  }
  for (int i = 0; i < count; i += samples) {
    const int alpha = out[i + layout.colours] = in[i + layout.colours];
    const int white = layout.alpha == Alpha::premultiplied ? alpha : 255;
    for (int c = 0; c < layout.colours; ++c) out[i + c] = std::max(0, white - in[i + c]);
  }
}

}  // namespace

Size checked_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) throw damaged("the picture has no pixels");
  if (width > kMaxPictureSide || height > kMaxPictureSide || width * height > kMaxPicturePixels) {
    throw Error(
        ErrorCode::too_large,
        fmt::format("{}x{} pixels is beyond the limit of {} megapixels and {} pixels a side", width,
                    height, kMaxPicturePixels / 1'000'000, grouped_digits(kMaxPictureSide)));
  }
  return {int(width), int(height)};
}

Palette grey_palette(int count) {
  Palette palette;
  for (int i = 0; i < count; ++i) {
    const std::uint8_t grey = (i * 255 + (count - 1) / 2) / (count - 1);
    palette.push_back({grey, grey, grey, 255});
  }
  return palette;
}

int Canvas::long_side_needed(Size full) const {
  return options_.long_side > 0 ? std::min(options_.long_side, full.long_side()) : full.long_side();
}

void Canvas::begin(Layout layout, std::size_t reader_bytes) {
  layout_ = std::move(layout);
  const Size size = checked_size(layout_.size.width, layout_.size.height);
  transform_ = find_transform(layout_.profile, layout_.colours);
  if (!layout_.palette.empty()) prepare_palette();
  const int colours = layout_.colours;
  // A profile describes the stored numbers, so it leaves no doubt about their range.
  if (!layout_.profile.empty()) layout_.depth.certain = true;
  if (layout_.type != SampleType::byte) meter_.emplace(layout_.depth);

  const bool holds = meter_ && !meter_->settled();
  const bool shrinks = size.long_side() / 2 >= long_side_needed(size);
  const bool greys_rows = options_.grey && colours == 3 && !transform_ && !shrinks;
  const Size kept = shrinks ? size.with_long_side(long_side_needed(size)) : size;
  const std::size_t held_bytes = holds ? layout_.row_bytes() * size.height : 0;
  // The result counts twice: turning it upright or changing its channels makes a copy.
  reserve(reader_bytes + held_bytes + 2 * kept.pixels() * (greys_rows ? 1 : colours) +
          (shrinks ? Resampler::working_bytes(size, kept, colours) : 0));

  stored_row_ = uncleared(layout_.row_bytes());
  narrowed_row_ = uncleared(std::size_t(size.width) * layout_.samples());
  if (holds) held_rows_ = uncleared(held_bytes);
  if (shrinks) {
    resampler_.emplace(size, kept, colours);
  } else {
    image_ = Image(size.width, size.height, greys_rows ? 1 : colours);
  }
  if (shrinks || greys_rows) ring_ = Image(size.width, shrinks ? resampler_->window() : 1, colours);
}

void Canvas::reserve(std::size_t bytes) {
  if (!lease_) lease_.emplace(pixel_budget(), bytes);
}

void Canvas::prepare_palette() {
  Palette& palette = layout_.palette;
  palette.resize(256, {0, 0, 0, 255});
  for (auto& entry : palette) {
    kernels::flatten(std::array(entry).data(), 3, 1, entry.data());
    if (black_ != nullptr) lay_on(*black_, entry.data(), 3, 1, entry.data());
  }
  const auto is_grey = [](const auto& entry) {
    return entry[0] == entry[1] && entry[1] == entry[2];
  };
  if (!transform_ && std::ranges::all_of(palette, is_grey)) layout_.colours = 1;
}

std::uint8_t* Canvas::flat_row() {
  return ring_.height() > 0 ? ring_.row(rows_flat_ % ring_.height()) : image_.row(rows_flat_);
}

std::uint8_t* Canvas::row_buffer() {
  if (meter_ && !meter_->settled()) return &held_rows_[rows_added_ * layout_.row_bytes()];
  const bool flat = !meter_ && layout_.alpha == Alpha::none && layout_.palette.empty();
  return flat ? flat_row() : stored_row_.get();
}

void Canvas::add_row(const void* row) {
  if (rows_added_ == layout_.size.height) throw damaged("more rows than the header says");
  switch (layout_.type) {
    case SampleType::byte:
      ++rows_added_;
      return add_byte_row(static_cast<const std::uint8_t*>(row));
    case SampleType::word:
      return add_deep_row(static_cast<const std::uint16_t*>(row));
    case SampleType::real:
      return add_deep_row(static_cast<const float*>(row));
  }
}

template <class Sample>
void Canvas::add_deep_row(const Sample* row) {
  const int width = layout_.size.width, samples = layout_.samples();
  const bool has_alpha = layout_.alpha != Alpha::none;
  const bool holding = !meter_->settled();
  if (holding) {
    if (void* place = row_buffer(); place != row) std::memcpy(place, row, layout_.row_bytes());
    meter_->add(row, width, layout_.colours, has_alpha);
  }
  ++rows_added_;
  if (!meter_->settled() && rows_added_ < layout_.size.height) return;

  const Levels colour = meter_->colour(), alpha = meter_->alpha();
  std::uint8_t* narrowed = narrowed_row_.get();
  if (holding) row = reinterpret_cast<const Sample*>(held_rows_.get());
  for (; rows_flat_ < rows_added_; row += width * samples) {
    kernels::narrow(row, width * samples, colour.black, 255 / (colour.white - colour.black),
                    narrowed);
    for (int i = samples - 1; has_alpha && alpha != colour && i < width * samples; i += samples) {
      kernels::narrow(row + i, 1, 0, 255 / alpha.white, narrowed + i);
    }
    add_byte_row(narrowed);
  }
}

void Canvas::add_byte_row(const std::uint8_t* row) {
  const int width = layout_.size.width, colours = layout_.colours;
  std::uint8_t* flat = flat_row();
  if (layout_.inverted) {
    invert(row, layout_, narrowed_row_.get());
    row = narrowed_row_.get();
  }
  if (!layout_.palette.empty()) {
    look_up(row, flat);
  } else if (layout_.alpha == Alpha::straight) {
    kernels::flatten(row, colours, width, flat);
  } else if (layout_.alpha == Alpha::premultiplied) {
    flatten_premultiplied(row, colours, width, flat);
  } else if (row != flat) {
    std::memcpy(flat, row, width * colours);
  }
  if (black_ != nullptr && layout_.samples() > colours) lay_on(*black_, row, colours, width, flat);

  if (resampler_) {
    resampler_->add_row(flat);
  } else if (image_.channels() != colours) {
    kernels::rgb_to_grey(flat, width, image_.row(rows_flat_));
  }
  ++rows_flat_;
}

void Canvas::look_up(const std::uint8_t* indices, std::uint8_t* out) const {
  const auto* entries = layout_.palette.data();
  const int width = layout_.size.width, bits = layout_.index_bits;
  const auto fill = [&](auto index_of) {
    if (layout_.colours == 1) {
      for (int x = 0; x < width; ++x) out[x] = entries[index_of(x)][0];
    } else {
      for (int x = 0; x < width; ++x) std::memcpy(out + 3 * x, entries[index_of(x)].data(), 3);
    }
  };
  if (bits == 8) {
    fill([=](int x) { return indices[x]; });
  } else if (bits == 1) {
    fill([=](int x) { return indices[x >> 3] >> (~x & 7) & 1; });
  } else {
    fill([=](int x) { return packed_sample(indices, x, bits); });
  }
}

Image Canvas::finish() {
  if (rows_flat_ < layout_.size.height) throw truncated();
  Image image = to_srgb(std::move(resampler_ ? resampler_->result() : image_), transform_.get());
  held_rows_.reset();
  resampler_.reset();
  ring_ = {};
  if (options_.grey && image.channels() != 1) return to_grey(image);
  return image;
}

}  // namespace motifind
