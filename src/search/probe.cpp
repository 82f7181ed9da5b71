#include "search/probe.h"

#include <algorithm>
#include <array>
#include <limits>

#include "search/distances.h"
#include "search/screen.h"

namespace motifind {
namespace {

constexpr float kNearestFactor = 4;

void keep_least(std::span<float> kept, const float* other) {
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = std::min(kept[i], other[i]);
}

void distances_to(const Example& example, Distance distance, const VectorTable& table,
                  std::size_t first, std::span<float> out) {
  compute_distances(distance, example[0], table, first, out);
  if (example.size() == 1) return;
  std::vector<float> other(out.size());
  for (std::size_t form = 1; form < example.size(); ++form) {
    compute_distances(distance, example[form], table, first, other);
    keep_least(out, other.data());
  }
}

/// Fills `distances`, one for each of the row's windows, unless it has none.
std::optional<std::size_t> nearest_window(const Example& example, const Probe& probe,
                                          std::size_t row, std::span<float> distances) {
  const std::size_t first = row * distances.size();
  if (distances.empty() || is_blank(probe.windows.row(first))) return std::nullopt;
  distances_to(example, probe.distance, probe.windows, first, distances);
  return std::ranges::min_element(distances) - distances.begin();
}

/// out[i] = the distance from `example` to row `first + i`, or to its nearest window.
void distances_to_pictures(const Example& example, const Probe& probe, const VectorTable& table,
                           std::size_t first, std::span<float> out) {
  distances_to(example, probe.distance, table, first, out);
  if (probe.windows.rows == 0) return;
  std::vector<float> distances(probe.windows.rows / table.rows);
  for (std::size_t i = 0; i < out.size(); ++i) {
    if (const auto window = nearest_window(example, probe, first + i, distances)) {
      out[i] = std::min(out[i], distances[*window]);
    }
  }
}

/// `measure(example, distances)` is called for each liked example in turn.
template <class Measure>
void combine(const Probe& probe, std::span<float> scores, Measure measure) {
  if (probe.like.size() == 1) return measure(probe.like[0], scores);
  std::array<float, kBlockRows> distances, nearest;
  nearest.fill(std::numeric_limits<float>::infinity());
  std::ranges::fill(scores, 0.0F);
  const auto examples = static_cast<float>(probe.like.size());
  for (const Example& example : probe.like) {
    measure(example, std::span(distances).first(scores.size()));
    for (std::size_t i = 0; i < scores.size(); ++i) {
      scores[i] += distances[i] / examples;
      nearest[i] = std::min(nearest[i], kNearestFactor * distances[i]);
    }
  }
  keep_least(scores, nearest.data());
}

}  // namespace

Meeting meet(const Example& example, const VectorTable& table, const Probe& probe, RowId row) {
  Meeting meeting{0, table.row(row)};
  distances_to(example, probe.distance, table, row, {&meeting.distance, 1});
  std::vector<float> distances(probe.windows.rows / table.rows);
  if (const auto window = nearest_window(example, probe, row, distances);
      window && distances[*window] < meeting.distance) {
    return {distances[*window], probe.windows.row(row * distances.size() + *window), window};
  }
  return meeting;
}

void score_rows(const VectorTable& table, const Probe& probe, std::size_t first,
                std::span<float> scores) {
  combine(probe, scores, [&](const Example& example, std::span<float> distances) {
    distances_to_pictures(example, probe, table, first, distances);
  });
}

void score_floors(const Probe& probe, const float* floors, std::span<float> scores) {
  combine(probe, scores, [&](const Example& example, std::span<float> least) {
    std::copy_n(floors, least.size(), least.begin());
    for (std::size_t form = 1; form < example.size(); ++form) {
      keep_least(least, floors + form * kBlockRows);
    }
    floors += example.size() * kBlockRows;
  });
}

}  // namespace motifind
