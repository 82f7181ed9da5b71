// What is stored for each picture, and how it is computed.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "motifind/descriptor.h"
#include "store/writer.h"

namespace motifind {

inline constexpr std::string_view kSignatureColumn = "signatures";

/// The vectors of a picture's windows, one after another. Blank where it has not been given any.
inline constexpr std::string_view kRegionColumn = "regions";

struct Features {
  ContentRecord content;
  Cells cells;
};

std::size_t vector_bytes(const Descriptor& descriptor);

std::vector<ColumnState> columns_for(const Descriptor& descriptor);

/// Throws `bad_index` unless `stored` has each of those.
void check_columns(const Descriptor& descriptor, std::span<const ColumnState> stored);

/// The cells that follow from an encoded vector alone.
Cells vector_cells(const Descriptor& descriptor, std::string vector);

/// Decodes a file's bytes, whose hash is `hash`. Errors name no file.
Features extract_features(const Descriptor& descriptor, std::string_view bytes,
                          const ContentHash& hash);

/// The row of this content, which is appended unless the index has it already.
RowId store_features(Writer& writer, const Features& features);

/// Values from outside as a stored vector. Throws `bad_input` if the descriptor could not give
/// them.
std::string checked_vector(const Descriptor& descriptor, std::span<const double> values);

VectorTable vector_table(const Commit& commit, const Descriptor& descriptor);

/// A row for each window of each row of `vectors`, or none if the index has no regions.
VectorTable window_table(const Commit& commit, VectorTable vectors);

}  // namespace motifind
