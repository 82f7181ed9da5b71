// A picture as JPEG sees it: the cosine terms of its 8 x 8 blocks.
#pragma once

#include <optional>
#include <vector>

#include "copies/kernels.h"
#include "copies/placement.h"

namespace motifind::copies {

/// Of a block, at its top left.
struct Corner {
  int x;
  int y;
};

/// About so many, from all over the picture.
std::vector<Corner> sampled_blocks(Size size, int wanted);

Terms terms_of(Terms levels);

/// The terms of the block of `image` that lies under a block of a picture of `size`, which has its
/// scale. None if the block sticks out.
std::optional<Terms> block_terms(ImageView image, const Placement& placement, Size size,
                                 Corner corner);

}  // namespace motifind::copies
