// Collection's calls with their results dropped, for ctypes: the floor under the Python package's.
#include <array>
#include <optional>

#include "motifind/collection.h"

namespace {

std::optional<motifind::Collection> collection;
std::vector<motifind::Query> queries;

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void open_index(const char* folder) { collection.emplace(folder); }

void set_queries(const float* values, int rows, int columns) {
  queries.clear();
  for (int i = 0; i < rows; ++i, values += columns) {
    queries.emplace_back(motifind::Values(values, values + columns));
  }
}

void search(int count, bool rerank) {
  collection->search_all(queries, {.count = std::size_t(count), .rerank = rerank});
}

/// The ids are the rows' numbers.
void add_vectors(const float* values, int rows, int columns) {
  std::vector<std::string> ids(rows);
  for (int i = 0; i < rows; ++i) ids[i] = std::to_string(i);
  collection->add_vectors(ids, {values, ids.size(), std::size_t(columns)});
}

void vectors() { collection->vectors(); }
void get(const char* id) { collection->entry_with_id(id); }
void size() { collection->size(); }
void info() { collection->info(); }
void verify() { collection->verify(); }
void duplicates() { collection->duplicates(); }
void compact() { collection->compact(); }
void merge(const char* folder) { collection->merge(std::array{std::filesystem::path(folder)}); }
void remove_id(const char* id) { collection->remove(std::array{std::string(id)}); }
void search_file(const char* path) { collection->search(std::filesystem::path(path)); }
void refresh() { collection->index({}); }

void add(const char* id, const char* file, int bytes) {
  collection->add(id, {file, std::size_t(bytes)});
}
}
#pragma GCC visibility pop
