#include "collection/rewriting.h"

#include <algorithm>

#include "base/parallel.h"
#include "collection/descriptors.h"
#include "collection/features.h"
#include "image/reading.h"

namespace motifind {
namespace {

constexpr std::size_t kRowsPerThread = 32;

/// Forgets the pictures that could not be described again, whose staged cells are all blank.
void drop_undescribed(Writer& writer, const Descriptor& descriptor) {
  Catalogue& catalogue = writer.catalogue();
  const std::vector<ColumnState> columns = columns_for(descriptor);
  for (RowId row = 0; row < writer.rows(); ++row) {
    if (!catalogue.content(row) || !std::ranges::all_of(columns, [&](const ColumnState& column) {
          return is_blank(writer.cell(column.name, row, Stage::staged));
        })) {
      continue;
    }
    for (const EntryRecord& entry : catalogue.entries_of(row)) {
      if (!entry.is_file) {
        writer.drop_staged();
        writer.commit();
        throw cannot_rebuild("it has changed since the rebuild began; run the rebuild again");
      }
      catalogue.erase(entry.key);
    }
    catalogue.forget_content(row);
  }
}

}  // namespace

Cells describe_again(WriteAccess& access, const Descriptor& descriptor, RowId row,
                     const FailureHandler& on_failure) {
  const auto [content, entries] = access.use([&](Writer& writer) {
    return std::pair(writer.catalogue().content(row), writer.catalogue().entries_of(row));
  });
  Cells cells;
  if (!content) return cells;
  const auto describe = [&, hash = content->hash](std::string_view bytes) {
    if (content_hash(bytes) == hash) cells = extract_features(descriptor, bytes, hash).cells;
  };
  for (const EntryRecord& entry : entries) {
    try {
      if (entry.is_file) {
        with_picture_file(entry.name, describe);
      } else {
        describe(access.use([&](Writer& w) { return w.catalogue().upload(entry.key).value(); }));
      }
    } catch (const Error& error) {
      on_failure(entry, error);
    }
    if (!cells.empty()) break;
  }
  return cells;
}

void rewrite_rows(WriteAccess& access, const Descriptor& descriptor, const IndexOptions& options,
                  const std::function<Cells(RowId)>& cells_of) {
  std::size_t rows = 0;
  std::size_t first = access.use([&](Writer& writer) {
    rows = writer.rows();
    return writer.stage(record_of(descriptor), columns_for(descriptor));
  });
  const auto report = [&](const Progress& now) {
    return !options.progress || options.progress({now.stage, first + now.done, rows});
  };
  while (first < rows) {
    std::vector<Cells> batch(
        std::min(kRowsPerThread * thread_count(options.threads), rows - first));
    parallel_for(batch.size(), options.threads, "rebuilding", report,
                 [&](std::size_t i, unsigned) { batch[i] = cells_of(first + i); });
    access.use([&](Writer& writer) {
      for (const Cells& cells : batch) writer.append(cells, Stage::staged);
      writer.commit_if_due();
    });
    first += batch.size();
  }
  access.use([&](Writer& writer) {
    drop_undescribed(writer, descriptor);
    writer.adopt_staged();
    writer.commit();
  });
}

Error cannot_rebuild(const std::string& reason) {
  return {ErrorCode::bad_index, "cannot rebuild the index: " + reason};
}

}  // namespace motifind
