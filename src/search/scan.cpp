// Rows are taken a block at a time. A screen rules most of them out, and the rest are scored
// exactly.
#include "search/scan.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <deque>
#include <utility>

#include "base/parallel.h"
#include "search/screen.h"

namespace motifind {
namespace {

/// The least work that repays starting a thread: bytes of rows, times the vectors that they meet.
constexpr std::size_t kTaskBytes = 4 << 20;
/// The vectors that meet the rows in one pass. They stay in the cache, and so do their floors.
constexpr std::size_t kPassBytes = 128 << 10;
constexpr std::size_t kFewestProbesAlone = 64;
/// More rows of a block than this are quicker to score in one run than one by one.
constexpr int kFewRows = kBlockRows / 4;
/// Single rows are fetched from memory while this many gather.
constexpr std::size_t kMostFetched = 16;
constexpr std::size_t kMostDeferred = 1 << 16;
constexpr std::size_t kLongestRest = 64;

/// One reading of the table.
struct Pass {
  Pass(const VectorTable& rows, std::span<const Probe> all, std::size_t count)
      : table(rows), probes(all) {
    std::vector<std::string_view> liked;
    for (const Probe& probe : probes) {
      for (const Example& example : probe.like) {
        liked.insert(liked.end(), example.begin(), example.end());
      }
      first_vectors.push_back(liked.size());
      best.emplace_back(count);
    }
    // Windows have no sketches, and a picture's floor would have to hold for them too.
    if (probes[0].windows.rows == 0) screen = screen_for(table, probes[0].distance, liked);
  }

  std::size_t vectors() const { return first_vectors.back(); }

  const VectorTable& table;
  std::span<const Probe> probes;
  /// Probe p has the screen's vectors from first_vectors[p] up to first_vectors[p + 1].
  std::vector<std::size_t> first_vectors = {0};
  std::deque<BestRows> best;
  Screen screen;
};

/// One thread's part in a pass. Sets of a block's rows are the bits of a word.
class Scanner {
 public:
  explicit Scanner(Pass& pass) : pass_(pass), floors_(pass.vectors() * kBlockRows) {}

  void scan(std::size_t first, std::uint64_t rows) {
    if (is_worth_screening(first, rows)) return screen(first, rows);
    scores_.fill(0);
    for (std::size_t probe = 0; probe < pass_.probes.size(); ++probe) {
      score(probe, first, rows, scores_.data());
    }
  }

  /// The more promising rows come first, and tighten the bound for the rest.
  void finish() {
    for (const float gap : {0.7F * usual_gap_, 0.0F}) {
      std::erase_if(deferred_, [&](const Hopeful& hopeful) {
        const float bound = pass_.best[hopeful.probe].bound();
        const bool is_due = hopeful.floor <= bound - gap;
        if (is_due) fetch(hopeful);
        return is_due || hopeful.floor > bound;
      });
      score_fetched();
    }
  }

 private:
  struct Hopeful {
    std::uint32_t probe;
    RowId row;
    float floor;
  };

  bool is_worth_screening(std::size_t first, std::uint64_t rows) {
    if (!pass_.screen || first + 2 * kBlockRows > pass_.table.rows) return false;
    if (rest_ == 0) return std::popcount(rows) > kFewRows / 2;
    --rest_;
    return false;
  }

  /// While the screen rules out too little, as among pictures that are all alike, it rests for ever
  /// more blocks. So a scan is never much slower than one without it.
  void screen(std::size_t first, std::uint64_t rows) {
    pass_.screen(first, floors_.data());
    std::size_t failures = 0;
    for (std::size_t probe = 0; probe < pass_.probes.size(); ++probe) {
      const std::size_t v = pass_.first_vectors[probe];
      const float* floors = &floors_[v * kBlockRows];
      if (pass_.first_vectors[probe + 1] - v > 1) {
        score_floors(pass_.probes[probe], floors, scores_);
        floors = scores_.data();
      }
      const std::uint64_t hopeful = rows & rows_within(floors, pass_.best[probe].bound());
      if (hopeful != 0 && !score(probe, first, hopeful, floors)) ++failures;
    }
    const bool has_failed = 2 * failures > pass_.probes.size();
    rest_ = has_failed ? next_rest_ : 0;
    next_rest_ = has_failed ? std::min(2 * next_rest_ + 1, kLongestRest) : 0;
  }

  /// Returns whether the rows were few. Of a few, those that will probably miss the bound are left
  /// to the end, when it is tightest.
  bool score(std::size_t probe, std::size_t first, std::uint64_t rows, const float* floors) {
    if (std::popcount(rows) > kFewRows) {
      score_together(probe, first, rows);
      return false;
    }
    const float promising = pass_.best[probe].bound() - usual_gap_;
    for (; rows != 0; rows &= rows - 1) {
      const int i = std::countr_zero(rows);
      const Hopeful hopeful{static_cast<std::uint32_t>(probe), static_cast<RowId>(first + i),
                            floors[i]};
      hopeful.floor <= std::max(0.0F, promising) ? fetch(hopeful) : deferred_.push_back(hopeful);
    }
    if (deferred_.size() >= kMostDeferred) finish();
    return true;
  }

  void score_together(std::size_t probe, std::size_t first, std::uint64_t rows) {
    BestRows& best = pass_.best[probe];
    score_rows(pass_.table, pass_.probes[probe], first,
               std::span(scores_).first(std::bit_width(rows)));
    std::array<Neighbour, kBlockRows> good;
    std::size_t count = 0;
    for (rows &= rows_within(scores_.data(), best.bound()); rows != 0; rows &= rows - 1) {
      const int i = std::countr_zero(rows);
      good[count++] = {static_cast<RowId>(first + i), scores_[i]};
    }
    if (count != 0) best.offer(std::span(good).first(count));
  }

  void fetch(const Hopeful& hopeful) {
    if (fetched_.size() == kMostFetched) score_fetched();
    prefetch(pass_.table.row(hopeful.row));
    fetched_.push_back(hopeful);
  }

  void score_fetched() {
    std::array<Neighbour, kMostFetched> good;
    std::size_t count = 0;
    for (std::size_t i = 0; i < fetched_.size(); ++i) {
      const auto [probe, row, floor] = fetched_[i];
      float score = 0;
      score_rows(pass_.table, pass_.probes[probe], row, {&score, 1});
      if (floor > 0) usual_gap_ += (std::max(0.0F, score - floor) - usual_gap_) / 16;
      if (score <= pass_.best[probe].bound()) good[count++] = {row, score};
      if (count != 0 && (i + 1 == fetched_.size() || fetched_[i + 1].probe != probe)) {
        pass_.best[probe].offer(std::span(good).first(std::exchange(count, 0)));
      }
    }
    fetched_.clear();
  }

  Pass& pass_;
  std::vector<float> floors_;
  std::array<float, kBlockRows> scores_{};
  std::vector<Hopeful> fetched_;
  std::vector<Hopeful> deferred_;
  /// A score exceeds its floor by about this much. It decides only when a row is scored.
  float usual_gap_ = 0;
  std::size_t rest_ = 0;
  std::size_t next_rest_ = 0;
};

void run(Pass& pass, const RowSet& allowed, unsigned threads) {
  const VectorTable& table = pass.table;
  const std::size_t windows = pass.probes[0].windows.rows / table.rows;
  const std::size_t block_bytes = kBlockRows * table.row_bytes() * (1 + windows) * pass.vectors();
  const std::size_t task_rows = (kTaskBytes / block_bytes + 1) * kBlockRows;
  const std::size_t workers = std::min<std::size_t>(threads, table.rows / task_rows + 1);
  std::atomic<std::size_t> next_row = 0;
  parallel_for(workers, threads, [&](std::size_t, unsigned) {
    Scanner scanner(pass);
    for (std::size_t begin = 0; (begin = next_row.fetch_add(task_rows)) < table.rows;) {
      for (std::size_t first = begin; first < std::min(table.rows, begin + task_rows);
           first += kBlockRows) {
        if (const std::uint64_t rows = allowed.word_at(first)) scanner.scan(first, rows);
      }
    }
    scanner.finish();
  });
}

}  // namespace

Rankings nearest_rows(const VectorTable& table, const RowSet& allowed,
                      std::span<const Probe> probes, std::size_t count, unsigned threads) {
  Rankings nearest(probes.size());
  count = std::min(count, table.rows);
  if (count == 0 || probes.empty()) return nearest;
  std::size_t vectors = 0;
  for (const Probe& probe : probes) {
    for (const Example& example : probe.like) vectors += example.size();
  }
  std::size_t passes = vectors * table.row_bytes() / kPassBytes + 1;
  // Given enough probes, threads take passes of their own, and share nothing.
  threads = thread_count(threads);
  const bool is_by_pass = probes.size() >= kFewestProbesAlone * threads;
  if (is_by_pass) passes = (passes + threads - 1) / threads * threads;
  passes = std::min(passes, probes.size());
  parallel_for(passes, is_by_pass ? threads : 1, [&](std::size_t number, unsigned) {
    const std::size_t begin = probes.size() * number / passes;
    const std::size_t end = probes.size() * (number + 1) / passes;
    Pass pass(table, probes.subspan(begin, end - begin), count);
    run(pass, allowed, is_by_pass ? 1 : threads);
    parallel_for(end - begin, is_by_pass ? 1 : threads,
                 [&](std::size_t i, unsigned) { nearest[begin + i] = pass.best[i].take(); });
  });
  return nearest;
}

}  // namespace motifind
