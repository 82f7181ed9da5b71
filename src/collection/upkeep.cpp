// Checking an index, mending it and reclaiming its space.
#include "collection/descriptors.h"
#include "collection/entries.h"
#include "collection/state.h"
#include "search/sketch.h"
#include "store/maintenance.h"

namespace motifind {
namespace {

Sketching sketching_for(Catalogue& catalogue) {
  const std::optional<DescriptorRecord> record = catalogue.descriptor();
  // Only a rebuild can use vectors of an unknown descriptor, and it makes its own sketches.
  if (!record || !is_known(*record)) return {};
  const DescriptorInfo info = Descriptor(record->spec).info();
  return {sketch_bytes(info.kind, info.length),
          [kind = info.kind](std::string_view vector) { return sketch_of(vector, kind); }};
}

}  // namespace

Verification Collection::verify() const {
  Verification verification;
  try {
    const Reader::Snapshot snapshot(state_->reader, Damage::tolerate);
    Catalogue& catalogue = snapshot.catalogue();
    catalogue.check_all(snapshot.commit().rows);
    verification.pictures = snapshot.pictures();
    for (const auto& [name, column] : snapshot.commit().columns) {
      if (const std::size_t damaged = column.damaged_rows().size(); damaged != 0) {
        verification.problems.emplace_back(
            damaged_column(folder(), column.state(), damaged).what());
      }
    }
    if (verification.problems.empty()) {
      state_->descriptor_of(snapshot.commit());
      return verification;
    }
    for (const RowId row : damaged_rows(snapshot.commit())) {
      for (const EntryRecord& entry : catalogue.entries_of(row)) {
        verification.damaged.push_back(public_entry(catalogue, entry));
      }
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::bad_index) throw;
    verification.problems.emplace_back(error.what());
  }
  return verification;
}

void Collection::repair() {
  const std::unique_lock alone(state_->rewriting);
  WriteAccess(*state_, Writer::IfAbsent::fail, Damage::tolerate).use([](Writer& writer) {
    writer.catalogue().check_all(writer.rows());
    drop_damaged_rows(writer, sketching_for(writer.catalogue()));
  });
}

std::size_t Collection::compact() {
  const std::unique_lock alone(state_->rewriting);
  return WriteAccess(*state_, Writer::IfAbsent::fail).use(discard_unused_rows);
}

}  // namespace motifind
