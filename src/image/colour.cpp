#include "image/colour.h"

#include <lcms2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "image/vips.h"

namespace motifind {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using Transform = std::unique_ptr<void, decltype(&cmsDeleteTransform)>;

Profile open_profile(std::string_view bytes) {
  return {cmsOpenProfileFromMem(bytes.data(), bytes.size()), cmsCloseProfile};
}

Profile srgb_profile() { return {cmsCreate_sRGBProfile(), cmsCloseProfile}; }

Transform make_transform(const Profile& from, int layout, cmsUInt32Number flags,
                         const Profile& to = srgb_profile(), int to_layout = TYPE_RGB_8) {
  // Without its one-pixel cache, a transform may be used by many threads at once.
  return {cmsCreateTransform(from.get(), layout, to.get(), to_layout, INTENT_RELATIVE_COLORIMETRIC,
                             flags | cmsFLAGS_NOCACHE | cmsFLAGS_BLACKPOINTCOMPENSATION),
          cmsDeleteTransform};
}

cmsToneCurve* red_curve(const Profile& profile) {
  return static_cast<cmsToneCurve*>(cmsReadTag(profile.get(), cmsSigRedTRCTag));
}

std::string serialise(const Profile& profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile.get(), nullptr, &size);
  std::string bytes(size, '\0');
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  return bytes;
}

/// sRGB's white and tone curve, with other primaries.
std::string wide_profile(const cmsCIExyYTRIPLE& primaries) {
  constexpr cmsCIExyY kD65{0.3127, 0.3290, 1};
  const Profile srgb = srgb_profile();
  cmsToneCurve* curve = red_curve(srgb);
  const std::array curves{curve, curve, curve};
  return serialise({cmsCreateRGBProfile(&kD65, &primaries, curves.data()), cmsCloseProfile});
}

/// Profiles for sRGB come under many names and differ in their rounding, so try one on some
/// colours.
bool acts_as_srgb(const Transform& transform, int channels) {
  constexpr std::array<std::uint8_t, 6> kSteps{8, 40, 90, 140, 190, 235};
  std::vector<std::uint8_t> colours;
  for (const std::uint8_t red : kSteps) {
    if (channels == 1) colours.push_back(red);
    for (std::size_t i = 0; channels == 3 && i < 36; ++i) {
      colours.insert(colours.end(), {red, kSteps[i / 6], kSteps[i % 6]});
    }
  }
  std::vector<std::uint8_t> results(colours.size() / channels * 3);
  cmsDoTransform(transform.get(), colours.data(), results.data(), results.size() / 3);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (std::abs(results[i] - colours[i * channels / 3]) > 2) return false;
  }
  return true;
}

/// Programs without colour management either use no black, or use black in place of all the ink
/// that cyan, magenta and yellow have in common. A press needs some of that ink under its shadows.
bool separated_by_formula(const Image& cmyk) {
  constexpr double kJpegNoise = 3.5;
  const auto samples = cmyk.samples();
  double all_black = 0, common = 0, weights = 0;
  for (std::size_t i = 0; i < samples.size(); i += 4) {
    const double black = 255 - samples[i + 3];
    const double weight = black * black * black * black;
    common += weight * (255 - std::max({samples[i], samples[i + 1], samples[i + 2]}));
    weights += weight;
    all_black += black;
  }
  return all_black < double(samples.size()) / 8 || common < kJpegNoise * weights;
}

Image cmyk_by_formula(const Image& cmyk) {
  Image rgb(cmyk.width(), cmyk.height(), 3);
  const std::uint8_t* in = cmyk.samples().data();
  for (auto out = rgb.samples().begin(); out != rgb.samples().end(); in += 4) {
    for (int c = 0; c < 3; ++c) *out++ = (in[c] * in[3] + 127) / 255;
  }
  return rgb;
}

/// For a profile of curves and a matrix, as cameras and screens have. A pixel's light is then the
/// sum of what each of its samples gives alone, which tables hold: several times as fast as lcms.
class LightTables {
 public:
  static bool suits(const Profile& profile) {
    return cmsGetColorSpace(profile.get()) == cmsSigRgbData && cmsIsMatrixShaper(profile.get()) &&
           !cmsIsTag(profile.get(), cmsSigAToB0Tag) && !cmsIsTag(profile.get(), cmsSigAToB1Tag) &&
           !cmsIsTag(profile.get(), cmsSigDToB1Tag);
  }

  explicit LightTables(const Profile& profile) {
    const Profile srgb = srgb_profile(), linear = srgb_profile();
    for (int level = 0, light = 0; level < 255; ++level) {
      const float next = cmsEvalToneCurveFloat(red_curve(srgb), (float(level) + 0.5F) / 255);
      for (; float(light - 3 * kReach * kWhite) < next * kWhite; ++light) level_of_[light] = level;
    }
    cmsToneCurve* straight = cmsBuildGamma(nullptr, 1);
    for (const auto tag : {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag})
      cmsWriteTag(linear.get(), tag, straight);
    cmsFreeToneCurve(straight);
    const Transform transform =
        make_transform(profile, TYPE_RGB_8, cmsFLAGS_NOOPTIMIZE, linear, TYPE_RGB_FLT);
    if (!transform) throw std::bad_alloc();
    std::array<float, 3> black{}, light{};
    cmsDoTransform(transform.get(), std::array<std::uint8_t, 3>{}.data(), black.data(), 1);
    for (int i = 0; i < 3 * 256; ++i) {
      std::array<std::uint8_t, 3> pixel{};
      pixel[i / 256] = i % 256;
      cmsDoTransform(transform.get(), pixel.data(), light.data(), 1);
      for (int c = 0; c < 3; ++c) {
        const float own = light[c] - (i < 256 ? 0 : black[c]);  // Black counts once.
        const float held = std::fmin(std::fmax(own, -kReach), kReach);
        light_of_[i] |= std::uint64_t(std::lround((held + kReach) * kWhite)) << kBits * c;
      }
    }
  }

  void apply(std::span<std::uint8_t> samples) const {
    const std::uint8_t* level_of = level_of_.data();
    for (std::size_t i = 0; i < samples.size(); i += 3) {
      const std::uint64_t light =
          light_of_[samples[i]] + light_of_[256 + samples[i + 1]] + light_of_[512 + samples[i + 2]];
      for (int c = 0; c < 3; ++c)
        samples[i + c] = level_of[light >> kBits * c & ((1 << kBits) - 1)];
    }
  }

 private:
  static constexpr int kWhite = 1 << 14;
  static constexpr int kReach = 3;  // No sample gives more than so many whites, of either sign.
  static constexpr int kBits = 21;
  /// By channel and level: linear sRGB plus `kReach` whites, in three fields of `kBits`.
  std::array<std::uint64_t, std::size_t{3} * 256> light_of_{};
  std::vector<std::uint8_t> level_of_ = std::vector<std::uint8_t>(6 * kReach * kWhite + 1, 255);
};

}  // namespace

class ColourTransform {
 public:
  explicit ColourTransform(Transform transform) : transform_(std::move(transform)) {}
  explicit ColourTransform(const Profile& profile) : tables_(profile) {}

  Image apply(Image image) const {
    const auto samples = image.samples();
    const cmsUInt32Number pixels = samples.size() / image.channels();
    if (tables_) {
      tables_->apply(samples);
    } else if (image.channels() == 1) {
      std::array<std::array<std::uint8_t, 3>, 256> table{};
      for (int level = 0; level < 256; ++level) {
        const std::uint8_t grey = level;
        cmsDoTransform(transform_.get(), &grey, table[level].data(), 1);
      }
      for (std::uint8_t& sample : samples) sample = table[sample][1];
    } else if (image.channels() == 3) {
      cmsDoTransform(transform_.get(), samples.data(), samples.data(), pixels);
    } else {
      Image rgb(image.width(), image.height(), 3);
      cmsDoTransform(transform_.get(), samples.data(), rgb.row(0), pixels);
      return rgb;
    }
    return image;
  }

 private:
  Transform transform_{nullptr, cmsDeleteTransform};
  std::optional<LightTables> tables_;
};

namespace {

std::shared_ptr<const ColourTransform> new_transform(std::string_view bytes, int channels) {
  const Profile profile = open_profile(bytes);
  if (!profile) return nullptr;
  const int colour = cmsGetColorSpace(profile.get()) == cmsSigLabData ? TYPE_Lab_8 : TYPE_RGB_8;
  const int layout = channels == 1 ? TYPE_GRAY_8 : channels == 3 ? colour : TYPE_CMYK_8_REV;
  Transform plain = make_transform(profile, layout, cmsFLAGS_NOOPTIMIZE);
  if (!plain || (channels != 4 && acts_as_srgb(plain, channels))) return nullptr;
  if (LightTables::suits(profile)) return std::make_shared<ColourTransform>(profile);
  Transform quick = channels == 1 ? std::move(plain) : make_transform(profile, layout, 0);
  return quick ? std::make_shared<ColourTransform>(std::move(quick)) : nullptr;
}

}  // namespace

std::shared_ptr<const ColourTransform> find_transform(std::string_view profile, int channels) {
  struct Known {
    std::string profile;
    int channels;
    std::shared_ptr<const ColourTransform> transform;
  };
  constexpr std::size_t kRemembered = 16;
  constexpr std::size_t kLargestProfile = 8 << 20;
  static std::mutex mutex;
  static std::deque<Known> known;

  if (profile.empty() || profile.size() > kLargestProfile) return nullptr;
  const std::lock_guard lock(mutex);
  for (const Known& entry : known) {
    if (entry.channels == channels && entry.profile == profile) return entry.transform;
  }
  auto result = new_transform(profile, channels);
  if (known.size() == kRemembered) known.pop_back();
  known.push_front({std::string(profile), channels, result});
  return result;
}

// Each is made once: a profile holds its time of making, and the cache compares bytes.

std::string display_p3_profile() {
  static const std::string profile =
      wide_profile({{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}});
  return profile;
}

std::string bt2020_profile() {
  static const std::string profile =
      wide_profile({{0.708, 0.292, 1}, {0.17, 0.797, 1}, {0.131, 0.046, 1}});
  return profile;
}

std::string_view lab_profile() {
  static const std::string profile = serialise({cmsCreateLab4Profile(nullptr), cmsCloseProfile});
  return profile;
}

Image to_srgb(Image image, const ColourTransform* transform) {
  if (transform) return transform->apply(std::move(image));
  if (image.channels() != 4) return image;
  if (!separated_by_formula(image)) {
    static const auto press = find_transform(press_profile(), 4);
    if (press) return press->apply(std::move(image));
  }
  return cmyk_by_formula(image);
}

}  // namespace motifind
