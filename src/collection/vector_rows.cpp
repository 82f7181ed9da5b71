#include "collection/vector_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <shared_mutex>
#include <unordered_set>

#include "base/natural_order.h"
#include "base/parallel.h"
#include "base/text.h"
#include "collection/descriptors.h"
#include "collection/entries.h"
#include "collection/features.h"
#include "collection/state.h"

namespace motifind {

std::vector<std::pair<std::string, RowId>> rows_by_name(Catalogue& catalogue) {
  using Named = std::pair<std::string, RowId>;
  std::vector<Named> entries;
  catalogue.visit_all([&](EntryRecord&& entry) {
    if (entry.row) entries.emplace_back(std::move(entry.name), *entry.row);
  });
  std::ranges::sort(entries, natural_less, &Named::first);
  return entries;
}

std::vector<Cells> checked_rows(const Descriptor& descriptor, std::size_t begin, std::size_t end,
                                const std::function<Values(std::size_t)>& values_of) {
  constexpr std::size_t kRowsPerTask = 256;
  std::vector<Cells> rows(end - begin);
  std::vector<std::optional<Error>> errors((rows.size() + kRowsPerTask - 1) / kRowsPerTask);
  parallel_for(errors.size(), 0, [&](std::size_t task, unsigned) {
    std::size_t row = begin + task * kRowsPerTask;
    try {
      for (const std::size_t last = std::min(end, row + kRowsPerTask); row < last; ++row) {
        rows[row - begin] = vector_cells(descriptor, checked_vector(descriptor, values_of(row)));
      }
    } catch (const Error& error) {
      errors[task].emplace(error.code(), fmt::format("row {}: {}", row, error.what()));
    }
  });
  for (const auto& error : errors) {
    if (error) throw Error(*error);
  }
  return rows;
}

bool put_vector(Writer& writer, const std::string& id, const Cells& cells, bool may_replace,
                Intake& intake) {
  Catalogue& catalogue = writer.catalogue();
  const std::optional<EntryRecord> old = catalogue.entry(id, false);
  // An export names a file by its path, so importing it again must not list the file twice.
  const std::optional<EntryRecord> same =
      old || !id.starts_with('/') ? old : catalogue.entry(id, true);
  if (same && same->row &&
      writer.cell(kVectorColumn, *same->row) == cells.find(kVectorColumn)->second) {
    ++intake.unchanged;
    return true;
  }
  if (old && !may_replace) return false;
  if (old) catalogue.erase(old->key);
  ++(old ? intake.updated : intake.added);
  const RowId row = writer.append(cells);
  catalogue.put_first({.name = id, .is_file = false, .row = row});
  return true;
}

NamedVectors Collection::vectors() const {
  const Reader::Snapshot snapshot(state_->reader);
  const DescriptorInfo info = state_->descriptor_of(snapshot.commit()).info();
  auto entries = rows_by_name(snapshot.catalogue());
  NamedVectors vectors{.columns = info.length};
  vectors.values.resize(entries.size() * info.length);
  for (auto& [name, row] : entries) {
    copy_floats(intact_cell(snapshot, kVectorColumn, row), encoding_of(info.kind),
                &vectors.values[vectors.names.size() * info.length]);
    vectors.names.push_back(std::move(name));
  }
  return vectors;
}

Intake Collection::add_vectors(std::span<const std::string> ids, MatrixView vectors,
                               const DescriptorChoice& choice) {
  if (ids.size() != vectors.rows) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{} cannot name {}", counted(ids.size(), "id"),
                            counted(vectors.rows, "vector")));
  }
  std::unordered_set<std::string_view> seen(ids.size());
  for (const std::string& id : ids) {
    check_id(id);
    if (seen.insert(id).second) continue;
    throw Error(ErrorCode::invalid_argument,
                fmt::format("the id '{}' is given twice", printable(id)));
  }
  check_choice(choice, folder());
  const std::shared_lock shared(state_->rewriting);
  WriteAccess access(*state_, Writer::IfAbsent::create);
  const Descriptor descriptor = settle_descriptor(access, choice);
  // Ahead of the writing, where an error would also stop the other threads that write.
  const std::vector<Cells> rows = checked_rows(descriptor, 0, vectors.rows, [&](std::size_t row) {
    return Values(vectors.row(row).begin(), vectors.row(row).end());
  });
  Intake intake;
  access.use([&](Writer& writer) {
    writer.commit();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      put_vector(writer, ids[i], rows[i], true, intake);
    }
    writer.commit();
  });
  return intake;
}

}  // namespace motifind
