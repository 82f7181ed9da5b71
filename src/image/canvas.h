// Where every reader puts its rows, so that all formats are normalised by the same code.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/memory_budget.h"
#include "image/colour.h"
#include "image/levels.h"
#include "image/reading.h"
#include "image/resampler.h"
#include "image/size.h"
#include "motifind/image.h"

namespace motifind {

enum class SampleType { byte = 1, word = 2, real = 4 };  // The values are their sizes.
enum class Alpha { none, straight, premultiplied };
using Palette = std::vector<std::array<std::uint8_t, 4>>;  // Red, green, blue, alpha.

/// `count` even steps from black to white.
Palette grey_palette(int count);

/// How a reader's rows are stored: interleaved, in the machine's byte order, alpha last.
struct Layout {
  Size size;
  int colours = 3;  ///< 1 is grey, 3 is RGB, and 4 is CMYK with no ink at the highest value.
  Alpha alpha = Alpha::none;
  SampleType type = SampleType::byte;
  Depth depth;            ///< Of words and reals.
  bool inverted = false;  ///< The colours run the other way: 0 is white, or no ink.
  /// If not empty, the rows hold indices of `index_bits` each, highest bit first.
  Palette palette;
  int index_bits = 8;
  std::string_view profile;  ///< ICC.
  bool is_lab = false;       ///< The second and third colours are neutral at half the range.

  int samples() const { return palette.empty() ? colours + (alpha != Alpha::none) : 1; }
  std::size_t row_bytes() const { return std::size_t(size.width) * samples() * int(type); }
};

/// Narrows each row to 8 bits, flattens it on white and shrinks it as it arrives, so that the whole
/// picture is held only where the caller asks for it or where its levels depend on all of it.
class Canvas {
 public:
  explicit Canvas(const DecodeOptions& options, Backdrop* black = nullptr)
      : options_(options), black_(black) {}

  /// The shortest long side that the reader may deliver.
  int long_side_needed(Size full) const;
  /// Whether a picture is at least twice as long as is needed.
  bool shrinks(Size size) const { return size.long_side() / 2 >= long_side_needed(size); }

  /// Waits until this picture's memory, and `reader_bytes` more, may be used. It counts as in use
  /// until the canvas is destroyed.
  void begin(Layout layout, std::size_t reader_bytes = 0);
  /// Ahead of `begin`, for a reader that must decode before it knows the layout. `bytes` must then
  /// cover the result too.
  void reserve(std::size_t bytes);
  /// Room for the next row. A reader that decodes into it saves a copy.
  std::uint8_t* row_buffer();
  /// From the top down. `row` must be aligned for its samples.
  void add_row(const void* row);
  /// In place of `add_row`, for rows that all lie in memory. They are read there, without a copy.
  void add_all_rows(const void* first, std::ptrdiff_t stride);
  /// In sRGB, or grey if the options ask for it.
  Image finish();

 private:
  void prepare_palette();
  void measure(const std::uint8_t* row);
  /// Takes a row whose levels are known. If it `stays`, it can be read until the last is drawn.
  void draw_row(const std::uint8_t* row, bool stays);
  template <class Sample>
  void narrow(const Sample* row, std::uint8_t* out);
  void look_up(const std::uint8_t* indices, std::uint8_t* out) const;
  bool needs_flattening() const;
  std::uint8_t* flat_row();

  DecodeOptions options_;
  Backdrop* black_;
  std::optional<MemoryBudget::Lease> lease_;
  Layout layout_;
  std::shared_ptr<const ColourTransform> transform_;
  std::optional<LevelMeter> meter_;
  std::optional<Resampler> resampler_;
  std::unique_ptr<std::uint8_t[]> stored_row_;
  std::unique_ptr<std::uint8_t[]> narrowed_row_;
  std::unique_ptr<std::uint8_t[]> held_rows_;  // Deep rows that wait for their levels.
  Image ring_;  // Flat rows on their way to the resampler or to grey.
  Image image_;
  int rows_added_ = 0;
  int rows_flat_ = 0;
};

}  // namespace motifind
