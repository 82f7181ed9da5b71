#include "evaluation/labelling.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <climits>
#include <map>
#include <utility>

#include "base/numbers.h"
#include "base/text.h"
#include "evaluation/label_table.h"
#include "evaluation/listing.h"
#include "motifind/error.h"

namespace motifind {
namespace {

namespace fs = std::filesystem;

int parse_rule_size(std::string_view rule) {
  const auto size = parse_whole(rule.substr(rule.find(':') + 1), 1, INT_MAX);
  if (!size) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("the class rule '{}' needs a whole number from 1 up, as in block:100 or "
                    "tiles:128",
                    printable(rule)));
  }
  return int(*size);
}

/// One label a picture; empty where the rule gives none.
std::vector<std::string> apply_rule(const std::vector<fs::path>& pictures, Evaluation& evaluation) {
  const ClassRule& rule = evaluation.rule;
  if (rule.kind == ClassRule::Kind::table) return labels_from_table(pictures, evaluation);
  std::vector<std::string> labels;
  for (const fs::path& picture : pictures) {
    if (rule.kind == ClassRule::Kind::block) {
      labels.push_back(std::to_string(labels.size() / rule.size));
    } else if (rule.kind == ClassRule::Kind::prefix) {
      const std::string name = picture.filename().string();
      const std::size_t end = name.rfind('_');
      labels.push_back(end == std::string::npos ? "" : name.substr(0, end));
    } else {
      const fs::path named = rule.kind == ClassRule::Kind::tiles ? picture : picture.parent_path();
      labels.push_back(named.lexically_relative(evaluation.folder).string());
    }
  }
  return labels;
}

/// For each picture that links have listed twice, the name under which it counts: its real one if
/// that is listed, or else the first.
std::map<std::size_t, fs::path> find_repeats(const std::vector<fs::path>& pictures) {
  std::map<std::pair<dev_t, ino_t>, std::size_t> first_of_file;
  std::map<std::size_t, fs::path> repeats;
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    struct stat status{};
    if (::stat(pictures[i].c_str(), &status) != 0) continue;
    const auto [first, is_new] = first_of_file.try_emplace({status.st_dev, status.st_ino}, i);
    std::error_code ignored;
    if (is_new) continue;
    const fs::path real = fs::canonical(pictures[i], ignored);
    if (real != fs::canonical(pictures[first->second], ignored)) continue;  // A hard link.
    const std::size_t repeat = real == pictures[i] ? std::exchange(first->second, i) : i;
    repeats[repeat] = pictures[first->second];
  }
  return repeats;
}

}  // namespace

ClassRule parse_class_rule(std::string_view text) {
  using enum ClassRule::Kind;
  if (text == "folder") return {folder};
  if (text == "prefix") return {prefix};
  if (text.starts_with("block:")) return {block, parse_rule_size(text)};
  if (text.starts_with("tiles:")) return {tiles, parse_rule_size(text)};
  std::error_code ignored;
  const fs::path path(text);
  if (!path.has_extension() && (!fs::exists(path, ignored) || fs::is_directory(path, ignored))) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("unknown class rule '{}'; choose from folder, block:N, prefix, "
                            "tiles:N or a CSV file of path and class",
                            printable(text)));
  }
  return {table, 0, path};
}

std::vector<LabelledFile> label_pictures(Evaluation& evaluation) {
  const ClassRule& rule = evaluation.rule;
  const bool in_blocks = rule.kind == ClassRule::Kind::block;
  if ((in_blocks || rule.kind == ClassRule::Kind::tiles) && rule.size < 1) {
    throw Error(ErrorCode::invalid_argument, "the size of a block or a tile must be at least 1");
  }
  std::vector<fs::path> pictures = list_pictures(evaluation.folder);
  if (pictures.empty()) {
    throw Error(ErrorCode::bad_input, "no pictures in " + printable(evaluation.folder.string()));
  }
  if (in_blocks && pictures.size() % rule.size != 0) {
    evaluation.problems.push_back(
        {evaluation.folder,
         fmt::format("blocks of {} do not divide its {}, and one that is missing or extra shifts "
                     "every later class",
                     rule.size, counted(pictures.size(), "picture"))});
  }
  std::vector<std::string> labels = apply_rule(pictures, evaluation);
  std::vector<LabelledFile> files;
  const std::map<std::size_t, fs::path> repeats = find_repeats(pictures);
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    if (const auto repeat = repeats.find(i); repeat != repeats.end()) {
      evaluation.problems.push_back(
          {pictures[i],
           "the same file as " + printable(repeat->second.native()) + ", through a link"});
    } else if (!labels[i].empty()) {
      files.push_back({std::move(pictures[i]), std::move(labels[i])});
    } else if (rule.kind == ClassRule::Kind::prefix) {
      evaluation.problems.push_back(
          {pictures[i], "no class, as its name has nothing before a '_'"});
    } else {
      evaluation.problems.push_back(
          {pictures[i], "no class in " + printable(rule.table.filename().string())});
    }
  }
  return files;
}

}  // namespace motifind
