#include "store/sqlite.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <span>
#include <utility>

#include "base/hash.h"
#include "base/text.h"
#include "store/layout.h"

namespace motifind {
namespace {

constexpr int kBusyMilliseconds = 10'000;

std::string_view as_view(const void* data, int size) {
  return {static_cast<const char*>(data), static_cast<std::size_t>(size)};
}

/// Each argument is hashed with the hash so far as its seed. The low 31 bits are kept.
void seal(sqlite3_context* context, int count, sqlite3_value** arguments) {
  std::uint64_t hash = 0;
  for (sqlite3_value* argument : std::span(arguments, count)) {
    if (sqlite3_value_type(argument) == SQLITE_INTEGER) {
      hash = hash64(bytes_of(sqlite3_value_int64(argument)), hash);
    } else {
      const void* data = sqlite3_value_blob(argument);
      hash = hash64(as_view(data, sqlite3_value_bytes(argument)), hash);
    }
  }
  sqlite3_result_int(context, static_cast<int>(hash & 0x7FFF'FFFF));
}

}  // namespace

Rows::~Rows() {
  sqlite3_reset(statement_);
  sqlite3_clear_bindings(statement_);
}

bool Rows::next() {
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.check(status);
  return status == SQLITE_ROW;
}

bool Rows::is_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string_view Rows::bytes(int column) const {
  const void* data = sqlite3_column_blob(statement_, column);
  return as_view(data, sqlite3_column_bytes(statement_, column));
}

void Rows::bind(int index, std::int64_t value) {
  database_.check(sqlite3_bind_int64(statement_, index, value));
}

void Rows::bind(int index, std::string_view blob) {
  // A null pointer would bind NULL.
  database_.check(sqlite3_bind_blob64(statement_, index, blob.empty() ? "" : blob.data(),
                                      blob.size(), SQLITE_TRANSIENT));
}

Database::Database(std::filesystem::path file, Open mode)
    : file_(std::move(file)), connection_(nullptr, sqlite3_close_v2) {
  sqlite3* connection = nullptr;
  const int create = mode == Open::create ? SQLITE_OPEN_CREATE : 0;
  const int status = sqlite3_open_v2(file_.c_str(), &connection,
                                     SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | create, nullptr);
  connection_.reset(connection);
  check(status);
  sqlite3_busy_timeout(connection, kBusyMilliseconds);
  // With its log files left in place, an index can be read on a read-only or full disk.
  int persist = 1;
  sqlite3_file_control(connection, "main", SQLITE_FCNTL_PERSIST_WAL, &persist);
  check(sqlite3_create_function(connection, "seal", -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
                                seal, nullptr, nullptr));
}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
}

void Database::run_script(const char* sql) {
  check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

void Database::roll_back() noexcept {
  sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

bool Database::has_moved() const {
  int moved = 0;
  sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

std::int64_t Database::last_inserted() const {
  return sqlite3_last_insert_rowid(connection_.get());
}

int Database::changed_rows() const { return sqlite3_changes(connection_.get()); }

sqlite3_stmt* Database::prepared(const char* sql) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr) {
    check(sqlite3_prepare_v3(connection_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT, &statement,
                             nullptr));
  }
  return statement;
}

void Database::check(int status) const {
  if (status == SQLITE_OK) return;
  const std::string reason = printable(sqlite3_errmsg(connection_.get()));
  const std::string message = fmt::format("cannot use {}: {}", printable(file_.native()), reason);
  switch (status) {
    // The statements are fixed, so one that fails to parse or to insert has met a damaged file.
    case SQLITE_ERROR:
    case SQLITE_CONSTRAINT:
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      throw damaged_catalogue(file_, reason);
    case SQLITE_BUSY:
      throw Error(ErrorCode::busy, message);
    case SQLITE_TOOBIG:
      throw Error(ErrorCode::too_large, message);
    default:
      throw Error(ErrorCode::io, message);
  }
}

}  // namespace motifind
