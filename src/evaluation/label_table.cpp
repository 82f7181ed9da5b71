#include "evaluation/label_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>

#include "base/file.h"
#include "base/paths.h"
#include "base/text.h"
#include "evaluation/csv_rows.h"
#include "image/format.h"

namespace motifind {
namespace {

namespace fs = std::filesystem;

/// Text that is not UTF-8 is returned as it is.
std::string mapped(std::string_view text, int options) {
  if (text.empty()) return {};
  utf8proc_uint8_t* out = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), text.size(), &out,
                   static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE));
  const std::unique_ptr<void, decltype(&std::free)> owner(out, std::free);
  return size < 0 ? std::string(text) : std::string(out, out + size);
}

/// One spelling for accents, which macOS stores apart from their letters.
std::string composed(std::string_view text) { return mapped(text, 0); }

/// What is left of a name without its case, its spaces and a final full stop.
std::string folded(std::string_view name) {
  std::string text =
      mapped(name, UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_IGNORE | UTF8PROC_STRIPCC);
  std::erase(text, ' ');
  if (text.ends_with('.')) text.pop_back();
  return text;
}

const std::string& cell(const CsvRow& row, std::size_t column) {
  static const std::string none;
  return column < row.size() ? row[column] : none;
}

/// Finds a listed picture by any spelling of its path.
class PictureFinder {
 public:
  PictureFinder(std::span<const fs::path> pictures, const fs::path& folder) {
    for (std::size_t i = 0; i < pictures.size(); ++i) {
      endings_.push_back(
          composed(pictures[i].native().substr(folder.parent_path().native().size())));
      by_name_.emplace(composed(pictures[i].filename().native()), i);
      by_path_.emplace(pictures[i].string(), i);
    }
    for (std::size_t i = 0; i < pictures.size(); ++i) by_path_.emplace(resolved(pictures[i]), i);
  }

  /// With an empty `base`, `text` is a file name that only one of the folders holds, or a path from
  /// another machine that ends as one picture's does from the set's own folder on.
  std::optional<std::size_t> find(const fs::path& base, std::string text) {
    if (base.empty()) return find_by_ending(composed(text));
    if (const auto found = find_path(base, text)) return found;
    if (text.find('\\') == std::string::npos) return std::nullopt;
    std::ranges::replace(text, '\\', '/');
    return find_path(base, text);
  }

 private:
  std::optional<std::size_t> find_by_ending(std::string text) const {
    std::ranges::replace(text, '\\', '/');
    const std::string name(leaf_of(text));
    std::optional<std::size_t> found;
    for (auto [at, end] = by_name_.equal_range(name); at != end; ++at) {
      if (text != name && !text.ends_with(endings_[at->second])) continue;
      if (found) return std::nullopt;
      found = at->second;
    }
    return found;
  }

  std::optional<std::size_t> find_path(const fs::path& base, const std::string& text) {
    if (!by_name_.contains(composed(leaf_of(text)))) return std::nullopt;
    auto found = by_path_.find((base / text).string());
    if (found == by_path_.end()) found = by_path_.find(resolved(base / text));
    if (found == by_path_.end()) return std::nullopt;
    return found->second;
  }

  /// Without "..", "." and links among its folders.
  std::string resolved(const fs::path& path) {
    const auto [folder, is_new] = folders_.try_emplace(path.parent_path().string());
    std::error_code ignored;
    if (is_new) folder->second = fs::weakly_canonical(path.parent_path(), ignored);
    return composed((folder->second / path.filename()).native());
  }

  std::vector<std::string> endings_;
  std::unordered_multimap<std::string, std::size_t> by_name_;
  std::unordered_map<std::string, std::size_t> by_path_;
  std::unordered_map<std::string, fs::path> folders_;
};

/// One way to read the table.
struct Reading {
  std::vector<CsvRow> rows;
  std::size_t path_column = 0;
  fs::path base;
  std::size_t found = 0;  ///< Rows that name a picture.
};

/// The delimiter, column and base folder under which most rows name a picture.
Reading best_reading(std::string_view text, std::span<const fs::path> bases,
                     PictureFinder& finder) {
  Reading best;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    if (text.find(delimiter) == std::string_view::npos) continue;
    std::vector<CsvRow> rows = parse_csv(text, delimiter);
    const std::size_t found_before = best.found;
    for (const fs::path& base : bases) {
      if (best.found >= rows.size()) break;
      std::map<std::size_t, std::size_t> found_by_column;
      for (const CsvRow& row : rows) {
        for (std::size_t column = 0; row.size() > 1 && column < row.size(); ++column) {
          if (finder.find(base, row[column])) ++found_by_column[column];
        }
      }
      for (const auto& [column, found] : found_by_column) {
        if (found > best.found) best = {{}, column, base, found};
      }
    }
    if (best.found != found_before) best.rows = std::move(rows);
  }
  return best;
}

bool is_class_heading(const std::string& heading) {
  static const std::set<std::string> names = {"class",      "classes",   "label",
                                              "labels",     "category",  "classname",
                                              "class_name", "labelname", "label_name"};
  return names.contains(folded(heading));
}

/// The only column with a class's heading, or else the only one beside the paths.
std::size_t class_column(std::span<const CsvRow> above, std::span<const CsvRow* const> labelled,
                         std::size_t path_column) {
  std::map<std::size_t, const CsvRow*> filled;
  for (const CsvRow* row : labelled) {
    for (std::size_t column = 0; column < row->size(); ++column) {
      if (column != path_column && !(*row)[column].empty()) filled.emplace(column, row);
    }
  }
  if (filled.empty()) throw Error(ErrorCode::bad_input, "there is no class beside the paths");
  const auto [last_column, widest_row] = *filled.rbegin();
  for (std::size_t row = above.size(); row-- > 0;) {
    const CsvRow& header = above[row];
    // A cell beyond the header is the rest of a name with a delimiter in it, or was pushed there by
    // R's row names.
    if (std::ranges::count_if(header, is_class_heading) != 1 ||
        std::max(last_column, path_column) >= header.size()) {
      continue;
    }
    const std::size_t column = std::ranges::find_if(header, is_class_heading) - header.begin();
    if (column != path_column) return column;
  }
  if (filled.size() == 1) return last_column;
  throw Error(ErrorCode::bad_input,
              fmt::format("more than one cell could be the class in the row '{}'; head every "
                          "column, and exactly one of them 'class'",
                          printable(fmt::format("{}", fmt::join(*widest_row, " | ")))));
}

/// "Bark" beside "bark" is likelier a slip than a class, but "A" beside "a" may be meant.
void report_lookalikes(std::span<const std::string> labels, Evaluation& evaluation) {
  std::map<std::string, std::string_view> spellings;
  for (const std::string_view label : std::set<std::string_view>(labels.begin(), labels.end())) {
    if (label.empty()) continue;
    const auto [first, is_new] = spellings.emplace(folded(label), label);
    if (is_new) continue;
    evaluation.problems.push_back(
        {fs::absolute(evaluation.rule.table),
         fmt::format("'{}' and '{}' look like one class, but would count as two",
                     printable(first->second), printable(label))});
  }
}

std::vector<std::string> read_labels(std::string_view text, std::span<const fs::path> pictures,
                                     Evaluation& evaluation) {
  const fs::path table = fs::absolute(evaluation.rule.table);
  PictureFinder finder(pictures, evaluation.folder);
  const std::vector<fs::path> bases = {evaluation.folder, table.parent_path(), fs::current_path(),
                                       evaluation.folder.parent_path(), fs::path()};
  const Reading reading = best_reading(text, bases, finder);
  if (reading.found == 0) {
    throw Error(ErrorCode::bad_input,
                fmt::format("no row names a picture in {}; expected CSV in UTF-8 with rows such "
                            "as '{},CLASS'",
                            printable(evaluation.folder.string()),
                            printable(pictures[0].lexically_relative(evaluation.folder).string())));
  }

  std::vector<const CsvRow*> labelled;
  std::vector<std::size_t> picture_of_row;
  std::vector<const CsvRow*> unmatched;
  for (const CsvRow& row : reading.rows) {
    const auto picture = finder.find(reading.base, cell(row, reading.path_column));
    (picture ? labelled : unmatched).push_back(&row);
    if (picture) picture_of_row.push_back(*picture);
  }

  const std::size_t column =
      class_column({reading.rows.data(), labelled.front()}, labelled, reading.path_column);
  std::vector<std::string> labels(pictures.size());
  for (std::size_t i = 0; i < labelled.size(); ++i) {
    const std::string given = composed(cell(*labelled[i], column));
    std::string& label = labels[picture_of_row[i]];
    if (label.empty()) label = given;
    if (given.empty() || given == label) continue;
    throw Error(ErrorCode::bad_input,
                fmt::format("{} has two classes, '{}' and '{}'",
                            printable(cell(*labelled[i], reading.path_column)), printable(label),
                            printable(given)));
  }
  const std::set<std::string_view> classes(labels.begin(), labels.end());
  for (const CsvRow* row : unmatched) {
    const std::string& path = cell(*row, reading.path_column);
    const std::string label = composed(cell(*row, column));
    // Titles, headings and notes have neither a picture's name nor a class.
    const bool has_class = !path.empty() && !label.empty() && classes.contains(label);
    if (!is_named_as_picture(path) && !has_class) continue;
    evaluation.problems.push_back(
        {(reading.base.empty() ? evaluation.folder : reading.base) / path,
         fmt::format("labelled in {}, but not among the folder's pictures",
                     printable(table.filename().string()))});
  }
  report_lookalikes(labels, evaluation);
  return labels;
}

}  // namespace

std::vector<std::string> labels_from_table(std::span<const fs::path> pictures,
                                           Evaluation& evaluation) {
  const std::string text = read_csv_text(evaluation.rule.table);
  try {
    return read_labels(text, pictures, evaluation);
  } catch (const Error& error) {
    throw naming_file(evaluation.rule.table, error);
  }
}

}  // namespace motifind
