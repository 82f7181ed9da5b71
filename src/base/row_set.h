// A subset of the rows of a table.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace motifind {

class RowSet {
 public:
  RowSet() = default;
  /// All of `rows` rows, or none of them.
  RowSet(std::size_t rows, bool all) : words_((rows + 63) / 64, all ? ~std::uint64_t{0} : 0) {
    if (rows % 64 != 0) words_.back() >>= 64 - rows % 64;
  }

  bool contains(std::size_t row) const { return (words_[row / 64] >> row % 64 & 1) != 0; }
  void insert(std::size_t row) { words_[row / 64] |= std::uint64_t{1} << row % 64; }
  void erase(std::size_t row) { words_[row / 64] &= ~(std::uint64_t{1} << row % 64); }

  /// Bit i tells whether it contains row `first + i`. `first` is a multiple of 64.
  std::uint64_t word_at(std::size_t first) const { return words_[first / 64]; }

  std::size_t size() const {
    std::size_t rows = 0;
    for (const std::uint64_t word : words_) rows += std::popcount(word);
    return rows;
  }

 private:
  std::vector<std::uint64_t> words_;
};

}  // namespace motifind
