#include <array>

#include "motifind/duplicates.h"

namespace motifind {

std::string_view edit_name(Edit edit) {
  constexpr std::array kNames{"cropped",    "wider",       "bordered",  "shrunk",      "enlarged",
                              "stretched",  "turned",      "mirrored",  "grey",        "coloured",
                              "brightened", "darkened",    "contrast",  "watermarked", "unmarked",
                              "flattened",  "transparent", "converted", "recompressed"};
  static_assert(kNames.size() == static_cast<std::size_t>(Edit::recompressed) + 1);
  return kNames.at(static_cast<std::size_t>(edit));
}

std::string_view kind_name(CopyKind kind) {
  return std::array{"identical", "same_pixels", "edited"}.at(static_cast<std::size_t>(kind));
}

std::string Copy::relation() const {
  if (kind == CopyKind::identical) return "identical";
  std::string text = kind == CopyKind::same_pixels ? "same pixels" : "";
  for (const Edit edit : edits) text.append(text.empty() ? "" : ", ").append(edit_name(edit));
  return text;
}

}  // namespace motifind
