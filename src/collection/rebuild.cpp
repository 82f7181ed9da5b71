#include "collection/rebuild.h"

#include <fmt/core.h>

#include <atomic>

#include "base/file.h"
#include "base/text.h"
#include "collection/descriptors.h"
#include "collection/reachability.h"
#include "collection/rewriting.h"

namespace motifind {
namespace {

void check_online(Reachability& reachability, const EntryRecord& entry) {
  if (const auto outage = reachability.outage_of_file(entry.name)) {
    throw cannot_rebuild(
        fmt::format("{} is offline ({}); bring it back, index its new place, or "
                    "drop it with `motifind remove`",
                    printable(outage->folder), outage->reason));
  }
}

void check_all_can_be_read(Catalogue& catalogue, const Places& places) {
  Reachability reachability(places);
  catalogue.visit_all([&](const EntryRecord& entry) {
    if (!entry.row) return;
    if (entry.is_file) return check_online(reachability, entry);
    if (!catalogue.content(*entry.row)) {
      throw cannot_rebuild(fmt::format("'{}' was added as a vector, and has no picture to describe",
                                       printable(entry.name)));
    }
  });
}

}  // namespace

std::size_t rebuild_vectors(WriteAccess& access, const IndexOptions& options) {
  DescriptorChoice choice = options.descriptor;
  if (!choice.fit) choice.fit = "";
  const Descriptor descriptor(completed(choice, stored_state(access).descriptor));
  const Places places = access.use([](Writer& writer) { return Places(writer.catalogue()); });
  access.use([&](Writer& writer) { check_all_can_be_read(writer.catalogue(), places); });

  const auto refuse_a_loss = [&](const EntryRecord& entry, const Error& error) {
    if (!entry.is_file || error.code() == ErrorCode::io) {
      throw cannot_rebuild(naming_file(entry.name, error).what());
    }
    Reachability afresh(places);
    check_online(afresh, entry);
  };
  std::atomic<std::size_t> decoded = 0;
  rewrite_rows(access, descriptor, options, [&](RowId row) {
    Cells cells = describe_again(access, descriptor, row, refuse_a_loss);
    decoded += cells.empty() ? 0 : 1;
    return cells;
  });
  return decoded;
}

}  // namespace motifind
