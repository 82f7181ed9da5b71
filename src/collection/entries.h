// Entries as callers name and see them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "motifind/search.h"
#include "store/reader.h"

namespace motifind {

inline constexpr std::size_t kMaxIdBytes = 4096;

/// Throws `invalid_argument` unless the id has 1 to kMaxIdBytes bytes.
void check_id(std::string_view id);

/// Throws `invalid_argument` for an empty path.
std::filesystem::path absolute_path(const std::filesystem::path& path);
/// Absolute, with links resolved as far as the path exists, and without a final slash.
std::string resolved_path(const std::filesystem::path& path);

bool has_entries_under(Catalogue& catalogue, std::string_view path);

/// The name under which the index knows this file or folder, if it does. Files reached through a
/// link below a root keep the link's name; all others have their real one.
std::optional<std::string> indexed_path(Catalogue& catalogue, const std::filesystem::path& path);

/// `record` must be a picture's.
Entry public_entry(Catalogue& catalogue, const EntryRecord& record);
Entry public_entry(EntryRecord record, const ContentRecord& content);

/// Throws `not_found` unless the key is a picture's.
EntryRecord picture_record(Catalogue& catalogue, EntryKey key);

/// Calls `use` with the entry's file or stored bytes. Throws `not_found` if it has only a vector.
void with_entry_source(Catalogue& catalogue, const EntryRecord& record,
                       const std::function<void(const PictureSource&)>& use);

/// A row of a column, tested against its checksum.
std::string_view intact_cell(const Reader::Snapshot& snapshot, std::string_view column, RowId row);

}  // namespace motifind
