#include "store/column.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <limits>
#include <stdexcept>
#include <utility>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/text.h"

namespace motifind {
namespace fs = std::filesystem;
namespace {

using Checksum = std::uint32_t;

constexpr std::size_t kFlushBytes = 8 << 20;
constexpr std::size_t kRowsPerCheck = 8192;

/// Includes the row's number, so that a row in the wrong place fails too.
Checksum checksum(std::string_view row, std::size_t index) { return hash64(row) + index; }

std::int64_t joint_stamp(const File& data, const File& checksums) {
  return static_cast<std::int64_t>(hash64(bytes_of(std::array{data.stamp(), checksums.stamp()})));
}

std::optional<File> open_if_present(const fs::path& path) {
  try {
    return File(path, O_RDONLY);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_found) throw;
    return std::nullopt;
  }
}

Mapping map_up_to(const std::optional<File>& file, std::size_t size) {
  return file ? Mapping(*file, std::min<std::size_t>(size, file->size())) : Mapping();
}

void cut_to(const File& file, std::uint64_t size) {
  if (file.size() != size) file.truncate(size);
}

}  // namespace

std::string ColumnState::data_file() const { return fmt::format("{}-{}.rows", name, generation); }

std::string ColumnState::checksum_file() const {
  return fmt::format("{}-{}.sums", name, generation);
}

bool is_column_file(std::string_view name) {
  const std::string text(name);
  return fnmatch("*-[1-9]*.rows", text.c_str(), 0) == 0 ||
         fnmatch("*-[1-9]*.sums", text.c_str(), 0) == 0;
}

Error damaged_column(const fs::path& folder, const ColumnState& state, std::size_t damaged_rows) {
  return {
      ErrorCode::bad_index,
      fmt::format("{} or its checksum file is damaged or cut short, in {}; mend the index with "
                  "`motifind verify --repair`",
                  printable((folder / state.data_file()).native()), counted(damaged_rows, "row"))};
}

ColumnReader::ColumnReader(const fs::path& folder, ColumnState state)
    : folder_(folder),
      state_(std::move(state)),
      data_file_(open_if_present(folder / state_.data_file())),
      checksum_file_(open_if_present(folder / state_.checksum_file())),
      data_(map_up_to(data_file_, state_.rows * state_.row_bytes)),
      checksums_(map_up_to(checksum_file_, state_.rows * sizeof(Checksum))),
      untouched_(data_file_ && checksum_file_ &&
                 joint_stamp(*data_file_, *checksum_file_) == state_.stamp) {
  if (state_.name == kSketchColumn) data_.expect_whole_reads();
}

bool ColumnReader::has_shrunk() const {
  return (data_file_ && data_file_->size() < data_.bytes().size()) ||
         (checksum_file_ && checksum_file_->size() < checksums_.bytes().size());
}

bool ColumnReader::is_whole() const {
  return data_.bytes().size() == state_.rows * state_.row_bytes &&
         checksums_.bytes().size() == state_.rows * sizeof(Checksum);
}

bool ColumnReader::is_intact(std::size_t row) const {
  return (row + 1) * state_.row_bytes <= data_.bytes().size() &&
         (row + 1) * sizeof(Checksum) <= checksums_.bytes().size() &&
         checksums_.bytes().substr(row * sizeof(Checksum), sizeof(Checksum)) ==
             bytes_of(checksum(this->row(row), row));
}

std::string_view ColumnReader::intact_row(std::size_t index) const {
  if (!is_intact(index)) throw damaged_column(folder_, state_, damaged_rows().size());
  return row(index);
}

std::vector<RowId> ColumnReader::damaged_rows(std::size_t first) const {
  const std::size_t count = state_.rows - std::min(first, state_.rows);
  std::vector<std::vector<RowId>> parts((count + kRowsPerCheck - 1) / kRowsPerCheck);
  parallel_for(parts.size(), 0, [&](std::size_t part, unsigned) {
    const std::size_t begin = first + part * kRowsPerCheck;
    for (std::size_t row = begin; row < std::min(state_.rows, begin + kRowsPerCheck); ++row) {
      if (!is_intact(row)) parts[part].push_back(row);
    }
  });
  std::vector<RowId> damaged;
  for (const auto& part : parts) damaged.insert(damaged.end(), part.begin(), part.end());
  return damaged;
}

ColumnWriter::ColumnWriter(const fs::path& folder, ColumnState state)
    : state_(std::move(state)),
      data_file_(folder / state_.data_file(), O_RDWR | O_CREAT),
      checksum_file_(folder / state_.checksum_file(), O_RDWR | O_CREAT),
      written_rows_(state_.rows),
      synced_rows_(state_.rows) {
  cut_to(data_file_, state_.rows * state_.row_bytes);
  cut_to(checksum_file_, state_.rows * sizeof(Checksum));
}

void ColumnWriter::append(std::string_view row) {
  if (row.size() != state_.row_bytes) throw std::logic_error("a row of the wrong size");
  if (state_.rows == std::numeric_limits<RowId>::max()) {
    throw Error(ErrorCode::too_large,
                fmt::format("an index holds at most {}", counted(state_.rows, "vector")));
  }
  pending_data_ += row;
  pending_checksums_ += bytes_of(checksum(row, state_.rows++));
  if (pending_data_.size() >= kFlushBytes) flush();
}

std::string ColumnWriter::row(std::size_t index) const {
  const std::size_t size = state_.row_bytes;
  if (index >= written_rows_) return pending_data_.substr((index - written_rows_) * size, size);
  std::string bytes(size, '\0');
  data_file_.read_at(index * size, bytes);
  return bytes;
}

void ColumnWriter::flush() {
  data_file_.write_at(written_rows_ * state_.row_bytes, pending_data_);
  checksum_file_.write_at(written_rows_ * sizeof(Checksum), pending_checksums_);
  written_rows_ = state_.rows;
  pending_data_.clear();
  pending_checksums_.clear();
}

const ColumnState& ColumnWriter::sync() {
  if (synced_rows_ != state_.rows) {
    flush();
    data_file_.sync();
    checksum_file_.sync();
    synced_rows_ = state_.rows;
  }
  state_.stamp = joint_stamp(data_file_, checksum_file_);
  return state_;
}

}  // namespace motifind
