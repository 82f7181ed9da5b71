#include "collection/adding_regions.h"

#include <atomic>
#include <filesystem>

#include "collection/features.h"
#include "collection/rewriting.h"
#include "store/layout.h"

namespace motifind {
namespace {

bool lacks_windows(const Commit& commit, RowId row) {
  return !commit.descriptor->spec.regions || is_blank(commit.column(kRegionColumn).row(row));
}

bool any_could_gain_windows(Catalogue& catalogue, const Commit& commit) {
  bool found = false;
  catalogue.visit_all([&](const EntryRecord& entry) {
    std::error_code ignored;
    found = found || (entry.row && entry.stamp.size != 0 && lacks_windows(commit, *entry.row) &&
                      (!entry.is_file || std::filesystem::exists(entry.name, ignored)));
  });
  return found;
}

}  // namespace

std::size_t add_regions(WriteAccess& access, const IndexOptions& options) {
  const auto old = access.use([](Writer& writer) { return writer.committed(); });
  if (old->descriptor->spec.regions && !access.use([&](Writer& writer) {
        return any_could_gain_windows(writer.catalogue(), *old);
      })) {
    return 0;
  }
  const Descriptor descriptor(DescriptorChoice{.regions = true}.applied_to(old->descriptor->spec));
  std::atomic<std::size_t> gained = 0;
  rewrite_rows(access, descriptor, options, [&](RowId row) {
    Cells cells;
    if (lacks_windows(*old, row)) cells = describe_again(access, descriptor, row, [](auto&...) {});
    if (!cells.empty()) {
      gained += access.use([&](Writer& w) { return w.catalogue().entries_of(row).size(); });
      return cells;
    }
    for (const auto& [name, column] : old->columns) cells.emplace(name, column.intact_row(row));
    return cells;
  });
  return gained;
}

}  // namespace motifind
