#include "copies/layout_index.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <numbers>
#include <numeric>
#include <utility>

#include "base/parallel.h"

namespace motifind::copies {
namespace {

/// A window loses up to kCuts steps of each side, shared between its two ends.
constexpr int kCuts = 5;
constexpr float kCutStep = 0.06F;
constexpr int kSpans = (kCuts + 1) * (kCuts + 2) / 2;
constexpr int kSide = kSignatureSide;

/// Bit 0 mirrors a picture's columns and bit 1 its rows, after bit 2 has transposed it.
constexpr int kOrientations = 8;
/// The terms whose signs choose a bucket, as 8 x row + column, lowest frequency first.
constexpr std::array kKeyTerms{1, 8, 9, 2, 16, 10, 17, 3, 24, 18, 11, 25, 4, 32, 19, 26, 12, 33};
constexpr std::size_t kCodesPerBucket = 64;
/// The smallest terms of a key may have the wrong sign. The whole picture tries every set of them,
/// and a crop the likeliest, in which bit 0 stands for the very smallest.
constexpr int kDoubts = 6;
constexpr std::array<unsigned, 9> kLikeliestErrors{0, 1, 2, 4, 8, 3, 16, 5, 32};
/// Bounds the work where thousands of pictures share a layout, as the pages of a book do.
constexpr std::size_t kMostHits = 1024;
constexpr std::size_t kMostCropHits = 24;
/// A companded term below this is a third of the usual size, and says little by its sign.
constexpr float kFirmTerm = 0.075F;
/// The share of its firm signs in which a copy may differ.
constexpr float kWholeSignErrors = 0.22F;
constexpr float kCropSignErrors = 0.16F;
constexpr float kLeastLikeness = 0.7F;
/// The grid of windows misses a crop's shape by at most this much, as a logarithm.
constexpr float kShapeTolerance = 0.13F;

/// Row k holds the weights that give term k of the cosine transform of `span` of `count` samples.
std::vector<float> cosine_basis(Span span, int count) {
  std::vector<float> basis;
  for (int k = 0; k < kBand; ++k) {
    // Each sample stands for its whole cell, so the cosine is integrated over that.
    const auto integral = [&](int edge) {
      const float t = std::clamp(span.inverse().at(float(edge) / float(count)), 0.0F, 1.0F);
      const float frequency = std::numbers::pi_v<float> * float(k);
      return k == 0 ? t : std::numbers::sqrt2_v<float> * std::sin(frequency * t) / frequency;
    };
    for (int i = 0; i < count; ++i) basis.push_back(integral(i + 1) - integral(i));
  }
  return basis;
}

struct Tables {
  std::array<Span, kSpans> spans;  ///< The first is the whole side.
  std::array<float, kSpans> log_lengths{};
  std::vector<float> rows;     ///< The bases of all spans, one below the other.
  std::vector<float> columns;  ///< The same, transposed.
  Terms weights{};
  std::array<Terms, 4> mirror_signs{};
  std::array<std::uint64_t, 4> mirror_bits{};

  Tables() {
    for (int cut = 0, i = 0; cut <= kCuts; ++cut) {
      for (int before = 0; before <= cut; ++before, ++i) {
        spans[i] = {float(before) * kCutStep, 1 - float(cut - before) * kCutStep};
        log_lengths[i] = std::log(spans[i].length());
        std::ranges::copy(cosine_basis(spans[i], kSide), std::back_inserter(rows));
      }
    }
    columns.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      columns[i % kSide * kSpans * kBand + i / kSide] = rows[i];
    }
    for (int term = 0; term < kTerms; ++term) {
      const int u = term % kBand, v = term / kBand;
      // The terms of natural pictures fall with their frequency. This evens them out.
      weights[term] = std::hypot(float(u), float(v));
      for (int mirror = 0; mirror < 4; ++mirror) {
        const bool flips = ((u & mirror) ^ (v & mirror >> 1)) % 2 != 0;
        mirror_signs[mirror][term] = flips ? -1 : 1;
        mirror_bits[mirror] |= std::uint64_t{flips} << term;
      }
    }
  }
};

const Tables& tables() {
  static const Tables instance;
  return instance;
}

/// The layouts of the windows of one picture.
class Layouts {
 public:
  /// Of the windows whose vertical span is among the first `spans`.
  Layouts(const Signature& signature, int spans) : terms_(std::size_t(spans) * kBand * kColumns) {
    std::array<float, std::size_t{kSide} * kSide> samples;
    std::ranges::copy(miniature_of(signature), samples.begin());
    std::array<float, std::size_t{kColumns} * kSide> half;
    multiply(samples.data(), tables().columns.data(), kSide, kSide, kColumns, half.data());
    multiply(tables().rows.data(), half.data(), spans * kBand, kSide, kColumns, terms_.data());
  }

  TermBits get(int across, int down, Terms& terms) const {
    const Terms& weights = tables().weights;
    for (int v = 0; v < kBand; ++v) {
      const float* row = &terms_[(down * kBand + v) * kColumns + across * kBand];
      for (int u = 0; u < kBand; ++u) terms[v * kBand + u] = row[u] * weights[v * kBand + u];
    }
    return compand(terms, kFirmTerm);
  }

 private:
  static constexpr int kColumns = kSpans * kBand;
  std::vector<float> terms_;
};

float shape_of(Size size) { return std::log(float(size.width) / float(size.height)); }

}  // namespace

struct LayoutIndex::Window {
  Terms terms;
  TermBits bits;
  Span across;
  Span down;
  float shape = 0;
  bool is_whole = false;
  int bucket_count = 0;
  std::array<std::uint32_t, 1U << kDoubts> buckets;
};

LayoutIndex::LayoutIndex(std::span<const Sketch> sketches, unsigned threads)
    : filed_(sketches.size()),
      shapes_(sketches.size()),
      key_bits_(std::min<int>(std::bit_width(kOrientations * sketches.size() / kCodesPerBucket / 2),
                              kKeyTerms.size())),
      bucket_starts_((std::size_t{1} << key_bits_) + 1),
      codes_(kOrientations * sketches.size() + kCodePadding),
      owners_(kOrientations * sketches.size()) {
  std::vector<std::uint64_t> codes(owners_.size());
  parallel_for(sketches.size(), threads, [&](std::size_t picture, unsigned) {
    shapes_[picture] = shape_of(sketches[picture].size);
    Terms terms;
    Layouts(*sketches[picture].signature, 1).get(0, 0, terms);
    for (int turn = 0; turn < 2; ++turn) {
      std::uint64_t code = 0;
      for (int i = 0; i < kTerms; ++i) {
        const float term = terms[turn == 0 ? i : i % kBand * kBand + i / kBand];
        filed_[picture].layouts[turn][i] =
            std::int8_t(std::clamp(std::lround(256 * term), -127L, 127L));
        code |= std::uint64_t{term < 0} << i;
      }
      for (int mirror = 0; mirror < 4; ++mirror) {
        codes[kOrientations * picture + 4 * turn + mirror] = code ^ tables().mirror_bits[mirror];
      }
    }
  });
  for (const std::uint64_t code : codes) ++bucket_starts_[bucket_of(code)];
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  for (std::size_t owner = codes.size(); owner-- > 0;) {
    const std::uint32_t place = --bucket_starts_[bucket_of(codes[owner])];
    codes_[place] = codes[owner];
    owners_[place] = owner;
  }
}

std::uint32_t LayoutIndex::bucket_of(std::uint64_t code) const {
  std::uint32_t bucket = 0;
  for (int bit = 0; bit < key_bits_; ++bit) bucket |= (code >> kKeyTerms[bit] & 1) << bit;
  return bucket;
}

void LayoutIndex::choose_buckets(Window& window) const {
  // The smallest of the key's terms, in order: each a size, with its bit's number below it.
  constexpr int kNumbers = 32;
  std::array<int, kDoubts> smallest;
  smallest.fill(INT_MAX);
  for (int bit = 0; bit < key_bits_; ++bit) {
    int size = int(1000 * std::abs(window.terms[kKeyTerms[bit]])) * kNumbers + bit;
    for (int& kept : smallest) {
      const int lesser = std::min(kept, size);
      size ^= kept ^ lesser;  // The greater. With std::max the compiler makes a branch of the two.
      kept = lesser;
    }
  }
  const auto flip = [&](int doubt) { return 1U << (smallest[doubt] & (kNumbers - 1)); };
  const int doubts = std::min(key_bits_, kDoubts);
  const std::uint32_t home = bucket_of(window.bits.negative);
  int count = 0;
  const auto add = [&](unsigned wrong) {
    std::uint32_t bucket = home;
    for (int doubt = 0; doubt < kDoubts; ++doubt) bucket ^= (wrong >> doubt & 1) * flip(doubt);
    if (wrong >> doubts == 0) window.buckets[count++] = bucket;
  };
  if (window.is_whole) {
    for (unsigned wrong = 0; wrong < window.buckets.size(); ++wrong) add(wrong);
  } else {
    for (const unsigned wrong : kLikeliestErrors) add(wrong);
  }
  window.bucket_count = count;
}

void LayoutIndex::search(const Window& window, std::vector<Lookalike>& found) const {
  const int firm = std::popcount(window.bits.firm);
  if (firm == 0) return;
  const int limit = int(float(firm) * (window.is_whole ? kWholeSignErrors : kCropSignErrors));
  const auto& signs = tables().mirror_signs;
  std::array<std::uint32_t, kMostHits> hits;
  const std::span buckets = std::span(window.buckets).first(window.bucket_count);
  for (std::uint64_t near =
           near_buckets(codes_.data(), bucket_starts_.data(), buckets, window.bits, limit);
       near != 0; near &= near - 1) {
    const std::uint32_t bucket = buckets[std::countr_zero(near)];
    const std::uint32_t first = bucket_starts_[bucket];
    const std::span codes(&codes_[first], bucket_starts_[bucket + 1] - first);
    const std::span room(hits.data(), window.is_whole ? kMostHits : kMostCropHits);
    // In a crowd, only the nearest are wanted.
    std::size_t count = near_codes(codes, window.bits, limit, room);
    for (int closer = limit; count == room.size() && closer > 0;) {
      count = near_codes(codes, window.bits, closer /= 2, room);
    }
    for (const std::uint32_t hit : room.first(count)) {
      const std::uint32_t owner = owners_[first + hit], picture = owner / kOrientations;
      const bool turned = (owner & 4) != 0;
      const float misshape =
          std::abs(window.shape - (turned ? -shapes_[picture] : shapes_[picture]));
      if (!window.is_whole && misshape > kShapeTolerance) continue;
      const float likeness =
          signed_dot(window.terms, signs[owner & 3], filed_[picture].layouts[turned].data()) / 256;
      if (likeness < kLeastLikeness) continue;
      const Span x = (owner & 1) != 0 ? window.across.reversed() : window.across;
      const Span y = (owner & 2) != 0 ? window.down.reversed() : window.down;
      found.push_back({picture, likeness, turned ? Placement{y, x, true} : Placement{x, y}});
    }
  }
}

std::vector<Lookalike> LayoutIndex::lookalikes(const Sketch& query) const {
  const Layouts layouts(*query.signature, kSpans);
  const float shape = shape_of(query.size);
  std::vector<Lookalike> found;
  std::array<Window, kSpans> row;
  for (int down = 0; down < kSpans; ++down) {
    for (int across = 0; across < kSpans; ++across) {
      Window& window = row[across];
      window.bits = layouts.get(across, down, window.terms);
      window.across = tables().spans[across];
      window.down = tables().spans[down];
      window.shape = shape + tables().log_lengths[across] - tables().log_lengths[down];
      window.is_whole = across + down == 0;
      choose_buckets(window);
      for (int i = 0; i < window.bucket_count; ++i) {
        __builtin_prefetch(&codes_[bucket_starts_[window.buckets[i]]]);
      }
    }
    for (const Window& window : row) search(window, found);
  }
  std::ranges::stable_sort(found, {},
                           [](const Lookalike& a) { return std::pair(a.picture, -a.likeness); });
  found.erase(std::ranges::unique(found, {}, &Lookalike::picture).begin(), found.end());
  std::ranges::stable_sort(found, std::greater(), &Lookalike::likeness);
  return found;
}

}  // namespace motifind::copies
