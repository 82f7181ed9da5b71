#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "arguments.h"
#include "base/file.h"
#include "base/npy.h"
#include "base/text.h"
#include "image/reading.h"
#include "json.h"
#include "motifind/visualize.h"
#include "progress_bar.h"
#include "terminal.h"

namespace motifind::cli {
namespace {

constexpr const char* kExamples = R"(  motifind describe bark.png --descriptor lbp_8_1
  motifind describe tiles/*.png --descriptor ldpm_8_1 -o features.npy
  motifind describe photo.jpg --descriptor lemp --size 256 --json
  motifind describe bark.png --descriptor ldpm_8_1 --visualize patterns.png)";

constexpr std::size_t kValuesPerLine = 12;

struct Arguments {
  std::vector<std::string> images;
  DescriptorArguments descriptor;
  unsigned threads = 0;
  bool json = false;
  std::optional<std::string> npy_file;
  std::optional<std::string> sheet_file;
};

void print_json(const std::string& path, const DescriptorInfo& info, const Values& values) {
  Json line = named("path", path);
  line["descriptor"] = info.name;
  line["values"] = values_json(values);
  print_line(line);
}

/// Most values are whole numbers, which are much quicker to print as such.
std::string number_text(double value) {
  const bool is_whole = std::abs(value) < 1e10 && value == std::trunc(value);
  return is_whole ? fmt::to_string(std::int64_t(value)) : fmt::format("{:.10g}", value);
}

void print_text(const std::string& path, const DescriptorInfo& info, const Values& values) {
  fmt::print("{}: {}, {}\n", bold(printable(path)), info.name, counted(values.size(), "value"));
  Table table(std::vector<Table::Column>(kValuesPerLine, {"", Table::Align::right}));
  for (std::size_t first = 0; first < values.size(); first += kValuesPerLine) {
    std::vector<std::string> cells(kValuesPerLine);
    for (std::size_t i = first; i < std::min(values.size(), first + kValuesPerLine); ++i) {
      cells[i - first] = number_text(values[i]);
    }
    table.add_row(std::move(cells));
  }
  table.print("  ");
}

/// As float32 unless that would round a value, which takes a count above 16 million.
void write_matrix(const std::string& file, const std::vector<Outcome<Values>>& rows) {
  Values all;
  for (const auto& row : rows) std::ranges::copy(std::get<Values>(row), std::back_inserter(all));
  const std::vector<float> narrow(all.begin(), all.end());
  const auto with_header = [&](const auto& values) {
    return npy_header(rows.size(), values.size() / rows.size(), sizeof values[0])
        .append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof values[0]);
  };
  write_file(file, std::ranges::equal(all, narrow) ? with_header(narrow) : with_header(all));
}

/// The only picture that a sheet may replace is an earlier sheet.
void check_sheet_file(const std::filesystem::path& path, std::size_t images) {
  if (images != 1) throw Error(ErrorCode::invalid_argument, "--visualize takes one IMAGE");
  if (CLI::detail::to_lower(path.extension()) != ".png") {
    throw naming_file(path, {ErrorCode::invalid_argument, "the name must end in .png"});
  }
  if (!is_picture_file(path) || !is_visualization(load_picture(path).image)) {
    check_output_file(path);
  }
}

void write_sheet(const std::string& file, const Descriptor& descriptor,
                 const PictureSource& source) {
  const DecodeOptions in_colour = {.long_side = descriptor.decode_options().long_side};
  const auto* path = std::get_if<std::filesystem::path>(&source);
  const Picture picture = path ? load_picture(*path, in_colour)
                               : decode_picture(std::get<EncodedPicture>(source).bytes, in_colour);
  const std::string caption = path ? path->filename().string() : "standard input";
  write_file(file, encode_png(visualize(descriptor, picture.image, caption)));
}

void run(const Arguments& arguments) {
  const Descriptor descriptor(arguments.descriptor.spec());
  if (arguments.npy_file) check_output_file(*arguments.npy_file);
  if (arguments.sheet_file) check_sheet_file(*arguments.sheet_file, arguments.images.size());
  ImageArguments images;
  std::vector<PictureSource> sources;
  sources.reserve(arguments.images.size());
  for (const std::string& image : arguments.images) sources.push_back(images.source(image));
  const auto outcomes =
      describe_all(descriptor, sources, arguments.threads, ProgressBar().callback());

  bool all_read = true;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (const auto* error = std::get_if<Error>(&outcomes[i])) {
      complain(error->what());
      all_read = false;
    } else if (arguments.json || !(arguments.npy_file || arguments.sheet_file)) {
      (arguments.json ? print_json : print_text)(shown_path(arguments.images[i]), descriptor.info(),
                                                 std::get<Values>(outcomes[i]));
    }
  }
  // A matrix with a row left out would pair the later rows with the wrong pictures.
  if (!all_read) throw ExitStatus(kFailed);
  if (arguments.npy_file) write_matrix(*arguments.npy_file, outcomes);
  if (arguments.sheet_file) write_sheet(*arguments.sheet_file, descriptor, sources[0]);
}

}  // namespace

void add_describe_command(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = add_command(app, "describe", "Print the values of a descriptor", kExamples);
  command.add_option("IMAGE", arguments->images, "Picture files; - is standard input")
      ->type_name("")
      ->required();
  arguments->descriptor.add_to(command);
  add_threads_option(command, arguments->threads);
  command.add_flag("--json", arguments->json, "Print JSON Lines");
  command.add_option("-o", arguments->npy_file, "Write a NumPy matrix, one row a picture")
      ->type_name("FILE.npy")
      ->excludes("--json");
  command.add_option("--visualize", arguments->sheet_file, "Draw the pattern maps and histograms")
      ->type_name("OUT.png");
  command.callback([arguments] { run(*arguments); });
}

}  // namespace motifind::cli
