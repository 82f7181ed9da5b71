// Local tetra patterns (Murala, Maheshwari and Balasubramanian 2012). With dx = east - pixel and
// dy = north - pixel, a pixel's direction is the quadrant of (dx, dy), from 1 to 4; 0 is positive.
//   for each two directions c and n: bit p = the centre's is c, and neighbour p's is n
//   magnitude:                       bit p = dx^2 + dy^2 at neighbour p >= that at the centre
#include <fmt/core.h>

#include "descriptor/pattern/pattern_descriptor.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "descriptor/ltrp.cpp"
#include <hwy/foreach_target.h>

#include "descriptor/pattern/trace-inl.h"

HWY_BEFORE_NAMESPACE();
namespace motifind::HWY_NAMESPACE {

void trace_tetra(const Tile& tile, int own, int other, BitPlane* planes) {
  const PixelTag<std::uint8_t> d;
  const int north = tile.offset(-1, 0);
  TileBuffer<std::uint8_t> buffer;
  const std::uint8_t* directions =
      transform_tile(tile, 1, buffer, [=](const std::uint8_t* at) HWY_ATTR {
        const auto pixel = Load(d, at);
        const auto falls_east = Lt(LoadU(d, at + 1), pixel);
        return IfThenElse(Lt(LoadU(d, at + north), pixel),
                          IfThenElse(falls_east, Set(d, 3), Set(d, 4)),
                          IfThenElse(falls_east, Set(d, 2), Set(d, 1)));
      });
  const auto centres = Set(d, own);
  const auto neighbours = Set(d, other);
  trace_square(tile, directions, planes, [&](auto centre, auto neighbour) HWY_ATTR {
    return Eq(neighbour, IfThenElseZero(Eq(centre, centres), neighbours));
  });
}

void trace_gradient(const Tile& tile, BitPlane* planes) {
  const PixelTag<std::int32_t> d;
  const int north = tile.offset(-1, 0);
  TileBuffer<std::int32_t> buffer;
  const std::int32_t* squares =
      transform_tile(tile, 1, buffer, [=](const std::uint8_t* at) HWY_ATTR {
        const auto pixel = [&](int offset) HWY_ATTR {
          return PromoteTo(d, LoadU(hn::Rebind<std::uint8_t, decltype(d)>(), at + offset));
        };
        const auto dx = Sub(pixel(1), pixel(0));
        const auto dy = Sub(pixel(north), pixel(0));
        return Add(Mul(dx, dx), Mul(dy, dy));
      });
  trace_square(tile, squares, planes,
               [](auto centre, auto neighbour) HWY_ATTR { return at_least(neighbour, centre); });
}

}  // namespace motifind::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace motifind {

HWY_EXPORT(trace_tetra);
HWY_EXPORT(trace_gradient);

Family ltrp_family() {
  std::vector<Pattern> patterns;
  for (int own = 1; own <= 4; ++own) {
    for (int other = 1; other <= 4; ++other) {
      if (other == own) continue;
      patterns.push_back({.name = fmt::format("ltrp {} to {}", own, other),
                          .margin = 2,
                          .trace = [=](const Tile& tile, int, BitPlane* planes) {
                            HWY_DYNAMIC_DISPATCH(trace_tetra)(tile, own, other, planes);
                          }});
    }
  }
  patterns.push_back(
      {.name = "ltrp magnitude", .margin = 2, .trace = [](const Tile& tile, int, BitPlane* planes) {
         HWY_DYNAMIC_DISPATCH(trace_gradient)(tile, planes);
       }});
  return {pattern_descriptor("ltrp", "Local tetra patterns", "Murala et al. 2012",
                             std::move(patterns))};
}

}  // namespace motifind
#endif
