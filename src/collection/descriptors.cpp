#include "collection/descriptors.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "collection/features.h"
#include "store/layout.h"

namespace motifind {

Error descriptor_mismatch(const DescriptorSpec& own, const DescriptorSpec& asked) {
  const auto size = [](int pixels) {
    return pixels == 0 ? "each picture's own size" : fmt::format("size {}", pixels);
  };
  const std::string difference =
      own.name != asked.name   ? fmt::format("{}, not {}", printable(own.name), asked.name)
      : own.size != asked.size ? fmt::format("{}, not {}", size(own.size), size(asked.size))
      : own.grid != asked.grid
          ? fmt::format("grid {}, not {}", grid_name(own.grid), grid_name(asked.grid))
      : own.fit != asked.fit ? "another fit of " + own.name
      : own.regions          ? "regions"
                             : "no regions";
  return {ErrorCode::bad_index,
          fmt::format("the index uses {}; `motifind index --rebuild` can change that", difference)};
}

DescriptorRecord record_of(const Descriptor& descriptor) {
  return {descriptor.spec(), descriptor.info().version};
}

bool is_known(const DescriptorRecord& record) {
  const auto known = std::ranges::find(all_descriptors(), record.spec.name, &DescriptorInfo::name);
  return known != all_descriptors().end() && known->version == record.version;
}

void check_version(const DescriptorRecord& record) {
  if (!is_known(record)) {
    throw Error(ErrorCode::bad_index,
                fmt::format("the index uses version {} of {}, which this motifind lacks; upgrade "
                            "motifind, or run `motifind index --rebuild`",
                            record.version, printable(record.spec.name)));
  }
}

Descriptor stored_descriptor(const Commit& commit) {
  check_version(*commit.descriptor);
  Descriptor descriptor(commit.descriptor->spec);
  check_columns(descriptor, commit.column_states());
  return descriptor;
}

DescriptorChoice DescriptorChoice::exactly(const DescriptorSpec& spec) {
  return {spec.name, spec.size, spec.fit, spec.regions, spec.grid};
}

DescriptorSpec DescriptorChoice::applied_to(DescriptorSpec spec) const {
  if (name && *name != spec.name) spec = {.name = *name};
  if (size) spec.size = *size;
  if (fit) spec.fit = *fit;
  if (regions) spec.regions = *regions;
  if (grid) spec.grid = *grid;
  return spec;
}

DescriptorSpec completed(const DescriptorChoice& choice,
                         const std::optional<DescriptorRecord>& current) {
  return choice.applied_to(current ? current->spec : DescriptorSpec());
}

void check_choice(const DescriptorChoice& choice, const std::filesystem::path& folder) {
  if (!choice.name && !choice.size && !choice.grid) return;
  DescriptorSpec spec = choice.applied_to({});
  // Without a name, a grid may suit the index's own descriptor.
  if (choice.grid && !choice.name && inspect_folder(folder) == FolderState::index) spec.grid = {};
  static_cast<void>(Descriptor(spec));
}

StoredState stored_state(WriteAccess& access) {
  return access.use(
      [](Writer& writer) { return StoredState{writer.catalogue().descriptor(), writer.rows()}; });
}

Descriptor settle_descriptor(WriteAccess& access, const DescriptorChoice& choice) {
  const StoredState stored = stored_state(access);
  const auto& current = stored.descriptor;
  const std::size_t rows = stored.rows;
  if (rows != 0) check_version(current.value());
  Descriptor wanted(completed(choice, current));
  if (record_of(wanted) == current) {
    check_columns(wanted, access.use([](Writer& writer) { return writer.catalogue().columns(); }));
    return wanted;
  }
  if (rows != 0) throw descriptor_mismatch(current->spec, wanted.spec());
  const bool started = access.use([&](Writer& writer) {
    if (writer.catalogue().descriptor() != current || writer.rows() != 0) return false;
    writer.start(record_of(wanted), columns_for(wanted));
    writer.commit();
    return true;
  });
  return started ? wanted : settle_descriptor(access, choice);  // Another thread came first.
}

}  // namespace motifind
