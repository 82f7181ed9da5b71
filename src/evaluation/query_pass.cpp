#include "evaluation/query_pass.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "base/parallel.h"
#include "evaluation/measures.h"
#include "evaluation/query_ranking.h"
#include "search/distance_matrix.h"

namespace motifind {
namespace {

/// Queries that share one pass over the table, which then comes from memory only once for all.
constexpr std::size_t kBatchQueries = 64;
constexpr std::size_t kRecallLevels = 21;
constexpr std::size_t kCurvePoints = 100;

/// Sums over the queries of one batch.
struct CurveSums {
  std::vector<CurvePoint> curve;
  std::array<double, kRecallLevels> interpolated{};
};

/// Up to the largest cut-off, and far enough to show a whole class of the mean size.
std::vector<CurvePoint> empty_curve(const Evaluation& evaluation) {
  const std::size_t samples = evaluation.samples.size();
  std::set<std::size_t> places = {1};
  for (const Measure& measure : evaluation.measures) {
    if (measure.at != 0) places.insert(measure.at);
  }
  const std::size_t end =
      std::min(std::max({*places.rbegin(), samples / evaluation.classes.size(), std::size_t{10}}),
               samples - (evaluation.exclude_query ? 1 : 0));
  for (std::size_t i = 1; i <= kCurvePoints; ++i) {
    places.insert((i * end + kCurvePoints - 1) / kCurvePoints);
  }
  std::vector<CurvePoint> curve;
  curve.reserve(places.size());
  for (const std::size_t place : places) curve.push_back({.retrieved = place});
  return curve;
}

void average_curves(std::span<const CurveSums> batches, Score& score) {
  CurveSums total = batches.front();
  for (const CurveSums& batch : batches.subspan(1)) {
    for (std::size_t i = 0; i < total.curve.size(); ++i) {
      total.curve[i].precision += batch.curve[i].precision;
      total.curve[i].recall += batch.curve[i].recall;
    }
    for (std::size_t i = 0; i < kRecallLevels; ++i) total.interpolated[i] += batch.interpolated[i];
  }
  const auto queries = static_cast<double>(score.queries.size());
  for (const CurvePoint& sum : total.curve) {
    score.curve.push_back({sum.retrieved, sum.precision / queries, sum.recall / queries});
  }
  for (const double sum : total.interpolated) score.interpolated_precision.push_back(sum / queries);
}

/// `values` has one run of measures for each query.
void average_classes(const Evaluation& evaluation, std::span<const double> values, Score& score) {
  const std::size_t columns = evaluation.measures.size();
  score.per_class.resize(evaluation.classes.size());
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> cells;
  for (std::size_t i = 0; i < score.queries.size(); ++i) {
    const std::uint32_t label = evaluation.samples[score.queries[i].query].label;
    ++cells[{label, evaluation.samples[score.queries[i].best.front()].label}];
    std::vector<double>& sums = score.per_class[label];
    sums.resize(columns);
    for (std::size_t column = 0; column < columns; ++column) {
      sums[column] += values[i * columns + column];
    }
  }
  for (std::size_t label = 0; label < score.per_class.size(); ++label) {
    for (double& sum : score.per_class[label]) sum /= evaluation.classes[label].queries;
  }
  for (const auto& [cell, count] : cells) {
    score.confusion.push_back({cell.first, cell.second, count});
  }
}

}  // namespace

void run_queries(const VectorTable& table, const Evaluation& evaluation,
                 const EvaluationOptions& options, Score& score) {
  std::vector<std::uint32_t> labels;
  std::vector<std::vector<RowId>> members(evaluation.classes.size());
  for (RowId row = 0; row < table.rows; ++row) {
    const std::uint32_t label = labels.emplace_back(evaluation.samples[row].label);
    members[label].push_back(row);
    if (evaluation.classes[label].queries != 0) score.queries.push_back({.query = row});
  }

  const std::size_t queries = score.queries.size();
  const std::size_t columns = evaluation.measures.size();
  const std::size_t map_column = evaluation.column({Measure::Kind::map});
  std::vector<double> values(queries * columns);
  std::vector<CurveSums> sums((queries + kBatchQueries - 1) / kBatchQueries,
                              {empty_curve(evaluation)});
  struct alignas(64) Worker {
    QueryRanking ranking;
    std::vector<float> distances;
  };
  std::vector<Worker> workers(thread_count(options.threads),
                              {{table, labels, evaluation.exclude_query, score.reranked}});

  const auto run_batch = [&](std::size_t batch, unsigned worker) {
    auto& [ranking, distances] = workers[worker];
    const std::size_t first = batch * kBatchQueries;
    const auto results =
        std::span(score.queries).subspan(first, std::min(kBatchQueries, queries - first));
    std::vector<std::string_view> asking;
    for (const QueryResult& result : results) asking.push_back(table.row(result.query));
    distances.resize(asking.size() * table.rows);
    fill_distance_matrix(score.distance, asking, table, distances.data(), table.rows);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const std::uint32_t label = labels[results[i].query];
      ranking.rank(results[i].query, std::span(distances).subspan(i * table.rows, table.rows),
                   members[label]);
      const auto best = ranking.best();
      double* const measured = &values[(first + i) * columns];
      std::ranges::transform(evaluation.measures, measured, [&](const Measure& measure) {
        return measure_query(measure, ranking.hit_ranks(), labels[best.front().row] == label);
      });
      add_to_curve(ranking.hit_ranks(), sums[batch].curve);
      add_interpolated_precision(ranking.hit_ranks(), sums[batch].interpolated);
      results[i].average_precision = measured[map_column];
      results[i].best.resize(std::min(best.size(), QueryRanking::kShownResults));
      std::ranges::transform(best.first(results[i].best.size()), results[i].best.begin(),
                             &Neighbour::row);
    }
  };
  const std::string stage =
      fmt::format("ranking by {}, {}", score.descriptor, distance_name(score.distance));
  const auto in_queries = [&](const Progress& batches) {
    return !options.progress || options.progress({stage, batches.done * kBatchQueries, queries});
  };
  parallel_for(sums.size(), options.threads, stage, in_queries, run_batch);

  average_curves(sums, score);
  average_classes(evaluation, values, score);
}

}  // namespace motifind
