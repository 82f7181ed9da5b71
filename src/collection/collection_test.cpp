// What only the library offers. The tests of the program cover the rest.
#include "motifind/collection.h"

#include <atomic>
#include <future>

#include "base/file.h"
#include "store/writer.h"
#include "support/support.h"

namespace motifind {
namespace {

namespace fs = std::filesystem;
using test::fails_with;

std::string picture(unsigned seed) { return encode_png(test::noise_image(24, 20, 3, seed)); }

class CollectionTest : public testing::Test {
 protected:
  void write_pictures(unsigned count) {
    fs::create_directory(root[0]);
    for (unsigned seed = 0; seed < count; ++seed) {
      write_file(root[0] / std::to_string(seed), picture(seed));
    }
  }

  Match best(const Query& query) const { return collection.search(query).at(0); }

  test::TemporaryFolder folder;
  std::vector<fs::path> root = {folder / "pictures"};
  Collection collection{folder / "index"};
};

TEST_F(CollectionTest, ADamagedIndexOfAnUnknownVersionCanBeMendedAndRebuilt) {
  write_pictures(3);
  collection.index(root);
  {
    Writer writer(collection.folder(), Writer::IfAbsent::fail);
    DescriptorRecord record = writer.catalogue().descriptor().value();
    ++record.version;
    writer.catalogue().set_descriptor(Stage::current, record);
    writer.commit();
  }
  fs::resize_file(collection.folder() / "vectors-1.rows", 2 * 256);
  Collection reopened(collection.folder());
  EXPECT_EQ(reopened.verify().damaged.size(), 1);
  reopened.repair();
  reopened.index(root, {.rebuild = true});
  EXPECT_EQ(reopened.search(PictureSource(root[0] / "1")).size(), 3);
}

TEST_F(CollectionTest, EveryKindOfQueryGivesTheSame) {
  write_pictures(5);
  collection.index(root);
  const std::string bytes = picture(3);
  const Picture decoded = decode_picture(bytes);
  const Match by_path = best(PictureSource(root[0] / "3"));
  EXPECT_EQ(by_path.entry.name, root[0] / "3");
  for (const Query& query :
       std::vector<Query>{EncodedPicture{bytes}, decoded.image.view(),
                          collection.descriptor().describe(decoded.image), by_path.entry.key}) {
    EXPECT_EQ(best(query).entry.key, by_path.entry.key);
    EXPECT_EQ(best(query).distance, 0);
  }
  EXPECT_TRUE(fails_with(ErrorCode::bad_input, "values", [&] { best(Values{1, 2}); }));
  EXPECT_TRUE(fails_with(ErrorCode::not_found, "77", [&] { best(EntryKey{77}); }));
}

TEST_F(CollectionTest, AnAddedPictureCanBeReplacedRebuiltMergedAndRemoved) {
  const Entry first = collection.add("cat", picture(1));
  const Entry second = collection.add("cat", picture(2));
  EXPECT_FALSE(collection.entry(first.key));
  EXPECT_EQ(collection.thumbnail(second.key, 12).width(), 12);
  EXPECT_TRUE(fails_with(ErrorCode::not_a_picture, "", [&] { collection.add("cat", "text"); }));

  collection.index({}, {.descriptor = {.name = "lemp"}, .rebuild = true});
  Collection merged(folder / "merged");
  merged.merge(std::vector{collection.folder()});
  const Match match = merged.search(EncodedPicture{picture(2)}, {.any_orientation = true}).at(0);
  EXPECT_EQ(std::tuple(match.entry.name, match.entry.is_file, match.distance),
            std::tuple("cat", false, 0));
  EXPECT_EQ(merged.thumbnail(match.entry.key, 100).width(), 24);

  collection.remove(second.key);
  EXPECT_FALSE(collection.entry_with_id("cat"));
  EXPECT_THAT(collection.verify().problems, testing::IsEmpty());
}

TEST_F(CollectionTest, AMoveKeepsTheKey) {
  write_pictures(2);
  collection.index(root);
  const EntryKey key = best(PictureSource(root[0] / "1")).entry.key;
  fs::rename(root[0] / "1", root[0] / "one");
  collection.index({});
  EXPECT_EQ(collection.entry(key).value().name, root[0] / "one");
}

TEST_F(CollectionTest, StoppingKeepsTheWorkDone) {
  write_pictures(10);
  const auto stop_at_4 = [](const Progress& now) { return now.stage != "reading" || now.done < 4; };
  const IndexSummary stopped = collection.index(root, {.threads = 1, .progress = stop_at_4});
  EXPECT_TRUE(stopped.interrupted);
  EXPECT_EQ(Collection(collection.folder()).info().pictures, 4);
  EXPECT_EQ(collection.index({}).decoded, 6);
}

TEST_F(CollectionTest, ThreadsSearchAddAndIndexAtOnce) {
  write_pictures(60);
  const std::string fixed = picture(1000);
  collection.add("fixed", fixed);
  std::atomic<bool> is_done = false;
  const auto keep_searching = [&](const Collection& searched) {
    while (!is_done) EXPECT_EQ(searched.search(EncodedPicture{fixed}).at(0).entry.name, "fixed");
  };
  const Collection as_another_process(collection.folder());
  std::array searchers = {
      std::async(std::launch::async, keep_searching, std::cref(collection)),
      std::async(std::launch::async, keep_searching, std::cref(collection)),
      std::async(std::launch::async, keep_searching, std::cref(as_another_process))};
  auto adder = std::async(std::launch::async, [&] {
    for (unsigned seed = 100; seed < 110; ++seed) collection.add("changing", picture(seed));
  });
  EXPECT_NO_THROW({
    collection.index(root, {.threads = 3});
    collection.compact();
    collection.index({}, {.descriptor = {.name = "lemp"}, .rebuild = true, .threads = 3});
    adder.get();
  });
  is_done = true;
  for (auto& searcher : searchers) searcher.get();
  EXPECT_EQ(collection.info().pictures, 62);
  EXPECT_THAT(collection.verify().problems, testing::IsEmpty());
}

}  // namespace
}  // namespace motifind
