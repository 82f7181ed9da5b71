// Which descriptor an index uses.
#pragma once

#include <optional>
#include <string>

#include "collection/state.h"
#include "motifind/descriptor.h"
#include "motifind/indexing.h"
#include "store/records.h"

namespace motifind {

Error descriptor_mismatch(const DescriptorSpec& own, const DescriptorSpec& asked);

DescriptorRecord record_of(const Descriptor& descriptor);

/// Whether this version of motifind would give the stored values.
bool is_known(const DescriptorRecord& record);
/// Throws `bad_index` if not.
void check_version(const DescriptorRecord& record);
/// The commit's descriptor, after that check and `check_columns`.
Descriptor stored_descriptor(const Commit& commit);

/// The choice, completed from `current` where it names the same descriptor, else by the defaults.
DescriptorSpec completed(const DescriptorChoice& choice,
                         const std::optional<DescriptorRecord>& current);

/// Throws `invalid_argument` for a choice that cannot be, before `folder` is created for it.
void check_choice(const DescriptorChoice& choice, const std::filesystem::path& folder);

struct StoredState {
  std::optional<DescriptorRecord> descriptor;
  std::size_t rows;
};

StoredState stored_state(WriteAccess& access);

/// The index's descriptor. An index without vectors takes on the choice; for any other, a choice
/// that differs from its own throws `bad_index`.
Descriptor settle_descriptor(WriteAccess& access, const DescriptorChoice& choice);

}  // namespace motifind
