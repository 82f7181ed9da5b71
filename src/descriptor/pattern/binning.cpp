// Histograms without codes. The planes are recoded into two sets, rows and columns, such that a
// pixel is in at most one plane of each and the pair names its code. A bin is then the population
// count of one AND: hundreds of pixels an instruction, and no scatter.
#include "descriptor/pattern/binning.h"

#include <algorithm>
#include <array>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "descriptor/pattern/binning.cpp"
#include <hwy/foreach_target.h>

#include "descriptor/pattern/trace-inl.h"

HWY_BEFORE_NAMESPACE();
namespace motifind::HWY_NAMESPACE {

using WordTag = hn::CappedTag<std::uint64_t, kPixelBlock / 64>;

/// Full histograms of codes up to this long are counted on the bit planes. With more bins it is
/// quicker to visit the pixels, and sooner where the population count takes several instructions.
constexpr int kMostPairedBits = HWY_ARCH_X86 && HWY_TARGET != HWY_AVX3_DL ? 8 : 9;

/// How many of `row`'s pixels in bytes [begin, end) are in each of four columns, 16 bits a column.
/// The sums are bytes, as only those have a quick population count on every CPU.
HWY_INLINE auto count_in_four(const BitPlane& row, const BitPlane* columns, int begin, int end) {
  const hn::CappedTag<std::uint8_t, kPixelBlock / 8> d;
  auto sum0 = Zero(d);
  auto sum1 = Zero(d);
  auto sum2 = Zero(d);
  auto sum3 = Zero(d);
  for (std::ptrdiff_t i = begin; i < end; i += Lanes(d)) {
    const auto pixels = Load(d, row.bytes() + i);
    sum0 = Add(sum0, PopulationCount(And(pixels, Load(d, columns[0].bytes() + i))));
    sum1 = Add(sum1, PopulationCount(And(pixels, Load(d, columns[1].bytes() + i))));
    sum2 = Add(sum2, PopulationCount(And(pixels, Load(d, columns[2].bytes() + i))));
    sum3 = Add(sum3, PopulationCount(And(pixels, Load(d, columns[3].bytes() + i))));
  }
  return Or(Or(SumsOf8(sum0), hn::ShiftLeft<16>(SumsOf8(sum1))),
            Or(hn::ShiftLeft<32>(SumsOf8(sum2)), hn::ShiftLeft<48>(SumsOf8(sum3))));
}

/// counts[r * width + c] = the number of pixels in both rows[r] and columns[c]. `width`, the number
/// of columns, is a multiple of 4.
void count_pairs(const Tile& tile, const BitPlane* rows, int height, const BitPlane* columns,
                 int width, std::uint16_t* counts) {
  static_assert(kTilePixels < 1 << 16, "four counts share a 64-bit lane");
  const WordTag d;
  const int bytes = tile.length / 8;
  const int run = 31 * Lanes(hn::CappedTag<std::uint8_t, kPixelBlock / 8>());  // 31 x 8 < 256
  for (int r = 0; r < height; ++r) {
    for (int c = 0; c < width; c += 4) {
      auto sums = Zero(d);
      for (int begin = 0; begin < bytes; begin += run) {
        sums = Add(sums, count_in_four(rows[r], columns + c, begin, std::min(bytes, begin + run)));
      }
      const std::uint64_t four_counts = GetLane(SumOfLanes(d, sums));
      hwy::CopyBytes<8>(&four_counts, counts + r * width + c);
    }
  }
}

/// A uniform code is one run of ones: its row is the bit at which the run starts, and its column
/// the bit at which it ends. The two codes without an edge take pairs that no run has: all zeros
/// (0, bits - 1) and all ones (1, 0).
void count_uniform(const Tile& tile, const BitPlane* planes, int bits, std::uint16_t* counts) {
  const WordTag d;
  const int words = tile.length / 64;
  std::array<BitPlane, kMaxPatternBits> starts;
  std::array<BitPlane, kMaxPatternBits> ends;
  for (int w = 0; w < words; w += Lanes(d)) {
    auto one_start = Zero(d);
    auto two_starts = Zero(d);
    auto previous = Load(d, &planes[bits - 1].words[w]);
    for (int p = 0; p < bits; ++p) {
      const auto current = Load(d, &planes[p].words[w]);
      const auto start = AndNot(previous, current);
      two_starts = OrAnd(two_starts, one_start, start);
      one_start = Or(one_start, start);
      Store(start, d, &starts[p].words[w]);
      previous = current;
    }
    const auto counted = AndNot(two_starts, Load(d, &tile.inside->words[w]));
    const auto edgeless = AndNot(one_start, counted);
    const auto zeros = AndNot(previous, edgeless);
    const auto ones = And(previous, edgeless);
    auto next = Load(d, &planes[0].words[w]);
    for (int p = bits - 1; p >= 0; --p) {
      const auto current = Load(d, &planes[p].words[w]);
      Store(And(counted, AndNot(next, current)), d, &ends[p].words[w]);
      next = current;
    }
    const auto include = [&](BitPlane& plane, auto pixels) HWY_ATTR {
      Store(Or(Load(d, &plane.words[w]), pixels), d, &plane.words[w]);
    };
    include(starts[0], zeros);
    include(ends[bits - 1], zeros);
    include(starts[1], ones);
    include(ends[0], ones);
  }
  count_pairs(tile, starts.data(), bits, ends.data(), bits, counts);
}

/// values[v] = the pixels of the tile's box whose `bits` planes spell v.
HWY_INLINE void split_by_value(const Tile& tile, const BitPlane* planes, int bits,
                               BitPlane* values) {
  const WordTag d;
  const int words = tile.length / 64;
  values[0] = *tile.inside;
  for (int p = 0; p < bits; ++p) {
    for (int v = 0; v < 1 << p; ++v) {
      for (int w = 0; w < words; w += Lanes(d)) {
        const auto pixels = Load(d, &values[v].words[w]);
        const auto bit = Load(d, &planes[p].words[w]);
        Store(And(bit, pixels), d, &values[v + (1 << p)].words[w]);
        Store(AndNot(bit, pixels), d, &values[v].words[w]);
      }
    }
  }
}

void pack(const Tile& tile, const BitPlane* planes, int bits, std::uint32_t* codes) {
  const PixelTag<std::uint8_t> d;
  const unsigned length = tile.length;
  for (unsigned i = 0; i < length; i += Lanes(d)) {
    const auto byte_from = [&](int first) HWY_ATTR {
      auto code = Zero(d);
      for (int p = std::min(bits, first + 8) - 1; p >= first; --p) {
        const std::uint8_t* byte = planes[p].bytes() + i / 8;
        const std::uint8_t shifted = *byte >> i % 8;
        code =
            Sub(Add(code, code), VecFromMask(d, LoadMaskBits(d, Lanes(d) < 8 ? &shifted : byte)));
      }
      return code;
    };
    StoreInterleaved4(byte_from(0), byte_from(8), byte_from(16), Zero(d), d,
                      reinterpret_cast<std::uint8_t*>(codes + i));
  }
}

/// A code's row is its high half and its column its low half.
void add_full(const Tile& tile, const BitPlane* planes, int bits, std::uint32_t* histogram) {
  if (bits > kMostPairedBits) {
    alignas(64) std::array<std::uint32_t, kTilePixels> codes;
    pack(tile, planes, bits, codes.data());
    for (int y = 0; y < tile.box.height; ++y) {
#pragma GCC unroll 4
      for (const std::uint32_t code : std::span(codes).subspan(tile.offset(y, 0), tile.box.width)) {
        ++histogram[code];
      }
    }
    return;
  }
  std::array<BitPlane, 1 << (kMostPairedBits - 4)> high;
  std::array<BitPlane, 16> low;
  std::array<std::uint16_t, 1 << kMostPairedBits> counts;
  const int half = bits / 2;
  split_by_value(tile, planes + half, bits - half, high.data());
  split_by_value(tile, planes, half, low.data());
  count_pairs(tile, high.data(), 1 << (bits - half), low.data(), 1 << half, counts.data());
  for (int bin = 0; bin < 1 << bits; ++bin) histogram[bin] += counts[bin];
}

/// Each plane from `bins` to `end` gets the pixels of the tile's box that fall in that `riu2` bin.
void split_by_ones(const Tile& tile, const BitPlane* planes, int bits, BitPlane* bins,
                   BitPlane* end) {
  const WordTag d;
  const int words = tile.length / 64;
  for (int w = 0; w < words; w += Lanes(d)) {
    auto one_start = Zero(d);
    auto two_starts = Zero(d);
    auto previous = Load(d, &planes[bits - 1].words[w]);
    // The number of ones, in binary.
    auto ones = Zero(d), twos = Zero(d), fours = Zero(d), eights = Zero(d), sixteens = Zero(d);
    for (int p = 0; p < bits; ++p) {
      auto carry = Load(d, &planes[p].words[w]);
      const auto start = AndNot(previous, carry);
      two_starts = OrAnd(two_starts, one_start, start);
      one_start = Or(one_start, start);
      previous = carry;
      const auto add_to = [&](auto&... digits) HWY_ATTR {
        ((digits = Xor(digits, carry), carry = AndNot(digits, carry)), ...);
      };
      add_to(ones, twos, fours, eights, sixteens);
    }
    const auto inside = Load(d, &tile.inside->words[w]);
    for (int bin = 0; bin <= bits; ++bin) {
      const auto differs = [&](auto digit, int value)
                               HWY_ATTR { return bin & value ? Not(digit) : digit; };
      const auto other = Or(Or3(differs(ones, 1), differs(twos, 2), differs(fours, 4)),
                            Or3(differs(eights, 8), differs(sixteens, 16), two_starts));
      Store(AndNot(other, inside), d, &bins[bin].words[w]);
    }
    Store(And(two_starts, inside), d, &bins[bits + 1].words[w]);
    for (BitPlane* spare = bins + bits + 2; spare < end; ++spare)
      Store(Zero(d), d, &spare->words[w]);
  }
}

/// Writes up to three counts of 0 after the last bin.
void count_riu2(const Tile& tile, const BitPlane* planes, int bits, std::uint16_t* counts) {
  std::array<BitPlane, kMaxPatternBits + 4> bins;
  const int width = (bits + 5) / 4 * 4;
  split_by_ones(tile, planes, bits, bins.data(), bins.data() + width);
  count_pairs(tile, tile.inside, 1, bins.data(), width, counts);
}

/// The columns are the 20 pairs of c and b, and the rows are a.
void count_joint(const Tile& tile, const BitPlane* planes, std::uint16_t* counts) {
  const WordTag d;
  const int words = tile.length / 64;
  std::array<BitPlane, 10> rows;
  std::array<BitPlane, 20> columns;
  split_by_ones(tile, planes, 8, rows.data(), rows.data() + 10);
  split_by_ones(tile, planes + 8, 8, columns.data(), columns.data() + 10);
  for (int b = 0; b < 10; ++b) {
    for (int w = 0; w < words; w += Lanes(d)) {
      const auto pixels = Load(d, &columns[b].words[w]);
      const auto c = Load(d, &planes[16].words[w]);
      Store(AndNot(c, pixels), d, &columns[b].words[w]);
      Store(And(c, pixels), d, &columns[10 + b].words[w]);
    }
  }
  count_pairs(tile, rows.data(), 10, columns.data(), 20, counts);
}

}  // namespace motifind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motifind {

HWY_EXPORT(count_uniform);
HWY_EXPORT(add_full);
HWY_EXPORT(count_riu2);
HWY_EXPORT(count_joint);
HWY_EXPORT(pack);

namespace {

/// The pair (start * bits + end) under which `count_uniform` counts each uniform code, ascending.
std::vector<std::uint16_t> list_uniform_pairs(int bits) {
  const std::uint64_t all_ones = (std::uint64_t{1} << bits) - 1;
  std::vector<std::pair<std::uint64_t, int>> codes = {{0, bits - 1}, {all_ones, bits}};
  for (int start = 0; start < bits; ++start) {
    for (int length = 1; length < bits; ++length) {
      const std::uint64_t run = ((std::uint64_t{1} << length) - 1) << start;
      codes.emplace_back((run | run >> bits) & all_ones,
                         start * bits + (start + length - 1) % bits);
    }
  }
  std::ranges::sort(codes);
  std::vector<std::uint16_t> pairs;
  pairs.reserve(codes.size());
  for (const auto& [code, pair] : codes) pairs.push_back(pair);
  return pairs;
}

const std::vector<std::uint16_t>& uniform_pairs(int bits) {
  static const auto by_bits = [] {
    std::array<std::vector<std::uint16_t>, kMaxPatternBits + 1> lists;
    for (int size = 4; size <= kMaxPatternBits; size += 4) lists[size] = list_uniform_pairs(size);
    return lists;
  }();
  return by_bits[bits];
}

}  // namespace

void add_to_histogram(const Tile& tile, std::span<const BitPlane> planes, Binning binning,
                      std::uint32_t* histogram) {
  const int bits = static_cast<int>(planes.size());
  std::array<std::uint16_t, kMaxPatternBits * kMaxPatternBits> counts;
  switch (binning) {
    case Binning::uniform: {
      HWY_DYNAMIC_DISPATCH(count_uniform)(tile, planes.data(), bits, counts.data());
      std::uint32_t others = tile.box.width * tile.box.height;
      for (const std::uint16_t pair : uniform_pairs(bits)) {
        *histogram++ += counts[pair];
        others -= counts[pair];
      }
      *histogram += others;
      return;
    }
    case Binning::joint:
      HWY_DYNAMIC_DISPATCH(count_joint)(tile, planes.data(), counts.data());
      for (int bin = 0; bin < 200; ++bin) histogram[bin] += counts[bin % 10 * 20 + bin / 10];
      return;
    case Binning::full:
      return HWY_DYNAMIC_DISPATCH(add_full)(tile, planes.data(), bits, histogram);
    case Binning::riu2:
      HWY_DYNAMIC_DISPATCH(count_riu2)(tile, planes.data(), bits, counts.data());
      for (int bin = 0; bin < bits + 2; ++bin) histogram[bin] += counts[bin];
  }
}

void pack_codes(const Tile& tile, std::span<const BitPlane> planes, std::uint32_t* codes) {
  HWY_DYNAMIC_DISPATCH(pack)(tile, planes.data(), static_cast<int>(planes.size()), codes);
}

}  // namespace motifind
#endif
