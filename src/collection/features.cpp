#include "collection/features.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/densities.h"
#include "copies/signature.h"
#include "image/reading.h"
#include "search/sketch.h"

namespace motifind {

std::size_t vector_bytes(const Descriptor& descriptor) {
  return descriptor.info().length * value_bytes(encoding_of(descriptor.info().kind));
}

std::vector<ColumnState> columns_for(const Descriptor& descriptor) {
  std::vector<ColumnState> columns = {
      {.name = std::string(kVectorColumn), .row_bytes = vector_bytes(descriptor)},
      {.name = std::string(kSignatureColumn), .row_bytes = sizeof(copies::Signature)}};
  if (const std::size_t bytes = sketch_bytes(descriptor.info().kind, descriptor.info().length)) {
    columns.push_back({.name = std::string(kSketchColumn), .row_bytes = bytes});
  }
  if (const std::size_t windows = descriptor.windows(1, 1).size(); windows != 0) {
    columns.push_back(
        {.name = std::string(kRegionColumn), .row_bytes = windows * vector_bytes(descriptor)});
  }
  return columns;
}

void check_columns(const Descriptor& descriptor, std::span<const ColumnState> stored) {
  for (const ColumnState& needed : columns_for(descriptor)) {
    const auto found = std::ranges::find(stored, needed.name, &ColumnState::name);
    if (found != stored.end() && found->row_bytes == needed.row_bytes) continue;
    throw Error(ErrorCode::bad_index,
                fmt::format("the index has lost its {}; mend it with `motifind {}`", needed.name,
                            needed.name == kSketchColumn ? "verify --repair" : "index --rebuild"));
  }
}

Cells vector_cells(const Descriptor& descriptor, std::string vector) {
  const DescriptorInfo& info = descriptor.info();
  Cells cells;
  if (sketch_bytes(info.kind, info.length) != 0)
    cells.emplace(kSketchColumn, sketch_of(vector, info.kind));
  cells.emplace(kVectorColumn, std::move(vector));
  return cells;
}

Features extract_features(const Descriptor& descriptor, std::string_view bytes,
                          const ContentHash& hash) {
  Features features;
  const auto sign = [&](const Picture& picture) {
    features.cells.emplace(kSignatureColumn, bytes_of(copies::signature_of(picture.image)));
  };
  const DecodeOptions options = descriptor.decode_options();
  const bool is_too_coarse =
      options.long_side != 0 && options.long_side < copies::kSignatureSourceSide;
  with_picture(bytes, options, [&](const Picture& picture) {
    features.content = {hash, picture.width, picture.height, picture.pages, picture.format};
    const Encoding encoding = encoding_of(descriptor.info().kind);
    features.cells =
        vector_cells(descriptor, encode_row(descriptor.describe(picture.image), encoding));
    for (const Values& window : descriptor.describe_windows(picture)) {
      features.cells[std::string(kRegionColumn)] += encode_row(window, encoding);
    }
    if (!is_too_coarse) sign(picture);
  });
  if (is_too_coarse) with_picture(bytes, {copies::kSignatureSourceSide, true}, sign);
  return features;
}

RowId store_features(Writer& writer, const Features& features) {
  if (const auto known = writer.catalogue().find_content(features.content.hash)) return *known;
  const RowId row = writer.append(features.cells);
  writer.catalogue().add_content(row, features.content);
  return row;
}

std::string checked_vector(const Descriptor& descriptor, std::span<const double> values) {
  const DescriptorInfo& info = descriptor.info();
  if (values.size() != info.length) {
    throw Error(ErrorCode::bad_input, fmt::format("a vector of {} has {} values, not {}", info.name,
                                                  info.length, values.size()));
  }
  const double least = info.kind == ValueKind::bytes ? -kLargestValue : 0;
  for (const double value : values) {
    if (std::isnan(value) || value < least || value > kLargestValue) {
      throw Error(ErrorCode::bad_input,
                  fmt::format("a vector of {} cannot hold the value {}", info.name, value));
    }
  }
  if (info.kind == ValueKind::densities) {
    const std::vector<float> floats(values.begin(), values.end());
    if (const auto fault = density_fault(floats, floats.size())) {
      throw Error(ErrorCode::bad_input, fmt::format("in a vector of {}, {}", info.name, *fault));
    }
  }
  return encode_row(values, encoding_of(info.kind));
}

VectorTable vector_table(const Commit& commit, const Descriptor& descriptor) {
  const auto data_of = [&](std::string_view column) {
    return commit.columns.contains(column) ? commit.column(column).data() : nullptr;
  };
  return {.data = data_of(kVectorColumn),
          .rows = commit.rows,
          .length = descriptor.info().length,
          .encoding = encoding_of(descriptor.info().kind),
          .sketches = data_of(kSketchColumn)};
}

VectorTable window_table(const Commit& commit, VectorTable vectors) {
  if (!commit.descriptor->spec.regions) return {};
  const ColumnReader& column = commit.column(kRegionColumn);
  vectors.data = column.data();
  vectors.sketches = nullptr;
  vectors.rows *= column.state().row_bytes / vectors.row_bytes();
  return vectors;
}

}  // namespace motifind
