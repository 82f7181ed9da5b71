// A picture as JPEG sees it: the cosine terms of its 8 x 8 blocks.
#pragma once

#include <optional>
#include <vector>

#include "copies/kernels.h"
#include "copies/look.h"

namespace motifind::copies {

/// Of a block, at its top left.
struct Corner {
  int x;
  int y;
};

/// About so many, from all over `look.grey`. They are the file's own, if it is a JPEG file.
std::vector<Corner> sampled_blocks(const Look& look, int wanted);

Terms terms_of(Terms levels);

/// The block of `image` that lies under a block of a picture of `size`, which has its scale. None
/// if the block sticks out.
std::optional<Terms> block_levels(ImageView image, const Placement& placement, Size size,
                                  Corner corner);

/// The terms of that block.
std::optional<Terms> block_terms(ImageView image, const Placement& placement, Size size,
                                 Corner corner);

/// Calls `visit(ours, theirs)` with the terms of about so many blocks of `own`, and of those of
/// `other` that lie under them. `own` has its full size, and `placement` is where it lies in
/// `other`.
template <class Visit>
void visit_block_pairs(const Look& own, ImageView other, const Placement& placement, int wanted,
                       const Visit& visit) {
  for (const Corner block : sampled_blocks(own, wanted)) {
    if (const auto theirs = block_terms(other, placement, own.size, block)) {
      visit(block_terms(own.grey, {}, own.size, block).value(), *theirs);
    }
  }
}

}  // namespace motifind::copies
