// The small parsers behind --exclude and import.
#include "base/npy.h"
#include "base/vector_table.h"
#include "collection/globs.h"
#include "collection/id_list.h"
#include "support/support.h"

namespace motifind {
namespace {

using test::fails_with;
using testing::ElementsAre;

TEST(Glob, MatchesAnEndingOfThePathBelowItsRoot) {
  const auto matches = [](std::string_view glob) {
    return glob_matches(glob, "/tmp/root/scan [old]/raw/a.tif", std::size("/tmp/root"));
  };
  for (const char* glob : {"*.tif", "a.tif", "raw/*", "**/raw/*", "./raw/a.*", "*/raw/*",
                           "scan [old]/raw/a.tif", "/tmp/root/*"}) {
    EXPECT_TRUE(matches(glob)) << glob;
  }
  for (const char* glob : {"*.TIF", "tif", "aw/*", "*tmp*", "root/*", "/raw/*", ""}) {
    EXPECT_FALSE(matches(glob)) << glob;
  }
}

TEST(IdList, AnyIdSurvives) {
  const std::vector<std::string> ids = {
      "\xEF\xBB\xBFmark", "plain", "C:\\new", " padded ", "a\r\nb\\n", "\"q\"",
      "caf\xE9",          "写真",  "$'a'",    "it's\t"};
  std::string text;
  for (const std::string& id : ids) text += id_line(id);
  EXPECT_EQ(parse_id_list(text), ids);
  EXPECT_EQ(id_line("C:\\new"), "C:\\new\n");
}

TEST(IdList, ReadsWhatEditorsSave) {
  EXPECT_THAT(parse_id_list("\xEF\xBB\xBF"
                            "a \r\nb\rc\n\r\n\n"),
              ElementsAre("a", "b", "c"));
}

TEST(IdList, ReadsASpreadsheetsQuotes) {
  EXPECT_THAT(parse_id_list(R"("D:\new\trip, rome.jpg"
"say ""hi"""
"$'a,\tb'")"),
              ElementsAre(R"(D:\new\trip, rome.jpg)", R"(say "hi")", "a,\tb"));
}

TEST(IdList, NamesTheLineThatWouldShiftOrHideARow) {
  for (const auto& [text, reason] :
       std::vector<std::pair<std::string, std::string>>{{"a\n\nb", "line 2 is empty"},
                                                        {"a\nb\na", "line 3 repeats"},
                                                        {"a\n\"b", "line 2 is badly quoted"},
                                                        {R"("a"b")", "line 1 is badly quoted"},
                                                        {"$'", "line 1 is badly quoted"},
                                                        {"caf\xE9", "line 1 is not UTF-8"}}) {
    EXPECT_TRUE(
        fails_with(ErrorCode::bad_input, reason, [id_text = text] { parse_id_list(id_text); }));
  }
}

TEST(Npy, ReadsWhatItWritesAndNoMoreThanThereIs) {
  const std::string file =
      npy_header(2, 2, 4) + encode_row(Values{1, 2, 3, 4.5}, Encoding::float32);
  EXPECT_THAT(NpyMatrix(file).row(1), ElementsAre(3, 4.5));
  for (std::size_t size = 0; size < file.size(); ++size) {
    EXPECT_TRUE(fails_with(ErrorCode::bad_input, "", [&] { NpyMatrix(file.substr(0, size)); }));
  }
  const std::string vast = npy_header(std::size_t{1} << 62, 4, 4);
  EXPECT_TRUE(fails_with(ErrorCode::bad_input, "cut short", [&] { NpyMatrix{vast}; }));
}

}  // namespace
}  // namespace motifind
