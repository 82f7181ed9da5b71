#include "collection/entries.h"

#include <fmt/core.h>

#include "base/paths.h"
#include "base/text.h"

namespace motifind {
namespace fs = std::filesystem;

void check_id(std::string_view id) {
  if (id.empty() || id.size() > kMaxIdBytes) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("an id has 1 to {} bytes, not {}", kMaxIdBytes, id.size()));
  }
}

fs::path absolute_path(const fs::path& path) {
  if (path.empty()) throw Error(ErrorCode::invalid_argument, "a path cannot be empty");
  return fs::absolute(path);
}

std::string resolved_path(const fs::path& path) {
  const fs::path absolute = absolute_path(path);
  std::error_code error;
  const fs::path real = fs::weakly_canonical(absolute, error);
  return std::string(without_final_slash((error ? absolute.lexically_normal() : real).native()));
}

bool has_entries_under(Catalogue& catalogue, std::string_view path) {
  return catalogue.entry(path, true) || !catalogue.folders_under(path).empty();
}

std::optional<std::string> indexed_path(Catalogue& catalogue, const fs::path& path) {
  const std::string real = resolved_path(path);
  const fs::path as_typed = without_final_slash(fs::absolute(path).lexically_normal().native());
  // The root may be reached through a link too, so ever more of the path is resolved.
  fs::path rest = as_typed.relative_path();
  for (fs::path start = "/"; !rest.empty(); rest = as_typed.lexically_relative(start)) {
    if (rest == ".") break;
    std::string candidate = resolved_path(start) / rest;
    if (has_entries_under(catalogue, candidate)) return candidate;
    start /= *rest.begin();
  }
  return has_entries_under(catalogue, real) ? std::optional(real) : std::nullopt;
}

Entry public_entry(Catalogue& catalogue, const EntryRecord& record) {
  return public_entry(record, catalogue.content_of(record));
}

Entry public_entry(EntryRecord record, const ContentRecord& content) {
  return {EntryKey{record.key}, std::move(record.name),
          record.is_file,       content.width,
          content.height,       static_cast<std::uint64_t>(record.stamp.size)};
}

EntryRecord picture_record(Catalogue& catalogue, EntryKey key) {
  const auto number = static_cast<std::int64_t>(key);
  std::optional<EntryRecord> record = catalogue.entry(number);
  if (!record || !record->row) {
    throw Error(ErrorCode::not_found, fmt::format("the index has no picture number {}", number));
  }
  return std::move(*record);
}

void with_entry_source(Catalogue& catalogue, const EntryRecord& record,
                       const std::function<void(const PictureSource&)>& use) {
  if (record.is_file) return use(fs::path(record.name));
  const std::optional<std::string> bytes = catalogue.upload(record.key);
  if (!bytes) {
    throw Error(ErrorCode::not_found, fmt::format("'{}' was added as a vector, and has no picture",
                                                  printable(record.name)));
  }
  use(EncodedPicture{*bytes, record.name});
}

std::string_view intact_cell(const Reader::Snapshot& snapshot, std::string_view column, RowId row) {
  return snapshot.commit().column(column).intact_row(row);
}

}  // namespace motifind
