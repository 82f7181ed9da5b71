#include "motifind/visualize.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "motifind/error.h"
#include "visualize/sheet.h"

namespace motifind {
namespace {

constexpr int kPanelSide = 256;
constexpr int kGap = 20;
constexpr int kLine = Sheet::kTextHeight + 4;
constexpr int kBarsHeight = 64;
constexpr int kChartHeight = kBarsHeight + kLine;
constexpr Box kLegend = {kGap, kGap + kLine, 3 * kPanelSide, Sheet::kTextHeight};

constexpr Colour kBlack = {0, 0, 0};
constexpr Colour kGrey = {96, 96, 96};
constexpr Colour kPale = {241, 243, 245};
constexpr Colour kBlue = {0, 114, 178};

/// The same shape with a long side of kPanelSide.
Box fitted(int x, int y, int width, int height) {
  const double scale = 1.0 * kPanelSide / std::max(width, height);
  const auto scaled = [&](int side) { return std::max<int>(1, std::lround(side * scale)); };
  return {x, y, scaled(width), scaled(height)};
}

/// One line, with `note` in grey at its right end if there is room.
void write_ends(Sheet& sheet, int x, int y, int width, std::string_view text, Colour colour,
                std::string_view note) {
  sheet.write(x, y, x + width, text, colour);
  const int start = width - Sheet::text_width(note);
  if (start >= Sheet::text_width(text) + 8) sheet.write(x + start, y, x + width, note, kGrey);
}

/// Heights are square roots, or one bin would flatten all the others. Where values share a column
/// of pixels, the largest shows.
void draw_bars(Sheet& sheet, int x, int y, int width, std::span<const double> values) {
  const auto root = [](double value) { return std::copysign(std::sqrt(std::abs(value)), value); };
  const auto [least, most] = std::ranges::minmax(values);
  const double top = root(std::max(most, 0.0));
  const double range = top - root(std::min(least, 0.0));
  const auto level = [&](double value) -> int {
    return y + (range == 0 ? kBarsHeight : std::lround((top - root(value)) / range * kBarsHeight));
  };
  sheet.fill({x, y, width, kBarsHeight}, kPale);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const int left = i * width / values.size();
    const int pitch = (i + 1) * width / values.size() - left;
    const int gap = values.size() * 3 <= static_cast<std::size_t>(width) ? 1 : 0;
    sheet.fill({x + left, std::min(level(values[i]), level(0)), std::max(1, pitch - gap),
                std::abs(level(values[i]) - level(0))},
               kBlue);
  }
  sheet.fill({x, level(0), width, 1}, kGrey);
}

/// The codes that show in `box`.
PatternMap thinned(const PatternMap& map, const Box& box) {
  PatternMap few{.bits = map.bits, .width = box.width, .height = box.height};
  for (int y = 0; y < box.height; ++y) {
    const std::uint32_t* row = &map.codes[nearest_sample(y, map.height, box.height) * map.width];
    for (int x = 0; x < box.width; ++x) {
      few.codes.push_back(row[nearest_sample(x, map.width, box.width)]);
    }
  }
  return few;
}

void draw_panel(Sheet& sheet, int x, int y, int map_height, const PatternMap& map) {
  write_ends(sheet, x, y, kPanelSide, map.name, kBlack,
             fmt::format("{}x{}", map.width, map.height));
  if (!map.codes.empty()) {
    const Box box = fitted(x, y + kLine, map.width, map.height);
    sheet.paste(box, pattern_picture(thinned(map, box)));
  }
  const int bars_y = y + kLine + map_height + 6;
  draw_bars(sheet, x, bars_y, kPanelSide, Values(map.histogram.begin(), map.histogram.end()));
  write_ends(sheet, x, bars_y + kBarsHeight + 3, kPanelSide, counted(map.histogram.size(), "bin"),
             kGrey, "largest " + grouped_digits(std::ranges::max(map.histogram)));
}

void write_legend(Sheet& sheet) {
  sheet.write(kLegend.x, kLegend.y, kLegend.x + kLegend.width,
              "A map shows each pixel's code, from black (no bit set) to white (all set). Bar "
              "heights are square roots.",
              kGrey);
}

void draw_picture(Sheet& sheet, const Box& box, ImageView image, std::string_view caption) {
  sheet.write(box.x, box.y - kLine, box.x + kPanelSide, caption, kBlack);
  Image shrunk;
  if (image.width > box.width || image.height > box.height) {
    image = shrunk = resize(image, box.width, box.height);
  }
  sheet.paste(box, image);
}

}  // namespace

Image pattern_picture(const PatternMap& map) {
  if (map.width < 0 || map.height < 0 ||
      map.codes.size() != std::size_t{1} * map.width * map.height) {
    throw Error(ErrorCode::invalid_argument, "a pattern map needs one code for each of its pixels");
  }
  Image picture(map.width, map.height, 1);
  const double scale = 255 / (std::ldexp(1, map.bits) - 1);
  std::ranges::transform(map.codes, picture.samples().begin(),
                         [&](std::uint32_t code) { return std::lrint(code * scale); });
  return picture;
}

Image visualize(const Descriptor& descriptor, ImageView image, std::string_view caption) {
  const Values values = descriptor.describe(image);
  const std::vector<PatternMap> maps = descriptor.pattern_maps(image);
  const int count = static_cast<int>(maps.size());
  const int columns = count > 16 ? 6 : std::clamp(count, 2, 4);
  const int rows = (count + columns - 1) / columns;

  const int top = kGap + 2 * kLine + kGap;
  const Box picture = fitted(kGap, top + kLine, image.width, image.height);
  int map_height = picture.height;
  for (const PatternMap& map : maps) {
    if (map.codes.empty()) continue;
    map_height = std::max(map_height, fitted(0, 0, map.width, map.height).height);
  }
  const int row_height = kLine + map_height + 6 + kChartHeight + kGap;
  const int values_y = rows == 0 ? picture.y + picture.height + kGap : top + rows * row_height;
  const int inner_width = kPanelSide + columns * (kGap + kPanelSide);
  Sheet sheet(inner_width + 2 * kGap, values_y + kChartHeight + kGap);

  const DescriptorInfo& info = descriptor.info();
  sheet.write(kGap, kGap, kGap + inner_width, info.name + ": " + info.summary, kBlack);
  write_legend(sheet);
  draw_picture(sheet, picture, image, caption);
  for (int i = 0; i < count; ++i) {
    draw_panel(sheet, kGap + (1 + i % columns) * (kPanelSide + kGap),
               top + i / columns * row_height, map_height, maps[i]);
  }
  const auto [least, most] = std::ranges::minmax(values);
  write_ends(sheet, kGap, values_y, inner_width,
             "The descriptor's " + counted(values.size(), "value"), kBlack,
             fmt::format("from {:.8g} to {:.8g}", least, most));
  draw_bars(sheet, kGap, values_y + kLine, inner_width, values);
  return sheet.take();
}

bool is_visualization(ImageView image) {
  Sheet sheet(kLegend.x + kLegend.width, kLegend.y + kLegend.height);
  write_legend(sheet);
  const Image legend = sheet.take();
  if (image.channels != 3 || image.width < legend.width() || image.height < legend.height()) {
    return false;
  }
  for (int y = kLegend.y; y < legend.height(); ++y) {
    if (!std::equal(image.row(y), image.row(y) + 3 * legend.width(), legend.view().row(y))) {
      return false;
    }
  }
  return true;
}

}  // namespace motifind
