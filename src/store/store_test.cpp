#include <fcntl.h>

#include "store/layout.h"
#include "store/maintenance.h"
#include "store/reader.h"
#include "store/writer.h"
#include "support/support.h"

namespace motifind {
namespace {

using test::fails_with;
using testing::ElementsAre;

class Store : public testing::Test {
 protected:
  Store() {
    Writer writer(folder, Writer::IfAbsent::create);
    writer.start({{.name = "test"}, 1}, {{.name = std::string(kVectorColumn), .row_bytes = 4}});
    for (const char* name : {"aaaa", "bbbb", "cccc"}) add(writer, name);
    writer.commit();
  }

  /// The file "/in/NAME", whose vector is NAME.
  static void add(Writer& writer, const std::string& name) {
    const RowId row = writer.append({{std::string(kVectorColumn), name}});
    writer.catalogue().add_content(row, {.hash = content_hash(name)});
    writer.catalogue().put({.name = "/in/" + name, .row = row});
  }

  static void erase(Writer& writer, const std::string& name) {
    writer.catalogue().erase(writer.catalogue().entry("/in/" + name, true).value().key);
  }

  /// The named vectors, each checked to belong to its name.
  static std::vector<std::string> vectors_in(const Reader::Snapshot& snapshot) {
    const Commit& commit = snapshot.commit();
    snapshot.catalogue().check_all(commit.rows);
    std::vector<std::string> vectors;
    for (RowId row = 0; row < commit.rows; ++row) {
      if (!commit.named_rows.contains(row)) continue;
      vectors.emplace_back(commit.column(kVectorColumn).row(row));
      EXPECT_EQ(snapshot.catalogue().entries_of(row).at(0).name, "/in/" + vectors.back());
      EXPECT_EQ(snapshot.catalogue().find_content(content_hash(vectors.back())), row);
    }
    return vectors;
  }

  std::vector<std::string> stored() {
    Reader fresh(folder);
    return vectors_in(Reader::Snapshot(fresh));
  }

  Writer open(Damage damage = Damage::refuse) { return {folder, Writer::IfAbsent::fail, damage}; }

  void run_sql(const char* sql) { open_catalogue(folder)->run_script(sql); }

  test::TemporaryFolder temporary;
  std::filesystem::path folder = temporary / "index";
  std::filesystem::path vector_file = folder / "vectors-1.rows";
};

TEST_F(Store, KeepsOnlyWhatWasCommitted) {
  {
    Writer writer = open();
    add(writer, "dddd");
    writer.commit();
    add(writer, "eeee");
  }
  EXPECT_THAT(stored(), ElementsAre("aaaa", "bbbb", "cccc", "dddd"));
}

TEST_F(Store, IgnoresAndThenDropsBytesBeyondTheLastCommit) {
  File(vector_file, O_WRONLY | O_APPEND).write("torn row");
  EXPECT_THAT(stored(), ElementsAre("aaaa", "bbbb", "cccc"));
  Writer writer = open();
  add(writer, "dddd");
  writer.commit();
  EXPECT_EQ(read_file(vector_file), "aaaabbbbccccdddd");
}

TEST_F(Store, AdmitsOneWriter) {
  const Writer writer = open();
  EXPECT_TRUE(fails_with(ErrorCode::busy, "another motifind", [&] { open(); }));
}

TEST_F(Store, ASnapshotOutlastsLaterCommitsAndRewrites) {
  Reader reader(folder);
  const Reader::Snapshot before(reader);
  Writer writer = open();
  erase(writer, "aaaa");
  add(writer, "dddd");
  writer.commit();
  EXPECT_THAT(vectors_in(Reader::Snapshot(reader)), ElementsAre("bbbb", "cccc", "dddd"));
  EXPECT_THAT(vectors_in(before), ElementsAre("aaaa", "bbbb", "cccc"));
}

TEST_F(Store, OnlyCompactionDiscardsAVector) {
  Writer writer = open();
  erase(writer, "bbbb");
  writer.commit();
  EXPECT_EQ(writer.catalogue().find_content(content_hash("bbbb")), 1);
  EXPECT_EQ(discard_unused_rows(writer), 1);
  EXPECT_EQ(writer.catalogue().find_content(content_hash("bbbb")), std::nullopt);
  EXPECT_THAT(stored(), ElementsAre("aaaa", "cccc"));
  EXPECT_FALSE(exists(vector_file));
}

TEST_F(Store, RefusesAChangedRowUntilItIsDropped) {
  File(vector_file, O_WRONLY).write_at(5, "X");
  // Within the clock tick of the commit, the file's times would not show the change.
  last_write_time(vector_file,
                  std::filesystem::file_time_type::clock::now() + std::chrono::hours(1));
  EXPECT_TRUE(fails_with(ErrorCode::bad_index, "vectors-1.rows", [&] { stored(); }));
  EXPECT_TRUE(fails_with(ErrorCode::bad_index, "--repair", [&] { open(); }));
  Writer writer = open(Damage::tolerate);
  drop_damaged_rows(writer, {});
  EXPECT_THAT(stored(), ElementsAre("aaaa", "cccc"));
}

TEST_F(Store, NoticesAFileCutUnderAnOpenReader) {
  Reader reader(folder);
  EXPECT_EQ(Reader::Snapshot(reader).commit().rows, 3);
  resize_file(vector_file, 6);
  EXPECT_TRUE(fails_with(ErrorCode::bad_index, "2 rows", [&] { Reader::Snapshot{reader}; }));
}

TEST_F(Store, NoticesAChangedRecord) {
  run_sql("UPDATE entries SET leaf = CAST('zzzz' AS BLOB) WHERE row = 1");
  EXPECT_TRUE(fails_with(ErrorCode::bad_index, "checksum", [&] { stored(); }));
}

TEST_F(Store, RefusesANewerFormat) {
  run_sql("PRAGMA user_version = 99");
  EXPECT_TRUE(fails_with(ErrorCode::bad_index, "upgrade", [&] { stored(); }));
  EXPECT_TRUE(fails_with(ErrorCode::bad_index, "upgrade", [&] { open(); }));
}

TEST_F(Store, DoesNotStartAfreshOverAnIndexThatLostItsCatalogue) {
  remove(folder / kCatalogueFile);
  EXPECT_TRUE(fails_with(ErrorCode::bad_index, "missing",
                         [&] { Writer(folder, Writer::IfAbsent::create); }));
  EXPECT_EQ(read_file(vector_file), "aaaabbbbcccc");
}

TEST_F(Store, LeavesAFolderOfOtherThingsAlone) {
  EXPECT_TRUE(fails_with(ErrorCode::bad_index, "other things",
                         [&] { Writer(temporary.path(), Writer::IfAbsent::create); }));
  EXPECT_FALSE(exists(temporary / kLockFile));
}

TEST_F(Store, ResumesStagedVectorsOnlyForTheSameDescriptor) {
  const DescriptorRecord next{{.name = "next"}, 1};
  const std::vector<ColumnState> columns = {{.name = std::string(kVectorColumn), .row_bytes = 2}};
  {
    Writer writer = open();
    writer.stage(next, columns);
    writer.append({{columns[0].name, "AA"}}, Stage::staged);
    writer.commit();
  }
  EXPECT_THAT(stored(), ElementsAre("aaaa", "bbbb", "cccc"));
  EXPECT_EQ(open().stage(next, columns), 1);
  EXPECT_EQ(open().stage({{.name = "other"}, 1}, columns), 0);
}

TEST_F(Store, AFolderDoesNotIncludeItsNamesakes) {
  Writer writer = open();
  for (const char* name : {"/in/sub/x", "/in2/x", "/in.x"}) writer.catalogue().put({.name = name});
  EXPECT_THAT(writer.catalogue().folders_under("/in"), ElementsAre("/in/", "/in/sub/"));
}

TEST_F(Store, ATwinSeesTheSameCommitOrIsRefused) {
  Reader reader(folder);
  const Reader::Snapshot first(reader);
  std::vector<std::unique_ptr<Reader::Snapshot>> twins;
  while (auto twin = first.twin()) twins.push_back(std::move(twin));
  ASSERT_EQ(twins.size(), 7);
  twins.resize(1);
  Writer writer = open();
  erase(writer, "bbbb");
  writer.commit();
  EXPECT_EQ(first.twin(), nullptr);
  EXPECT_THAT(vectors_in(*twins[0]), ElementsAre("aaaa", "bbbb", "cccc"));
}

TEST_F(Store, CompactionDoesNotMendABrokenSeal) {
  run_sql("UPDATE entries SET size = 7 WHERE row = 2");
  Writer writer = open();
  erase(writer, "aaaa");
  EXPECT_EQ(discard_unused_rows(writer), 1);
  EXPECT_EQ(writer.catalogue().entries_of(0).at(0).name, "/in/bbbb");
  EXPECT_TRUE(
      fails_with(ErrorCode::bad_index, "checksum", [&] { writer.catalogue().entries_of(1); }));
}

}  // namespace
}  // namespace motifind
