#include "evaluation/listing.h"

#include <algorithm>
#include <string>

#include "base/file.h"
#include "base/natural_order.h"
#include "image/format.h"
#include "image/reading.h"

namespace motifind {
namespace {

namespace fs = std::filesystem;

/// `above` are the real paths of the folders that lead here; a link back to one is not followed.
void add_pictures(const fs::path& folder, std::vector<fs::path> above,
                  std::vector<fs::path>& pictures) {
  std::error_code failure;
  const fs::path real = fs::canonical(folder, failure);
  if (std::ranges::find(above, real) != above.end()) return;
  above.push_back(real);
  for (fs::directory_iterator entry(folder, failure); entry != fs::directory_iterator();
       entry.increment(failure)) {
    const fs::path& path = entry->path();
    const std::string name = path.filename().string();
    // The last two are what macOS adds to a ZIP file and a Synology server to each folder.
    if (name.starts_with('.') || name == "__MACOSX" || name == "@eaDir") continue;
    std::error_code broken_link;
    if (entry->is_directory(broken_link)) {
      add_pictures(path, above, pictures);
    } else if (entry->is_regular_file(broken_link)) {
      if (is_named_as_picture(path) || is_picture_file(path)) pictures.push_back(path);
    } else if (broken_link && is_named_as_picture(path)) {
      pictures.push_back(path);
    }
  }
  if (failure) throw system_error("cannot list", folder, failure.value());
}

}  // namespace

std::vector<fs::path> list_pictures(const fs::path& folder) {
  std::vector<fs::path> pictures;
  add_pictures(folder, {}, pictures);
  std::ranges::sort(pictures, [](const fs::path& a, const fs::path& b) {
    return natural_less(a.native(), b.native());
  });
  return pictures;
}

}  // namespace motifind
