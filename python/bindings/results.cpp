#include "results.h"

namespace motifind::python {
namespace {

Box box_of(nb::handle region) {
  const auto sides = vector_of(region, [](nb::handle side) {
    return static_cast<int>(whole_number(side, "each part of region"));
  });
  if (sides.size() != 4) throw Error(ErrorCode::invalid_argument, "region is x, y, width, height");
  return {sides[0], sides[1], sides[2], sides[3]};
}

nb::list failures_list(const std::vector<Failure>& failures) {
  return list_of(failures, [](const Failure& failure) {
    return nb::make_tuple(to_str(failure.path), to_str(failure.reason));
  });
}

/// Fills the slots of frozen dataclasses, many times as fast as their `__init__` would.
class Slots {
 public:
  Slots(std::initializer_list<const char*> names) {
    for (const char* name : names) names_.emplace_back(PyUnicode_InternFromString(name));
  }

  template <class... Values>
  void fill(nb::handle record, const Values&... values) const {
    auto name = names_.begin();
    if (((PyObject_GenericSetAttr(record.ptr(), (name++)->ptr(), nb::cast(values).ptr()) != 0) ||
         ...)) {
      throw nb::python_error();
    }
  }

 private:
  std::vector<nb::handle> names_;
};

nb::handle result_type(const char* name) {
  return nb::object(nb::module_::import_("motifind._results").attr(name)).release();
}

/// An instance of `Entry` or of a subclass, whose own fields are still to be filled.
nb::object new_entry(nb::handle type, const Entry& entry, nb::handle index) {
  static const Slots slots = {"name", "width", "height", "bytes", "is_file", "key", "index"};
  nb::object record = checked(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(type.ptr()), 0));
  slots.fill(record, to_str(entry.name), entry.width, entry.height, entry.bytes, entry.is_file,
             static_cast<std::int64_t>(entry.key), index);
  return record;
}

nb::object copy_object(const Copy& copy, nb::handle index) {
  static const nb::handle type = result_type("Copy");
  static const Slots slots = {"kind", "edits", "relation", "links", "is_new"};
  nb::object record = new_entry(type, copy.entry, index);
  slots.fill(record, to_str(kind_name(copy.kind)),
             nb::tuple(list_of(copy.edits, [](Edit edit) { return to_str(edit_name(edit)); })),
             to_str(copy.relation()), list_of(copy.links, to_str), copy.is_new);
  return record;
}

}  // namespace

SearchOptions search_options(const nb::dict& given, Loans& loans) {
  const auto query_of = [&](nb::handle query) { return loans.query(query); };
  SearchOptions options;
  options.count = whole_number(given["n"], "n", 1, std::numeric_limits<std::uint32_t>::max());
  if (const nb::object name = given["distance"]; !name.is_none()) {
    options.distance = parse_distance(text_of(name, "distance"));
  }
  options.rerank = truth_of(given["rerank"]);
  options.like = vector_of(given["like"], query_of);
  options.unlike = vector_of(given["unlike"], query_of);
  if (!given["region"].is_none()) options.region = box_of(given["region"]);
  options.any_orientation = truth_of(given["any_orientation"]);
  options.ignore_colour = truth_of(given["ignore_colour"]);
  if (!given["under"].is_none()) options.under = path_of(given["under"], "under");
  options.threads = threads_of(given["threads"]);
  return options;
}

nb::object entry_object(const Entry& entry, nb::handle index) {
  static const nb::handle type = result_type("Entry");
  return new_entry(type, entry, index);
}

nb::object match_object(const Match& match, nb::handle index) {
  static const nb::handle type = result_type("Match");
  static const Slots slots = {"distance", "box"};
  nb::object record = new_entry(type, match.entry, index);
  const auto& box = match.box;
  slots.fill(
      record, match.distance,
      box ? nb::object(nb::make_tuple(box->x, box->y, box->width, box->height)) : nb::none());
  // It can be in no cycle, and the collector would visit a large result again and again.
  PyObject_GC_UnTrack(record.ptr());
  return record;
}

nb::dict summary_dict(const IndexSummary& summary) {
  const auto offline = [](const OfflineFolder& folder) {
    return nb::make_tuple(to_str(folder.path), to_str(folder.reason));
  };
  const auto pages = [](const MultiPageFile& file) {
    return nb::make_tuple(to_str(file.path), file.pages);
  };
  return dict_of("added"_a = summary.added, "updated"_a = summary.updated,
                 "moved"_a = summary.moved, "unchanged"_a = summary.unchanged,
                 "removed"_a = summary.removed, "offline"_a = summary.offline,
                 "ignored"_a = summary.ignored, "decoded"_a = summary.decoded,
                 "failed"_a = failures_list(summary.failed),
                 "offline_folders"_a = list_of(summary.offline_folders, offline),
                 "multi_page"_a = list_of(summary.multi_page, pages));
}

nb::dict duplicates_dict(const Duplicates& duplicates, nb::handle index) {
  const auto copy_of = [=](const Copy& copy) { return copy_object(copy, index); };
  const auto group_dict = [&](const DuplicateGroup& group) {
    return dict_of("kind"_a = to_str(kind_name(group.kind)), "reason"_a = to_str(group.reason),
                   "files"_a = list_of(group.files, copy_of));
  };
  return dict_of("groups"_a = list_of(duplicates.groups, group_dict),
                 "unchecked"_a = failures_list(duplicates.unchecked));
}

nb::dict info_dict(const CollectionInfo& info) {
  const auto root_dict = [](const Root& root) {
    return dict_of("path"_a = to_str(root.path), "exclude"_a = list_of(root.exclude, to_str),
                   "offline"_a = root.offline ? nb::object(to_str(*root.offline)) : nb::none());
  };
  return dict_of("images"_a = info.pictures, "unused_vectors"_a = info.unused_vectors,
                 "descriptor"_a = to_str(info.descriptor.name),
                 "format_version"_a = info.format_version, "bytes"_a = info.bytes,
                 "roots"_a = list_of(info.roots, root_dict),
                 "failed"_a = failures_list(info.failed));
}

nb::dict intake_dict(const Intake& intake) {
  return dict_of("added"_a = intake.added, "updated"_a = intake.updated,
                 "unchanged"_a = intake.unchanged);
}

}  // namespace motifind::python
