#include "image/canvas.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "image/buffer.h"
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

/// White and black differ only in lightness, so on either of them CIELAB's a and b fade to neutral.
void fade_chroma(const std::uint8_t* in, Alpha alpha, int pixels, std::uint8_t* flat) {
  for (int x = 0; x < pixels; ++x, in += 4, flat += 3) {
    const int weight = alpha == Alpha::straight ? in[3] : 255;
    for (const int c : {1, 2}) flat[c] = (in[c] * weight + 128 * (255 - weight) + 127) / 255;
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

/// Each bit of `count` bytes, the highest first, becomes a byte: `off` or `on`.
void expand_bits(const std::uint8_t* in, int count, std::uint8_t off, std::uint8_t on,
                 std::uint8_t* out) {
  constexpr std::uint64_t kEach = 0x0101010101010101;
  constexpr auto kOwnBit =
      std::bit_cast<std::uint64_t>(std::array<std::uint8_t, 8>{128, 64, 32, 16, 8, 4, 2, 1});
  for (int i = 0; i < count; ++i) {
    const std::uint64_t is_on = ((in[i] * kEach & kOwnBit) + 127 * kEach) >> 7 & kEach;
    const std::uint64_t eight = off * kEach ^ is_on * (off ^ on);
    std::memcpy(out + 8 * i, &eight, 8);
  }
}

}  // namespace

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
  const bool shrinks = this->shrinks(size);
  const bool greys_rows = options_.grey && colours == 3 && !transform_ && !shrinks;
  const Size kept = shrinks ? size.with_long_side(long_side_needed(size)) : size;
  const std::size_t held_bytes = holds ? layout_.row_bytes() * size.height : 0;
  // The result counts twice: turning it upright or changing its channels makes a copy.
  reserve(reader_bytes + held_bytes + 2 * kept.pixels() * (greys_rows ? 1 : colours) +
          (shrinks ? Resampler::working_bytes(size, kept, colours) : 0));

  stored_row_ = uncleared(layout_.row_bytes());
  narrowed_row_ = uncleared(std::size_t{2} * size.width * layout_.samples());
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

bool Canvas::needs_flattening() const {
  return layout_.alpha != Alpha::none || !layout_.palette.empty();
}

std::uint8_t* Canvas::row_buffer() {
  if (!meter_) return needs_flattening() ? stored_row_.get() : flat_row();
  if (meter_->settled()) return stored_row_.get();
  if (!held_rows_) held_rows_ = uncleared(layout_.row_bytes() * layout_.size.height);
  return &held_rows_[rows_added_ * layout_.row_bytes()];
}

void Canvas::add_row(const void* row) {
  if (rows_added_ == layout_.size.height) throw damaged("more rows than the header says");
  if (!meter_ || meter_->settled()) {
    ++rows_added_;
    return draw_row(static_cast<const std::uint8_t*>(row), false);
  }
  std::uint8_t* place = row_buffer();
  if (place != row) std::memcpy(place, row, layout_.row_bytes());
  measure(place);
  if (++rows_added_ < layout_.size.height && !meter_->settled()) return;
  while (rows_flat_ < rows_added_) draw_row(&held_rows_[rows_flat_ * layout_.row_bytes()], false);
}

void Canvas::add_all_rows(const void* first, std::ptrdiff_t stride) {
  const auto* rows = static_cast<const std::uint8_t*>(first);
  rows_added_ = layout_.size.height;
  for (int y = 0; y < rows_added_ && meter_ && !meter_->settled(); ++y) measure(rows + y * stride);
  for (int y = 0; y < rows_added_; ++y) draw_row(rows + y * stride, true);
}

void Canvas::measure(const std::uint8_t* row) {
  const auto add = [&](const auto* samples) {
    meter_->add(samples, layout_.size.width, layout_.colours, layout_.alpha != Alpha::none);
  };
  layout_.type == SampleType::word ? add(reinterpret_cast<const std::uint16_t*>(row))
                                   : add(reinterpret_cast<const float*>(row));
}

template <class Sample>
void Canvas::narrow(const Sample* row, std::uint8_t* out) {
  const int samples = layout_.samples(), count = layout_.size.width * samples;
  const Levels colour = meter_->colour(), alpha = meter_->alpha();
  kernels::narrow(row, count, colour.black, 255 / (colour.white - colour.black), out);
  if (layout_.alpha == Alpha::none || alpha == colour) return;
  std::uint8_t* as_alpha = &narrowed_row_[count];
  kernels::narrow(row, count, 0, 255 / alpha.white, as_alpha);
  for (int i = samples - 1; i < count; i += samples) out[i] = as_alpha[i];
}

void Canvas::draw_row(const std::uint8_t* row, bool stays) {
  const int width = layout_.size.width, colours = layout_.colours;
  std::uint8_t* flat = flat_row();
  std::uint8_t* bytes = needs_flattening() ? narrowed_row_.get() : flat;
  if (meter_) {
    layout_.type == SampleType::word ? narrow(reinterpret_cast<const std::uint16_t*>(row), bytes)
                                     : narrow(reinterpret_cast<const float*>(row), bytes);
    row = bytes;
  }
  if (layout_.inverted) {
    invert(row, layout_, bytes);
    row = bytes;
  }
  if (needs_flattening()) {
    if (layout_.alpha == Alpha::straight) kernels::flatten(row, colours, width, flat);
    if (layout_.alpha == Alpha::premultiplied) flatten_premultiplied(row, colours, width, flat);
    if (!layout_.palette.empty()) look_up(row, flat);
    if (black_ != nullptr && layout_.samples() > colours)
      lay_on(*black_, row, colours, width, flat);
    if (layout_.is_lab) fade_chroma(row, layout_.alpha, width, flat);
    row = flat;
  }

  if (!resampler_ && image_.channels() != colours) {
    kernels::rgb_to_grey(row, width, image_.row(rows_flat_));
  } else if (resampler_ && stays) {
    resampler_->add_row(row);
  } else {
    if (row != flat) std::memcpy(flat, row, std::size_t(width) * colours);
    if (resampler_) resampler_->add_row(flat);
  }
  ++rows_flat_;
}

void Canvas::look_up(const std::uint8_t* indices, std::uint8_t* out) const {
  const auto* entries = layout_.palette.data();
  const int width = layout_.size.width, bits = layout_.index_bits;
  const auto fill = [&](int x, auto index_of) {
    if (layout_.colours == 1) {
      for (; x < width; ++x) out[x] = entries[index_of(x)][0];
      return;
    }
    // Four bytes are quicker to copy than three, and the next pixel overwrites the fourth.
    for (; x + 1 < width; ++x) std::memcpy(out + 3 * x, entries[index_of(x)].data(), 4);
    std::memcpy(out + 3 * x, entries[index_of(x)].data(), 3);
  };
  if (bits == 8) return fill(0, [=](int at) { return indices[at]; });
  int x = 0;
  if (bits == 1 && layout_.colours == 1) {
    x = width / 8 * 8;
    expand_bits(indices, width / 8, entries[0][0], entries[1][0], out);
  }
  if (8 % bits != 0) return fill(x, [=](int at) { return packed_sample(indices, at, bits); });
  fill(x, [=](int at) {
    return std::uint8_t(indices[at * bits >> 3] << (at * bits & 7)) >> (8 - bits);
  });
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
