// Describes random crops of real pictures, to fill a large index for the benchmarks.
//
//   bench_crop_vectors COUNT LONG_SIDE OUT_FOLDER DESCRIPTOR[,DESCRIPTOR...] PICTURE...
//
// Writes OUT_FOLDER/DESCRIPTOR.npy. Each crop is turned or mirrored, relit, and brought to one
// size: counts of equal totals lie closest together, which is the hard case for a scan that prunes.
#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <ranges>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/npy.h"
#include "base/parallel.h"
#include "base/vector_table.h"
#include "motifind/descriptor.h"

using namespace motifind;

namespace {

Image random_crop(ImageView picture, int long_side, std::uint32_t seed) {
  std::mt19937 engine(seed);
  const auto between = [&](double low, double high) {
    return low + (high - low) * (static_cast<double>(engine()) / 0x1p32);
  };
  const auto below = [&](int limit) { return static_cast<int>(between(0, limit)); };
  const int width = static_cast<int>(picture.width * between(0.35, 1));
  const int height = static_cast<int>(picture.height * between(0.35, 1));
  const int x = below(picture.width - width + 1);
  const int y = below(picture.height - height + 1);
  Image crop = orient(resize(picture.crop({x, y, width, height}), long_side, long_side * 2 / 3),
                      1 + below(8));
  const double gamma = between(0.7, 1.4);
  for (int channel = 0; channel < crop.channels(); ++channel) {
    const double gain = between(0.85, 1.15);
    std::array<std::uint8_t, 256> curve{};
    for (int level = 0; level < 256; ++level) {
      curve[level] = static_cast<int>(std::min(255.0, 255 * gain * std::pow(level / 255.0, gamma)));
    }
    const auto samples = crop.samples();
    for (std::size_t i = channel; i < samples.size(); i += crop.channels()) {
      samples[i] = curve[samples[i]];
    }
  }
  return crop;
}

struct Output {
  Descriptor descriptor;
  File file;
  std::size_t header_bytes;
};

}  // namespace

int main(int argc, char** argv) {
  const std::size_t count = std::stoul(argv[1]);
  const int long_side = std::stoi(argv[2]);
  std::vector<Output> outputs;
  for (const auto word : std::views::split(std::string_view(argv[4]), ',')) {
    const std::string name(word.begin(), word.end());
    const Descriptor descriptor({.name = name});
    const std::string header = npy_header(count, descriptor.info().length, sizeof(float));
    File file(std::filesystem::path(argv[3]) / (name + ".npy"), O_WRONLY | O_CREAT | O_TRUNC);
    file.write(header);
    outputs.push_back({descriptor, std::move(file), header.size()});
  }
  std::vector<Image> pictures(argc - 5);
  parallel_for(pictures.size(), 0,
               [&](std::size_t i, unsigned) { pictures[i] = load_picture(argv[5 + i]).image; });
  parallel_for(count, 0, [&](std::size_t row, unsigned) {
    const Image crop = random_crop(pictures[row % pictures.size()], long_side, row);
    for (const auto& [descriptor, file, header_bytes] : outputs) {
      const std::string values = encode_row(descriptor.describe(crop), Encoding::float32);
      file.write_at(header_bytes + row * values.size(), values);
    }
  });
}
