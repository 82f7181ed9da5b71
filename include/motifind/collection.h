// An index of pictures on disk: the one object behind the command line and every other front end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "motifind/browsing.h"
#include "motifind/duplicates.h"
#include "motifind/indexing.h"
#include "motifind/search.h"
#include "motifind/vectors.h"

namespace motifind {

/// A folder or file that was named to be indexed.
struct Root {
  std::string path;
  std::vector<std::string> exclude;
  std::optional<std::string> offline;  ///< Why it cannot be reached now.
};

struct CollectionInfo {
  std::size_t pictures = 0;
  /// Vectors of pictures that were deleted or removed. They spare decoding one that comes back.
  std::size_t unused_vectors = 0;
  DescriptorSpec descriptor;
  int format_version = 0;
  std::uint64_t bytes = 0;  ///< On disk.
  std::vector<Root> roots;
  std::vector<Failure> failed;
};

struct Verification {
  std::size_t pictures = 0;
  /// Each names the damage and how to mend it. Empty for a sound index.
  std::vector<std::string> problems;
  /// The entries whose stored data fail their checksums.
  std::vector<Entry> damaged;
};

/// How many entries a merge or an import brought in.
struct Intake {
  std::size_t added = 0;
  std::size_t updated = 0;
  std::size_t unchanged = 0;
};

/// Safe to use from many threads. Any number of processes may read an index while one writes to it,
/// and each call sees the latest commit. A second writing process gets `busy`.
class Collection {
 public:
  /// Touches nothing: the first call that adds pictures creates the index.
  explicit Collection(const std::filesystem::path& folder = default_folder());
  ~Collection();
  Collection(Collection&&) noexcept;
  Collection& operator=(Collection&&) noexcept;

  /// $MOTIFIND_DB, or else "motifind" in the XDG data folder.
  static std::filesystem::path default_folder();

  const std::filesystem::path& folder() const;

  /// Brings the index up to date with these folders and files or, given none, with all its roots.
  /// It commits about once a second. A file that cannot be read is listed, not thrown.
  IndexSummary index(std::span<const std::filesystem::path> paths,
                     const IndexOptions& options = {});

  /// Stores a picture file's bytes under the caller's id, in place of any entry that has that id.
  /// Durable on return.
  Entry add(std::string_view id, std::string_view bytes, const DescriptorChoice& choice = {});

  /// Takes files, folders or ids out of the index, until they are named to `index` again. Returns
  /// the number of pictures. If a name or key is unknown, throws `not_found` and removes nothing.
  std::size_t remove(std::span<const std::string> names, std::span<const EntryKey> keys = {});
  void remove(EntryKey key) { remove({}, {&key, 1}); }

  /// Best first. Copies of one file are listed together, in natural name order.
  std::vector<Match> search(const Query& query, const SearchOptions& options = {}) const;
  std::vector<Outcome<std::vector<Match>>> search_all(std::span<const Query> queries,
                                                      const SearchOptions& options = {}) const;

  /// This index's answer to a request of `search_shards`.
  std::string shortlist(std::string_view request, unsigned threads = 0) const;

  /// Groups identical files and edited copies. Each edited copy is confirmed on the pixels of the
  /// two files, so this reads pictures. It changes nothing.
  Duplicates duplicates(const DuplicateOptions& options = {}) const;
  /// Keeps two pictures out of one group or, with `marked` false, lets them in again. The mark goes
  /// by the files' contents, so it holds for their identical copies too. Durable on return.
  void mark_not_copies(EntryKey one, EntryKey other, bool marked = true);
  /// Each is an id or a file, which need not be indexed.
  void mark_not_copies(const std::string& one, const std::string& other, bool marked = true);

  std::optional<Entry> entry(EntryKey key) const;
  std::optional<Entry> entry_with_id(std::string_view id) const;
  /// Throws `not_found` for an entry that has only a vector, or whose file is gone.
  Image thumbnail(EntryKey key, int long_side) const;

  /// Up to `count` of the pictures below a folder or, for "", of all: first those that have ids,
  /// then folder by folder, each in natural name order. `under` is spelt as the index spells it.
  PicturePage pictures(std::string_view under, std::size_t offset, std::size_t count) const;
  /// The next folders below `under` that lead to pictures. A folder that holds nothing but one
  /// other folder gives way to that one.
  std::vector<Folder> folders(std::string_view under) const;
  /// Rises with each commit.
  std::int64_t revision() const;

  Descriptor descriptor() const;
  CollectionInfo info() const;

  /// Reads the whole index and tests every checksum.
  Verification verify() const;
  /// Drops the damaged entries, so that the next `index` reads their files again.
  void repair();
  /// Discards the unused vectors and gives their space back. Returns how many there were.
  std::size_t compact();

  /// Copies in other indexes, all or nothing. They must have the same descriptor.
  Intake merge(std::span<const std::filesystem::path> folders);

  /// The number of entries.
  std::size_t size() const;
  NamedVectors vectors() const;
  /// Stores each row under its id, in place of any entry that has that id. All or nothing.
  Intake add_vectors(std::span<const std::string> ids, MatrixView vectors,
                     const DescriptorChoice& choice = {});

  /// Writes NAME.npy (float32, a row an entry, in natural name order), NAME.ids.txt and
  /// NAME.meta.json. Returns the number of rows.
  std::size_t export_vectors(const std::filesystem::path& npy_file) const;
  /// The reverse, all or nothing. Without NAME.ids.txt, the ids are the row numbers.
  Intake import_vectors(const std::filesystem::path& npy_file, const DescriptorChoice& choice = {});

  class State;

 private:
  std::unique_ptr<State> state_;
};

/// NAME.ids.txt for NAME.npy.
std::filesystem::path ids_file_of(const std::filesystem::path& npy_file);

}  // namespace motifind
