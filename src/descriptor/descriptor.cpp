#include "motifind/descriptor.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "descriptor/extractor.h"
#include "descriptor/grid.h"
#include "image/reading.h"
#include "motifind/error.h"

namespace motifind {
namespace {

constexpr std::size_t kMostValues = 1 << 21;

ImageView checked(ImageView image) {
  if (image.data == nullptr || image.width < 1 || image.height < 1) {
    throw Error(ErrorCode::invalid_argument, "the picture has no pixels");
  }
  if (image.channels != 1 && image.channels != 3) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("a picture has 1 or 3 channels, not {}", image.channels));
  }
  return image;
}

}  // namespace

Descriptor::Descriptor(const DescriptorSpec& spec) {
  const Registration& registration = find_registration(spec.name);
  if (spec.size != 0 && (spec.size < kMinDescriptorSize || spec.size > kMaxDescriptorSize)) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("the size must be from {} to {} pixels, not {}", kMinDescriptorSize,
                            kMaxDescriptorSize, spec.size));
  }
  if (spec.regions && !registration.info.has_regions) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} cannot describe regions; {} can", spec.name, default_descriptor()));
  }
  check_grid(spec.grid);
  if (spec.grid != Grid() && !registration.info.has_grid) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} takes no grid; pattern descriptors such as lbp_8_1 do", spec.name));
  }
  DescriptorInfo info = registration.info;
  info.length *= spec.grid.cells();
  info.colourless_length *= spec.grid.cells();
  if (info.length > kMostValues) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} on a grid of {} would give {}, and the limit is {}", spec.name,
                            grid_name(spec.grid), counted(info.length, "value"),
                            grouped_digits(kMostValues)));
  }
  info_ = std::make_shared<const DescriptorInfo>(std::move(info));
  extractor_ = registration.make(spec);
}

const DescriptorInfo& Descriptor::info() const { return *info_; }

const DescriptorSpec& Descriptor::spec() const { return extractor_->spec(); }

DecodeOptions Descriptor::decode_options() const { return extractor_->decode_options(); }

Values Descriptor::describe(ImageView image) const {
  // Shrunk first as a decoder would, so that a lossless file and its pixels give the same values.
  Image small;
  return extractor_->describe(shrunk_as_decoded(checked(image), decode_options(), small));
}

std::vector<Box> Descriptor::windows(int width, int height) const {
  return spec().regions ? extractor_->windows(width, height) : std::vector<Box>();
}

std::vector<Values> Descriptor::describe_windows(const Picture& picture) const {
  checked(picture.image);
  return spec().regions ? extractor_->describe_windows(picture) : std::vector<Values>();
}

std::vector<PatternMap> Descriptor::pattern_maps(ImageView image) const {
  return extractor_->pattern_maps(checked(image));
}

Distance Descriptor::choose_distance(std::optional<Distance> requested) const {
  const Distance distance = requested.value_or(info_->distance);
  const auto refuse = [&](std::string_view what) {
    return Error(
        ErrorCode::invalid_argument,
        fmt::format("the distance {} compares {}, which {} does not give; try {}",
                    distance_name(distance), what, info_->name, distance_name(info_->distance)));
  };
  const ValueKind kind = info_->kind;
  if (needs_counts(distance) && kind != ValueKind::counts && kind != ValueKind::magnitudes) {
    throw refuse("counts");
  }
  if (distance == Distance::kld && kind != ValueKind::densities) throw refuse("fitted densities");
  return distance;
}

}  // namespace motifind
