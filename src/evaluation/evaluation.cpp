#include "motifind/evaluation.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.h"
#include "base/text.h"
#include "evaluation/describing.h"
#include "evaluation/labelling.h"
#include "evaluation/scoring.h"
#include "search/distance_matrix.h"

namespace motifind {
namespace {

constexpr std::size_t kNamedProblems = 10;

void stop_at_problems(std::span<const Problem> problems) {
  if (problems.empty()) return;
  std::string message;
  for (const Problem& problem : problems.first(std::min(problems.size(), kNamedProblems))) {
    message += fmt::format("{}: {}; ", printable(problem.path.string()), problem.reason);
  }
  if (problems.size() > kNamedProblems) {
    message += fmt::format("and {} more; ", grouped_digits(problems.size() - kNamedProblems));
  }
  throw Error(ErrorCode::bad_input, message + "nothing was scored (--keep-going scores the rest)");
}

std::vector<Distance> distances_or(const EvaluationOptions& options, Distance fallback) {
  return options.distances.empty() ? std::vector{fallback} : options.distances;
}

Entrant entrant_of(const Features& features, std::size_t rows, const EvaluationOptions& options) {
  const auto refuse = [&](const std::string& reason) {
    return Error(ErrorCode::invalid_argument, printable(features.name) + ": " + reason);
  };
  if (features.values.empty() || features.values.size() % rows != 0) {
    throw refuse(fmt::format("{} do not make one row for each of {}",
                             counted(features.values.size(), "value"), counted(rows, "label")));
  }
  const std::size_t length = features.values.size() / rows;
  const std::vector<Distance> distances = distances_or(options, features.distance);
  for (const Distance distance : distances) {
    if (const auto fault = value_fault(distance, features.values, length)) throw refuse(*fault);
  }
  return {.name = features.name,
          .table = {reinterpret_cast<const char*>(features.values.data()), rows, length},
          .distances = distances,
          .reranks = features.reranks};
}

}  // namespace

Evaluation evaluate(const std::filesystem::path& folder, const ClassRule& rule,
                    std::span<const DescriptorSpec> specs, const EvaluationOptions& options) {
  if (specs.empty()) throw Error(ErrorCode::invalid_argument, "there is no descriptor to score");
  const std::vector<Descriptor> descriptors(specs.begin(), specs.end());
  for (const Descriptor& descriptor : descriptors) {
    for (const Distance distance : options.distances) descriptor.choose_distance(distance);
  }
  std::error_code failure;
  Evaluation evaluation{.folder = std::filesystem::canonical(folder, failure), .rule = rule};
  if (failure) throw system_error("cannot open", folder, failure.value());

  const std::vector<LabelledFile> files = label_pictures(evaluation);
  if (!options.keep_going) stop_at_problems(evaluation.problems);
  if (rule.kind != ClassRule::Kind::tiles && !files.empty()) check_cutoffs(options, files.size());
  const DescribedSet set = describe_files(files, descriptors, options, evaluation);
  if (!options.keep_going) stop_at_problems(evaluation.problems);
  if (evaluation.samples.empty()) {
    const Problem& first = evaluation.problems.front();
    throw naming_file(first.path,
                      Error(ErrorCode::bad_input, first.reason + "; no picture is left to score"));
  }

  std::vector<Entrant> entrants;
  for (std::size_t i = 0; i < descriptors.size(); ++i) {
    const DescriptorInfo& info = descriptors[i].info();
    entrants.push_back(
        {.name = info.name,
         .size = descriptors[i].spec().size,
         .grid = descriptors[i].spec().grid,
         .table = {set.tables[i].data(), set.labels.size(), info.length, encoding_of(info.kind)},
         .distances = distances_or(options, info.distance),
         .reranks = info.reranks});
  }
  score_entrants(entrants, set.labels, options, evaluation);
  return evaluation;
}

Evaluation evaluate(std::span<const Features> features, std::span<const std::string> labels,
                    const EvaluationOptions& options) {
  if (features.empty() || labels.empty()) {
    throw Error(ErrorCode::invalid_argument, "an evaluation needs features and labels");
  }
  std::vector<Entrant> entrants;
  for (const Features& one : features) entrants.push_back(entrant_of(one, labels.size(), options));
  Evaluation evaluation{.samples = std::vector<Sample>(labels.size())};
  score_entrants(entrants, labels, options, evaluation);
  return evaluation;
}

}  // namespace motifind
