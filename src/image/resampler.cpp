#include "image/resampler.h"

#include <algorithm>

#include "image/kernels.h"

namespace motifind {
namespace {

constexpr int kStripRows = 64;  // The bytes in the widest vector.

}  // namespace

Resampler::Resampler(Size from, Size to, int channels)
    : down_(from.height, to.height),
      across_(from.width, to.width),
      result_(to.width, to.height, channels),
      strip_(from.width, std::min(kStripRows, to.height), channels),
      columns_(strip_.height(), from.width * channels, 1),
      new_columns_(strip_.height(), to.width * channels, 1) {
  rows_.reserve(from.height);
  columns_by_channel_.reserve(columns_.height());
  for (int c = 0; c < channels; ++c) {
    for (int x = 0; x < from.width; ++x)
      columns_by_channel_.push_back(columns_.row(x * channels + c));
  }
}

std::size_t Resampler::working_bytes(Size from, Size to, int channels) {
  const std::size_t window = std::min(from.height, 4 * from.height / to.height + 1);
  return (window + 3 * kStripRows) * from.width * channels;
}

void Resampler::add_row(const std::uint8_t* row) {
  rows_.push_back(row);
  while (rows_done_ < result_.height() &&
         down_.first[rows_done_] + down_.taps <= int(rows_.size())) {
    const int in_strip = rows_done_ % kStripRows;
    kernels::weigh_rows(&rows_[down_.first[rows_done_]], down_.weights(rows_done_), down_.taps,
                        columns_.height(), strip_.row(in_strip));
    ++rows_done_;
    if (in_strip + 1 == kStripRows || rows_done_ == result_.height()) {
      finish_strip(rows_done_ - in_strip - 1, in_strip + 1);
    }
  }
}

void Resampler::finish_strip(int top, int height) {
  const int channels = result_.channels();
  const int stride = columns_.width();
  // A short last strip is filtered whole, with the rows left from the one before: it is quicker.
  kernels::transpose(strip_.row(0), columns_.height(), columns_.height(),
                     std::min(stride, std::max(height, 16)), columns_.row(0), stride);
  for (int x = 0; x < result_.width(); ++x) {
    for (int c = 0; c < channels; ++c) {
      kernels::weigh_rows(&columns_by_channel_[c * strip_.width() + across_.first[x]],
                          across_.weights(x), across_.taps, stride,
                          new_columns_.row(x * channels + c));
    }
  }
  kernels::transpose(new_columns_.row(0), stride, height, new_columns_.height(), result_.row(top),
                     new_columns_.height());
}

}  // namespace motifind
