// A thin layer over SQLite: cached statements, bound arguments and motifind's errors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>

struct sqlite3;
struct sqlite3_stmt;

namespace motifind {

class Database;

/// A running statement. The views that it gives last until the next row.
class Rows {
 public:
  ~Rows();
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  bool next();
  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  std::string_view bytes(int column) const;

 private:
  friend class Database;

  template <class... Arguments>
  Rows(const Database& database, sqlite3_stmt* statement, const Arguments&... arguments)
      : database_(database), statement_(statement) {
    [[maybe_unused]] int index = 0;
    (bind(++index, arguments), ...);
  }

  void bind(int index, std::int64_t value);
  void bind(int index, std::string_view blob);
  template <class T>
  void bind(int index, const std::optional<T>& value) {
    if (value) bind(index, *value);
  }

  const Database& database_;
  sqlite3_stmt* statement_;
};

/// One connection, for one thread at a time. Its SQL has the function seal(...), a checksum of its
/// arguments.
class Database {
 public:
  enum class Open { existing, create };

  Database(std::filesystem::path file, Open mode);
  ~Database();
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  /// `sql` must be a literal, as its address keys the cache. Strings are bound as blobs.
  template <class... Arguments>
  Rows query(const char* sql, const Arguments&... arguments) {
    return Rows(*this, prepared(sql), arguments...);
  }

  template <class... Arguments>
  void run(const char* sql, const Arguments&... arguments) {
    query(sql, arguments...).next();
  }

  /// The first column of the first row.
  template <class... Arguments>
  std::optional<std::int64_t> integer(const char* sql, const Arguments&... arguments) {
    Rows rows = query(sql, arguments...);
    return rows.next() && !rows.is_null(0) ? std::optional(rows.integer(0)) : std::nullopt;
  }

  void run_script(const char* sql);
  /// Ends any open transaction without keeping its changes.
  void roll_back() noexcept;
  std::int64_t last_inserted() const;
  /// By the last statement that could change any.
  int changed_rows() const;
  /// Whether the file was deleted or replaced since it was opened.
  bool has_moved() const;
  const std::filesystem::path& file() const { return file_; }

 private:
  friend class Rows;

  sqlite3_stmt* prepared(const char* sql);
  void check(int status) const;

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::unordered_map<const char*, sqlite3_stmt*> statements_;
};

}  // namespace motifind
