#include <fmt/core.h>

#include <limits>
#include <memory>

#include "arguments.h"
#include "base/file.h"
#include "base/paths.h"
#include "base/text.h"
#include "common/parsing.h"
#include "contact_sheet.h"
#include "json.h"
#include "terminal.h"

namespace motifind::cli {
namespace {

constexpr const char* kExamples = R"(  motifind search holiday.jpg
  motifind search holiday.jpg -n 40 --html sheet.html
  motifind search oak.jpg --like oak2.jpg --unlike pine.jpg --under /mnt/scans
  motifind search weave.png --ignore-colour --any-orientation
  motifind search wall.jpg --region 800,400,300,300
  convert scan.pdf[0] png:- | motifind search - --json)";

struct Arguments {
  std::vector<std::string> images;
  IndexArguments index;
  SearchOptions options;
  std::optional<std::string> distance;
  std::optional<std::string> region;
  std::optional<std::string> under;
  std::vector<std::string> like;
  std::vector<std::string> unlike;
  bool no_rerank = false;
  bool csv = false;
  std::optional<std::string> html;
};

struct Answer {
  std::string query;
  PictureSource source;
  std::vector<Match> matches;
};

SearchOptions options_of(const Arguments& arguments, ImageArguments& images) {
  SearchOptions options = arguments.options;
  options.rerank = !arguments.no_rerank;
  options.under = arguments.under;
  if (arguments.distance) options.distance = parse_distance(*arguments.distance);
  if (arguments.region) options.region = parse_region(*arguments.region);
  for (const std::string& image : arguments.like) options.like.emplace_back(images.source(image));
  for (const std::string& image : arguments.unlike)
    options.unlike.emplace_back(images.source(image));
  return options;
}

std::string distance_text(float distance) {
  return fmt::format("{:.{}f}", distance, distance < 1000 ? 4 : 0);
}

std::string size_text(const Entry& entry) {
  return entry.width == 0 ? "" : fmt::format("{}x{}", entry.width, entry.height);
}

std::string box_text(const Box& box) {
  return fmt::format("{},{},{},{}", box.x, box.y, box.width, box.height);
}

void print_json(const std::vector<Answer>& answers) {
  for (const Answer& answer : answers) {
    Json line = named("query", answer.query);
    Json& results = line["results"] = Json::array();
    for (const Match& match : answer.matches) results.push_back(match_json(match));
    print_line(line);
  }
}

void print_csv(const std::vector<Answer>& answers) {
  fmt::print("query,rank,path,distance,id,x,y,width,height\n");
  for (const Answer& answer : answers) {
    for (std::size_t rank = 0; const auto& [entry, distance, box] : answer.matches) {
      const std::string name = csv_field(entry.name);
      fmt::print("{},{},{},{},{},{}\n", csv_field(answer.query), ++rank, entry.is_file ? name : "",
                 distance, entry.is_file ? "" : name, box ? box_text(*box) : ",,,");
    }
  }
}

void print_tables(const std::vector<Answer>& answers) {
  for (const Answer& answer : answers) {
    fmt::print("{}Pictures like {}\n", &answer == answers.data() ? "" : "\n",
               printable(answer.query));
    constexpr auto kRight = Table::Align::right;
    Table table({{"#", kRight}, {"distance", kRight}, {"size", kRight}, {"picture"}});
    for (std::size_t rank = 0; const auto& [entry, distance, box] : answer.matches) {
      table.add_row({std::to_string(++rank), distance_text(distance), size_text(entry),
                     (entry.is_file ? "" : "id ") + printable(entry.name) +
                         (box ? "  at " + box_text(*box) : "")});
    }
    table.print("  ");
  }
}

void write_sheet(const std::string& file, const Collection& collection,
                 const SearchOptions& options, const std::vector<Answer>& answers) {
  std::vector<CardGroup> groups;
  for (const Answer& answer : answers) {
    CardGroup& group =
        groups.emplace_back(CardGroup{fmt::format("Like {}", leaf_of(answer.query))});
    group.cards.push_back(
        {.name = answer.query, .badge = "Query", .stands_out = true, .thumbnail = [&](int side) {
           return thumbnail(answer.source, side);
         }});
    if (options.region) {
      const Box picture = bounds_of(answer.source);
      group.cards[0].outline = {*options.region, picture.width, picture.height};
    }
    for (const Match& match : answer.matches) {
      Card card = card_of(collection, match.entry);
      card.badge = std::to_string(group.cards.size());
      card.note = fmt::format("distance {}", distance_text(match.distance)) +
                  (match.entry.width == 0 ? "" : " · " + size_text(match.entry));
      if (match.box) card.outline = {*match.box, match.entry.width, match.entry.height};
      group.cards.push_back(std::move(card));
    }
  }
  const Descriptor descriptor = collection.descriptor();
  const std::string method =
      fmt::format("Descriptor {}, distance {}", descriptor.info().name,
                  distance_name(descriptor.choose_distance(options.distance)));
  write_file(file, contact_sheet("motifind search", method, groups));
  fmt::print("Wrote {}\n", printable(file));
}

void run(const Arguments& arguments) {
  ImageArguments images;
  const SearchOptions options = options_of(arguments, images);
  if (arguments.html) check_output_file(*arguments.html);
  std::vector<Query> queries;
  queries.reserve(arguments.images.size());
  for (const std::string& image : arguments.images) queries.emplace_back(images.source(image));

  const Collection collection = arguments.index.open();
  auto outcomes = collection.search_all(queries, options);
  std::vector<Answer> answers;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (const auto* error = std::get_if<Error>(&outcomes[i])) {
      complain(error->what());
    } else {
      answers.push_back({shown_path(arguments.images[i]), std::get<PictureSource>(queries[i]),
                         std::move(std::get<std::vector<Match>>(outcomes[i]))});
    }
  }
  if (answers.empty()) throw ExitStatus(kFailed);
  if (arguments.html) {
    write_sheet(*arguments.html, collection, options, answers);
  } else {
    (arguments.index.json ? print_json : arguments.csv ? print_csv : print_tables)(answers);
  }
  if (answers.size() != queries.size()) throw ExitStatus(kFailed);
}

}  // namespace

void add_search_command(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  SearchOptions& options = arguments->options;
  CLI::App& command = add_command(app, "search", "Find the pictures that look like one", kExamples);
  command.add_option("IMAGE", arguments->images, "Each is a query; - is standard input")
      ->type_name("")
      ->required();
  command.add_option("-n", options.count, "How many results [10]")
      ->transform(whole_number(1, std::numeric_limits<std::uint32_t>::max()))
      ->type_name("COUNT");
  add_repeatable(command, "--like", arguments->like, "More like this one too")->type_name("IMAGE");
  add_repeatable(command, "--unlike", arguments->unlike, "Less like this one")->type_name("IMAGE");
  command.add_option("--region", arguments->region, "Use this part of the query, in pixels")
      ->type_name("X,Y,W,H");
  command.add_flag("--any-orientation", options.any_orientation,
                   "Also match turned and mirrored pictures");
  command.add_flag("--ignore-colour,--ignore-color", options.ignore_colour,
                   "Compare pattern and shading only");
  command.add_option("--under", arguments->under, "Only pictures below this folder")
      ->type_name("FOLDER");
  command
      .add_option("--distance", arguments->distance,
                  "Such as cosine, d1sq or l2 [the descriptor's own]")
      ->type_name("NAME");
  command.add_flag("--no-rerank", arguments->no_rerank, "Order by plain distance");
  add_threads_option(command, options.threads);
  arguments->index.add_to(command);
  command.add_flag("--csv", arguments->csv, "Print CSV")->excludes("--json");
  command.add_option("--html", arguments->html, "Write a contact sheet")
      ->type_name("FILE")
      ->excludes("--json", "--csv");
  command.callback([arguments] { run(*arguments); });
}

}  // namespace motifind::cli
