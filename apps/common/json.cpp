#include "common/json.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

#include "base/text.h"

namespace motifind {

namespace {

/// An ordered object copies all its members each time that it grows, so this one starts with room.
Json roomy_object() {
  Json object = Json::object();
  object.get_ref<Json::object_t&>().reserve(10);
  return object;
}

void add_name(Json& object, const std::string& key, std::string_view name) {
  std::string text = valid_utf8(name);
  const bool is_exact = text == name;
  object[key] = std::move(text);
  if (!is_exact) object[key + "_base64"] = base64(name);
}

}  // namespace

Json named(const std::string& key, std::string_view name) {
  Json object = roomy_object();
  add_name(object, key, name);
  return object;
}

Json entry_json(const Entry& entry) {
  Json object = roomy_object();
  object["path"] = nullptr;
  add_name(object, entry.is_file ? "path" : "id", entry.name);
  if (entry.width != 0) {
    object["width"] = entry.width;
    object["height"] = entry.height;
    object["bytes"] = entry.bytes;
  }
  return object;
}

Json match_json(const Match& match) {
  Json object = entry_json(match.entry);
  object["distance"] = float_json(match.distance);
  if (const auto& box = match.box) object["box"] = {box->x, box->y, box->width, box->height};
  return object;
}

Json group_json(const DuplicateGroup& group) {
  Json object = {{"kind", kind_name(group.kind)}, {"reason", group.reason}};
  for (const Copy& copy : group.files) {
    Json& file = object["files"].emplace_back(entry_json(copy.entry));
    file["keep"] = &copy == group.files.data();
    file["kind"] = kind_name(copy.kind);
    file["edits"] = Json::array();
    file["new"] = copy.is_new;
    file["links"] = Json::array();
    for (const Edit edit : copy.edits) file["edits"].push_back(edit_name(edit));
    for (const std::string& link : copy.links) file["links"].push_back(named("path", link));
  }
  return object;
}

Json summary_json(const IndexSummary& summary) {
  Json object = {{"added", summary.added},      {"updated", summary.updated},
                 {"moved", summary.moved},      {"unchanged", summary.unchanged},
                 {"removed", summary.removed},  {"offline", summary.offline},
                 {"ignored", summary.ignored},  {"failed", failures_json(summary.failed)},
                 {"decoded", summary.decoded},  {"offline_folders", Json::array()},
                 {"multi_page", Json::array()}, {"interrupted", summary.interrupted}};
  for (const OfflineFolder& folder : summary.offline_folders) {
    object["offline_folders"]
        .emplace_back(named("path", folder.path))
        .update({{"reason", folder.reason}, {"pictures", folder.pictures}});
  }
  for (const MultiPageFile& file : summary.multi_page) {
    object["multi_page"].emplace_back(named("path", file.path))["pages"] = file.pages;
  }
  return object;
}

Json info_json(const CollectionInfo& info) {
  Json object = {{"images", info.pictures},
                 {"descriptor", info.descriptor.name},
                 {"size", info.descriptor.size},
                 {"grid", grid_name(info.descriptor.grid)},
                 {"regions", info.descriptor.regions},
                 {"format_version", info.format_version},
                 {"bytes", info.bytes},
                 {"unused_vectors", info.unused_vectors},
                 {"roots", Json::array()},
                 {"failed", failures_json(info.failed)}};
  for (const Root& root : info.roots) {
    Json& item = object["roots"].emplace_back(named("path", root.path));
    item["offline"] = root.offline.has_value();
    item["exclude"] = Json::array();
    for (const std::string& glob : root.exclude) item["exclude"].push_back(valid_utf8(glob));
  }
  return object;
}

Json failures_json(const std::vector<Failure>& failures) {
  Json list = Json::array();
  for (const Failure& failure : failures) {
    list.emplace_back(named("path", failure.path))["reason"] = valid_utf8(failure.reason);
  }
  return list;
}

Json float_json(float value) { return std::strtod(fmt::format("{}", value).c_str(), nullptr); }

Json values_json(const Values& values) {
  Json list = Json::array();
  for (const double value : values) {
    list.push_back(value == std::floor(value) ? Json(std::llround(value)) : Json(value));
  }
  return list;
}

}  // namespace motifind
