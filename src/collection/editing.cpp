// Adding and removing entries by name.
#include <fmt/core.h>

#include <algorithm>
#include <shared_mutex>

#include "base/paths.h"
#include "base/text.h"
#include "collection/descriptors.h"
#include "collection/entries.h"
#include "collection/features.h"
#include "collection/places.h"
#include "collection/state.h"

namespace motifind {
namespace {

/// What one name given to `remove` stands for.
struct Removal {
  std::optional<std::string> path;
  std::optional<std::int64_t> id_key;
};

std::optional<Removal> look_up(Catalogue& catalogue, const Places& places,
                               const std::string& name) {
  // A link below a root stands for itself, and never for a picture that has a name of its own.
  const std::filesystem::path typed = without_final_slash(name);
  const std::string own_place = resolved_path(std::filesystem::absolute(typed).parent_path());
  Removal removal;
  std::error_code ignored;
  if (const std::string link = as_folder(own_place) + typed.filename().string();
      std::filesystem::is_symlink(typed, ignored) && places.lies_below_a_root(link)) {
    removal.path = link;
  } else {
    removal.path = indexed_path(catalogue, name);
  }
  if (const std::string real = resolved_path(name);
      !removal.path &&
      (places.roots().contains(real) || places.was_removed(real) ||
       (places.lies_below_a_root(real) && std::filesystem::exists(real, ignored)))) {
    removal.path = real;
  }
  // An id that is also a file's relative name means the id.
  if (const auto entry = catalogue.entry(name, false)) {
    removal.id_key = entry->key;
    if (removal.path != name) removal.path.reset();
  }
  return removal.path || removal.id_key ? std::optional(removal) : std::nullopt;
}

/// Returns the number of pictures removed.
std::size_t carry_out(Catalogue& catalogue, Places& places, const Removal& removal) {
  std::size_t pictures = removal.id_key && catalogue.erase(*removal.id_key) ? 1 : 0;
  if (!removal.path) return pictures;
  std::vector<std::int64_t> keys;
  catalogue.visit_under(*removal.path, [&](const EntryRecord& entry) {
    keys.push_back(entry.key);
    pictures += entry.row ? 1 : 0;
  });
  for (const std::int64_t key : keys) catalogue.erase(key);
  places.remove(catalogue, *removal.path);
  // Pictures that came in through a link must not come back through another.
  if (const std::string real = resolved_path(*removal.path);
      !keys.empty() && !places.covers(real)) {
    places.remove(catalogue, real);
  }
  return pictures;
}

}  // namespace

Entry Collection::add(std::string_view id, std::string_view bytes, const DescriptorChoice& choice) {
  check_id(id);
  check_choice(choice, folder());
  const std::shared_lock shared(state_->rewriting);
  WriteAccess access(*state_, Writer::IfAbsent::create);
  const Features features =
      extract_features(settle_descriptor(access, choice), bytes, content_hash(bytes));
  return access.use([&](Writer& writer) {
    Catalogue& catalogue = writer.catalogue();
    if (const auto old = catalogue.entry(id, false)) catalogue.erase(old->key);
    EntryRecord entry{.name = std::string(id),
                      .is_file = false,
                      .stamp = {.size = std::ssize(bytes)},
                      .row = store_features(writer, features)};
    entry.key = catalogue.put(entry);
    catalogue.set_upload(entry.key, bytes);
    writer.commit();
    return public_entry(catalogue, entry);
  });
}

std::size_t Collection::remove(std::span<const std::string> names, std::span<const EntryKey> keys) {
  if (std::ranges::count(names, "") != 0)
    throw Error(ErrorCode::invalid_argument, "a name cannot be empty");
  const std::shared_lock shared(state_->rewriting);
  WriteAccess access(*state_, Writer::IfAbsent::fail);
  std::vector<Removal> removals;
  // A refusal within the writer's use would undo the work of other threads.
  for (const Reader::Snapshot snapshot(state_->reader); const EntryKey key : keys) {
    const EntryRecord entry = picture_record(snapshot.catalogue(), key);
    removals.push_back(entry.is_file ? Removal{.path = entry.name} : Removal{.id_key = entry.key});
  }
  std::size_t pictures = 0;
  const std::string* unknown = access.use([&](Writer& writer) -> const std::string* {
    Places places(writer.catalogue());
    for (const std::string& name : names) {
      const auto removal = look_up(writer.catalogue(), places, name);
      if (!removal) return &name;
      removals.push_back(*removal);
    }
    for (const Removal& removal : removals)
      pictures += carry_out(writer.catalogue(), places, removal);
    writer.commit();
    return nullptr;
  });
  if (unknown != nullptr) {
    throw Error(ErrorCode::not_found,
                fmt::format("{} is not in the index, so nothing was removed", printable(*unknown)));
  }
  return pictures;
}

}  // namespace motifind
