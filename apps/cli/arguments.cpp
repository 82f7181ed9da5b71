#include "arguments.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "base/file.h"
#include "base/numbers.h"
#include "base/text.h"
#include "common/parsing.h"
#include "image/reading.h"
#include "store/layout.h"

namespace motifind::cli {
namespace fs = std::filesystem;
namespace {

constexpr int kMostThreads = 1024;
/// No real argument holds it, and CLI11 reads no meaning into one that starts with it.
constexpr char kShield = '\0';

/// The arguments, last first. CLI11 would take "[old]" for a list and "++" for a separator, and it
/// honours "--" only before the first name, so such arguments are shielded.
std::vector<std::string> shielded_arguments(int argc, char** argv) {
  std::vector<std::string> arguments;
  bool after_dashes = false;
  for (std::string argument : std::span(argv, argc).subspan(1)) {
    if (!after_dashes && argument == "--") {
      after_dashes = true;
      continue;
    }
    if (after_dashes || argument.starts_with('[') || argument == "++" || argument == "%%" ||
        argument == "{}" || argument.empty()) {
      argument.insert(argument.begin(), kShield);
    }
    arguments.push_back(std::move(argument));
  }
  std::ranges::reverse(arguments);
  return arguments;
}

std::string unshielded(std::string value) {
  std::erase(value, kShield);
  return value;
}

}  // namespace

void parse_and_run(CLI::App& app, int argc, char** argv) {
  for (CLI::App* command : app.get_subcommands({})) {
    for (CLI::Option* option : command->get_options()) {
      if (option->get_expected_max() > 0) option->transform(unshielded);
    }
  }
  try {
    app.parse(shielded_arguments(argc, argv));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    const std::string cause = chosen.empty() && argc > 1 && argv[1][0] != '-'
                                  ? fmt::format("unknown command '{}'", argv[1])
                                  : error.what();
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{}; see `motifind {}--help`", printable(cause),
                            chosen.empty() ? "" : chosen[0]->get_name() + " "));
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    throw ExitStatus(kWrongUsage);
  }
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& summary,
                      const std::string& examples) {
  return *app.add_subcommand(name, summary)->group("Commands")->footer("Examples:\n" + examples);
}

CLI::Validator whole_number(long long least, long long most) {
  const auto check = [=](std::string& text) {
    const auto value = parse_whole(text, least, most);
    if (!value) {
      return fmt::format("'{}' is not a whole number from {} to {}", text, least, most);
    }
    text = std::to_string(*value);  // CLI11 would read "010" as octal.
    return std::string();
  };
  return {check, ""};
}

CLI::Option* add_repeatable(CLI::App& command, const std::string& name,
                            std::vector<std::string>& values, const std::string& help) {
  return command.add_option(name, values, help + " (repeatable)")->allow_extra_args(false);
}

void add_threads_option(CLI::App& command, unsigned& threads) {
  command.add_option("--threads", threads, "How many CPUs to use [all]")
      ->transform(whole_number(0, kMostThreads))
      ->type_name("N");
}

void IndexArguments::add_to(CLI::App& command) {
  command.add_option("--db", folder, "The index [$MOTIFIND_DB, or ~/.local/share/motifind]")
      ->type_name("DIR");
  command.add_flag("--json", json, "Print JSON Lines");
}

Collection IndexArguments::open() const {
  return Collection(folder ? fs::path(*folder) : Collection::default_folder());
}

void DescriptorArguments::add_to(CLI::App& command) {
  command
      .add_option("--descriptor", name,
                  fmt::format("One of `motifind descriptors` [{}]", default_descriptor()))
      ->type_name("NAME");
  command.add_option("--size", size, "Resample pictures to this long side first")
      ->transform(whole_number(0, kMaxDescriptorSize))
      ->type_name("N");
  command
      .add_option("--grid", grid, "Count patterns in each of these rows x columns of cells [1x1]")
      ->type_name("RxC");
  command.add_option("--fit", fit_file, "A fit of your own for a fitted descriptor")
      ->type_name("FILE");
}

DescriptorChoice DescriptorArguments::choice() const {
  DescriptorChoice choice{name, size};
  if (grid) choice.grid = parse_grid(*grid);
  if (fit_file) choice.fit = read_file(*fit_file);
  if (choice.fit == "") throw naming_file(*fit_file, {ErrorCode::bad_input, "it is empty"});
  try {
    if (fit_file) Descriptor(choice.applied_to({}));
  } catch (const Error& error) {
    throw error.code() == ErrorCode::bad_input ? naming_file(*fit_file, error) : error;
  }
  return choice;
}

DescriptorSpec DescriptorArguments::spec() const { return choice().applied_to({}); }

PictureSource ImageArguments::source(const std::string& argument) {
  const bool is_standard_input = argument == "-";
  if (std::error_code ignored; !is_standard_input && !fs::is_fifo(argument, ignored)) {
    return fs::path(argument);
  }
  const std::string name = is_standard_input ? "standard input" : argument;
  if (!piped_.contains(argument)) {
    piped_[argument] =
        is_standard_input ? File::duplicate(STDIN_FILENO, name).read_rest() : read_file(name);
  }
  return EncodedPicture{piped_[argument], name};
}

std::string shown_path(const std::string& argument) {
  if (argument == "-" || argument.empty()) return argument;
  const fs::path path = fs::absolute(argument);
  std::error_code error;
  const fs::path folder = fs::canonical(path.parent_path(), error);
  return error ? path : folder / path.filename();
}

void check_output_file(const fs::path& path) {
  if (path == "-") {
    throw Error(ErrorCode::invalid_argument, "name a file to write, not '-'");
  }
  if (std::error_code ignored;
      fs::exists(fs::absolute(path).parent_path() / kCatalogueFile, ignored)) {
    throw naming_file(path, {ErrorCode::invalid_argument, "it lies inside an index"});
  }
  if (is_picture_file(path)) {
    throw naming_file(path, {ErrorCode::invalid_argument,
                             "it is a picture, and motifind does not overwrite pictures"});
  }
}

}  // namespace motifind::cli
