// Vectors that lie in the caller's memory.
#include "motifind/collection.h"
#include "support/support.h"

namespace motifind {
namespace {

TEST(PairwiseDistances, FillEveryPlaceOfSeveralBlocks) {
  constexpr std::size_t kRows = 300, kColumns = 130;
  std::vector<float> values(kRows * kColumns), out(kRows * kRows, -1);
  for (std::size_t row = 0; row < kRows; ++row) values[row * kColumns] = float(row);
  const MatrixView matrix{values.data(), kRows, kColumns};
  pairwise_distances(matrix, matrix, Distance::l1, out, 2);
  for (int i = 0; i < std::ssize(out); ++i) {
    ASSERT_EQ(out[i], std::abs(i / int{kRows} - i % int{kRows}));
  }
}

}  // namespace
}  // namespace motifind
