#include "search/neighbour_graph.h"

#include <algorithm>
#include <memory>
#include <string>

#include "search/byte_cosines.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/neighbour_graph.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace motifind::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using namespace hn;  // SVE's vectors are built-in types, whose operations no argument finds.

/// A key is a distance in steps of 1 / kSteps, then the node: no two in a row are equal.
using Key = std::int32_t;
constexpr int kNodeBits = 9;
constexpr Key kNodeMask = (1 << kNodeBits) - 1;
constexpr float kSteps = 1 << 18;
constexpr Key kNoKey = 1 << 30;
static_assert(kMaxGraphCandidates <= kNodeMask);
/// About what saving a picture again does to it.
constexpr Key kCopyKey = static_cast<Key>(0.001F * kSteps) << kNodeBits;

using FloatTag = hn::CappedTag<float, CosineBatch::kBlock / 2>;

/// Node 0, the query, has its distances already, and a blank in place of its vector.
CosineBatch batch_of_nodes(const VectorTable& table, std::span<const Neighbour> candidates) {
  std::vector<std::string_view> rows = {""};
  std::vector<std::string> narrowed;
  narrowed.reserve(candidates.size());
  for (const Neighbour& candidate : candidates) {
    std::string_view row = table.row(candidate.row);
    prefetch(row);
    if (table.encoding != Encoding::int8) {
      row = narrowed.emplace_back(encode_row(decode_row(row, table.encoding), Encoding::int8));
    }
    rows.push_back(row);
  }
  return {rows, table.compared};
}

/// keys[a * stride + b] leads from node a to node b.
std::unique_ptr<Key[]> keys_between(const VectorTable& table, std::span<const Neighbour> candidates,
                                    std::size_t stride) {
  constexpr std::size_t kRows = CosineBatch::kBlock;
  const FloatTag d;
  const hn::RebindToSigned<FloatTag> whole;
  const std::size_t nodes = candidates.size() + 1;
  const CosineBatch batch = batch_of_nodes(table, candidates);
  std::vector<float> distances(nodes * kRows);
  auto keys = std::make_unique_for_overwrite<Key[]>(nodes * stride);
  for (std::size_t first = 0; first < nodes; first += kRows) {
    batch.distances_to(batch.copies(), first, distances.data());
    for (std::size_t from = 0; from < nodes; ++from) {
      for (std::size_t i = 0; i < kRows; i += Lanes(d)) {
        const auto distance = Max(Zero(d), LoadU(d, &distances[from * kRows + i]));
        const auto steps = ConvertTo(whole, Mul(distance, Set(d, kSteps)));
        StoreU(Or(hn::ShiftLeft<kNodeBits>(steps), Iota(whole, static_cast<Key>(first + i))), whole,
               &keys[from * stride + first + i]);
      }
    }
  }
  for (std::size_t node = 1; node < nodes; ++node) {
    const float distance = std::clamp(candidates[node - 1].distance, 0.0F, 2.0F);
    keys[node * stride] = static_cast<Key>(distance * kSteps) << kNodeBits;
    keys[node] = keys[node * stride] | static_cast<Key>(node);
  }
  return keys;
}

/// The least of `keys` that is at least `floor`. Those below it wrap round to large numbers.
HWY_INLINE Key least_from(std::span<const Key> keys, Key floor) {
  const hn::RebindToUnsigned<FloatTag> d;
  const auto* values = reinterpret_cast<const std::uint32_t*>(keys.data());
  const auto base = Set(d, floor);
  auto even = Set(d, kNoKey - floor);
  auto odd = even;
  for (std::size_t i = 0; i < keys.size(); i += 2 * Lanes(d)) {
    even = Min(even, Sub(LoadU(d, values + i), base));
    odd = Min(odd, Sub(LoadU(d, values + i + Lanes(d)), base));
  }
  return floor + static_cast<Key>(GetLane(MinOfLanes(d, Min(even, odd))));
}

NeighbourGraph link_nearest(const VectorTable& table, std::span<const Neighbour> candidates,
                            std::size_t links_per_node) {
  const std::size_t used = candidates.size() + 1;
  const std::size_t stride = hwy::RoundUpTo(used, CosineBatch::kBlock);
  const auto keys = keys_between(table, candidates, stride);
  const auto keys_of = [&](std::size_t node) { return std::span(&keys[node * stride], stride); };

  NeighbourGraph graph;
  graph.links.resize(used);
  for (std::uint32_t node = 0; node < used; ++node) graph.originals.push_back(node);
  for (std::uint32_t node = 0; node < used; ++node) {
    if (graph.originals[node] != node) continue;
    const std::span<Key> row = keys_of(node);
    std::ranges::fill(row.subspan(used), kNoKey);
    row[node] = kNoKey;
    for (Key key = least_from(row, 0); key < kCopyKey; key = least_from(row, key + 1)) {
      std::uint32_t& original = graph.originals[key & kNodeMask];
      if (original <= node) continue;
      original = node;
      for (std::size_t other = 0; other < used; ++other) keys_of(other)[key & kNodeMask] = kNoKey;
    }
  }
  for (std::uint32_t node = 0; node < used; ++node) {
    if (graph.originals[node] != node) continue;
    std::vector<NeighbourGraph::Link>& links = graph.links[node];
    links.reserve(links_per_node);
    for (Key key = -1; links.size() < links_per_node;) {
      key = least_from(keys_of(node), key + 1);
      if (key == kNoKey) break;
      links.push_back({static_cast<std::uint32_t>(key & kNodeMask),
                       static_cast<float>(key >> kNodeBits) / kSteps});
    }
  }
  return graph;
}

}  // namespace motifind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motifind {

HWY_EXPORT(link_nearest);

NeighbourGraph link_nearest(const VectorTable& table, std::span<const Neighbour> candidates,
                            std::size_t links_per_node) {
  return HWY_DYNAMIC_DISPATCH(link_nearest)(table, candidates, links_per_node);
}

}  // namespace motifind
#endif
