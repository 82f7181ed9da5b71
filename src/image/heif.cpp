// HEIC and AVIF, through libheif, which also turns and crops them.
#include <libheif/heif.h>

#include <algorithm>
#include <string>

#include "base/text.h"
#include "image/heif_boxes.h"
#include "image/lazy_import.h"
#include "image/readers.h"

namespace motifind {
namespace {

struct Heif {
  static constexpr const char* kLibrary = MOTIFIND_LIBRARY_NAME("libheif.so.1");

  Heif() { heif_init(nullptr); }

  MOTIFIND_IMPORT(heif_context_alloc);
  MOTIFIND_IMPORT(heif_context_free);
  MOTIFIND_IMPORT(heif_context_get_number_of_top_level_images);
  MOTIFIND_IMPORT(heif_context_get_primary_image_handle);
  MOTIFIND_IMPORT(heif_context_read_from_memory_without_copy);
  MOTIFIND_IMPORT(heif_context_set_max_decoding_threads);
  MOTIFIND_IMPORT(heif_decode_image);
  MOTIFIND_IMPORT(heif_image_get_height);
  MOTIFIND_IMPORT(heif_image_get_plane_readonly);
  MOTIFIND_IMPORT(heif_image_get_width);
  MOTIFIND_IMPORT(heif_image_handle_get_height);
  MOTIFIND_IMPORT(heif_image_handle_get_list_of_thumbnail_IDs);
  MOTIFIND_IMPORT(heif_image_handle_get_luma_bits_per_pixel);
  MOTIFIND_IMPORT(heif_image_handle_get_nclx_color_profile);
  MOTIFIND_IMPORT(heif_image_handle_get_raw_color_profile);
  MOTIFIND_IMPORT(heif_image_handle_get_raw_color_profile_size);
  MOTIFIND_IMPORT(heif_image_handle_get_thumbnail);
  MOTIFIND_IMPORT(heif_image_handle_get_width);
  MOTIFIND_IMPORT(heif_image_handle_has_alpha_channel);
  MOTIFIND_IMPORT(heif_image_handle_is_premultiplied_alpha);
  MOTIFIND_IMPORT(heif_image_handle_release);
  MOTIFIND_IMPORT(heif_image_release);
  MOTIFIND_IMPORT(heif_init);
  MOTIFIND_IMPORT(heif_nclx_color_profile_free);
};

const Heif& heif() {
  static const Heif loaded;
  return loaded;
}

struct Release {
  void operator()(heif_context* context) const { heif().heif_context_free(context); }
  void operator()(heif_image_handle* handle) const { heif().heif_image_handle_release(handle); }
  void operator()(heif_image* image) const { heif().heif_image_release(image); }
};
using Handle = std::unique_ptr<heif_image_handle, Release>;

void check(const heif_error& error) {
  if (error.code == heif_error_Ok) return;
  if (error.subcode == heif_suberror_End_of_data) throw truncated();
  const std::string reason = printable(error.message);
  throw error.code == heif_error_Unsupported_feature ? unsupported(reason) : damaged(reason);
}

Size size_of(const Handle& handle) {
  return checked_size(heif().heif_image_handle_get_width(handle.get()),
                      heif().heif_image_handle_get_height(handle.get()));
}

/// The ICC profile, or one made from the primaries that the file names.
std::string profile_of(const Handle& handle) {
  std::string profile(heif().heif_image_handle_get_raw_color_profile_size(handle.get()), '\0');
  heif_color_profile_nclx* named = nullptr;
  if (!profile.empty()) {
    check(heif().heif_image_handle_get_raw_color_profile(handle.get(), profile.data()));
  } else if (heif().heif_image_handle_get_nclx_color_profile(handle.get(), &named).code ==
             heif_error_Ok) {
    const heif_color_primaries primaries = named->color_primaries;
    heif().heif_nclx_color_profile_free(named);
    if (primaries == heif_color_primaries_SMPTE_EG_432_1) return display_p3_profile();
    if (primaries == heif_color_primaries_ITU_R_BT_2020_2_and_2100_0) return bt2020_profile();
  }
  return profile;
}

/// Phones store a small copy, which decodes in a hundredth of the time. Null if it will not do.
Handle ample_thumbnail(const Handle& primary, const Canvas& canvas) {
  heif_item_id id = 0;
  heif_image_handle* found = nullptr;
  if (heif().heif_image_handle_get_list_of_thumbnail_IDs(primary.get(), &id, 1) == 1) {
    heif().heif_image_handle_get_thumbnail(primary.get(), id, &found);
  }
  Handle thumbnail(found);
  if (!thumbnail) return nullptr;
  const Size size = size_of(thumbnail), full = size_of(primary);
  const bool ample = size.long_side() >= canvas.long_side_needed(full) &&
                     size.long_side() < full.long_side() && size.has_shape_of(full);
  return ample ? std::move(thumbnail) : nullptr;
}

}  // namespace

Facts read_heif(std::string_view bytes, Canvas& canvas) {
  require_whole_boxes(bytes);
  const std::unique_ptr<heif_context, Release> context(heif().heif_context_alloc());
  heif().heif_context_set_max_decoding_threads(context.get(), 0);
  check(heif().heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(),
                                                          nullptr));
  heif_image_handle* found = nullptr;
  check(heif().heif_context_get_primary_image_handle(context.get(), &found));
  const Handle primary(found);
  const bool has_alpha = heif().heif_image_handle_has_alpha_channel(found) != 0;
  const bool premultiplied = heif().heif_image_handle_is_premultiplied_alpha(found) != 0;
  const Handle thumbnail = has_alpha ? nullptr : ample_thumbnail(primary, canvas);
  const Handle& source = thumbnail ? thumbnail : primary;

  // A phone's photo takes so little that two fit in the budget, if neither is kept at full size.
  const Size stored = size_of(source);
  const bool is_lean = !has_alpha && heif().heif_image_handle_get_luma_bits_per_pixel(found) == 8 &&
                       canvas.shrinks(stored);
  canvas.reserve(stored.pixels() * (is_lean ? 6 : 10));
  heif_image* decoded = nullptr;
  check(heif().heif_decode_image(
      source.get(), &decoded, heif_colorspace_RGB,
      has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, nullptr));
  const std::unique_ptr<heif_image, Release> image(decoded);
  const Size size = checked_size(heif().heif_image_get_width(decoded, heif_channel_interleaved),
                                 heif().heif_image_get_height(decoded, heif_channel_interleaved));
  int stride = 0;
  const std::uint8_t* rows =
      heif().heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
  const std::string profile = profile_of(primary);
  canvas.begin({.size = size,
                .alpha = !has_alpha      ? Alpha::none
                         : premultiplied ? Alpha::premultiplied
                                         : Alpha::straight,
                .profile = profile});
  canvas.add_all_rows(rows, stride);
  return {.size = thumbnail ? size_of(primary) : size,
          .pages = std::max(count_heif_frames(bytes),
                            heif().heif_context_get_number_of_top_level_images(context.get()))};
}

}  // namespace motifind
