// Collection. Every call that may wait for the disk or a lock gives up the GIL.
#include "results.h"

namespace motifind::python {
namespace {

std::vector<std::filesystem::path> paths_of(nb::handle paths) {
  return vector_of(paths, [](nb::handle path) { return path_of(path, "each path"); });
}

std::vector<std::string> texts_of(nb::handle texts, const char* what) {
  return vector_of(texts, [=](nb::handle text) { return text_of(text, what); });
}

nb::str folder_of(const Collection& self) { return to_str(self.folder().native()); }

nb::dict index(Collection& self, const nb::list& paths, const nb::dict& given) {
  const auto named = paths_of(paths);
  const nb::object report = given["progress"];
  Watch watch(report);
  IndexOptions options;
  options.descriptor = choice_of(nb::cast<nb::dict>(given["descriptor"]));
  if (!given["exclude"].is_none()) options.exclude = texts_of(given["exclude"], "each glob");
  options.rebuild = truth_of(given["rebuild"]);
  if (given.contains("shard")) {
    options.shard.number = whole_number(given["shard"], "shard");
    options.shard.count = whole_number(given["shards"], "shards", 1);
  }
  options.threads = threads_of(given["threads"]);
  options.progress = watch.callback();
  return summary_dict(watch.run([&] { return self.index(named, options); }));
}

nb::object add(Collection& self, nb::handle id, const nb::bytes& file, const nb::dict& descriptor) {
  const std::string name = text_of(id, "id");
  const std::string_view bytes = view_of(file);
  const DescriptorChoice choice = choice_of(descriptor);
  return entry_object(without_gil([&] { return self.add(name, bytes, choice); }), folder_of(self));
}

nb::dict add_vectors(Collection& self, const nb::list& ids, nb::handle vectors,
                     const nb::dict& descriptor) {
  Loans loans;
  const auto names = texts_of(ids, "each id");
  const MatrixView matrix = loans.matrix(vectors);
  const DescriptorChoice choice = choice_of(descriptor);
  return intake_dict(without_gil([&] { return self.add_vectors(names, matrix, choice); }));
}

nb::tuple vectors(const Collection& self) {
  const NamedVectors all = without_gil([&] { return self.vectors(); });
  return nb::make_tuple(list_of(all.names, to_str),
                        NewArray<float>(all.names.size(), all.columns).filled(all.values));
}

/// For each query, its matches or an exception.
nb::list search(const Collection& self, const nb::list& queries, const nb::dict& given) {
  Loans loans;
  const auto asked = vector_of(queries, [&](nb::handle query) { return loans.query(query); });
  const SearchOptions options = search_options(given, loans);
  const nb::str folder = folder_of(self);
  return outcomes_list(without_gil([&] { return self.search_all(asked, options); }),
                       [&](const Match& match) { return match_object(match, folder); });
}

nb::dict duplicates(const Collection& self, const nb::dict& given) {
  const nb::object report = given["progress"];
  Watch watch(report);
  DuplicateOptions options;
  if (!given["against"].is_none()) options.against = path_of(given["against"], "against");
  options.threads = threads_of(given["threads"]);
  options.progress = watch.callback();
  return duplicates_dict(watch.run([&] { return self.duplicates(options); }), folder_of(self));
}

void mark_not_copies(Collection& self, const nb::list& pair, bool marked) {
  const auto names = texts_of(pair, "each name");
  without_gil([&] { self.mark_not_copies(names.at(0), names.at(1), marked); });
}

std::size_t remove_names(Collection& self, const nb::list& given, const nb::list& numbers) {
  const auto names = texts_of(given, "each name");
  const auto keys =
      vector_of(numbers, [](nb::handle key) { return EntryKey{nb::cast<std::int64_t>(key)}; });
  return without_gil([&] { return self.remove(names, keys); });
}

nb::object entry_with_key(const Collection& self, std::int64_t key) {
  const auto entry = without_gil([&] { return self.entry(EntryKey{key}); });
  return entry ? entry_object(*entry, folder_of(self)) : nb::none();
}

nb::object entry_with_id(const Collection& self, nb::handle id) {
  const std::string name = text_of(id, "id");
  const auto entry = without_gil([&] { return self.entry_with_id(name); });
  return entry ? entry_object(*entry, folder_of(self)) : nb::none();
}

nb::object entry_thumbnail(const Collection& self, std::int64_t key, nb::handle size) {
  const auto side = static_cast<int>(whole_number(size, "size", 1));
  return array_of(without_gil([&] { return self.thumbnail(EntryKey{key}, side); }));
}

nb::dict merge(Collection& self, const nb::list& folders) {
  const auto sources = paths_of(folders);
  return intake_dict(without_gil([&] { return self.merge(sources); }));
}

}  // namespace

void bind_collection(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> released;
  nb::class_<Collection>(module, "Collection")
      .def(
          "__init__",
          [](Collection* self, nb::handle folder) {
            new (self) Collection(folder.is_none() ? Collection::default_folder()
                                                   : path_of(folder, "folder"));
          },
          "folder"_a.none())
      .def("folder", folder_of)
      .def("index", index)
      .def("add", add, "id"_a.none(), "file"_a, "descriptor"_a)
      .def("add_vectors", add_vectors)
      .def("vectors", vectors)
      .def("remove", remove_names)
      .def("search", search)
      .def("duplicates", duplicates)
      .def("mark_not_copies", mark_not_copies)
      .def("entry_with_key", entry_with_key)
      .def("entry_with_id", entry_with_id)
      .def("thumbnail", entry_thumbnail)
      .def("merge", merge)
      .def("info",
           [](const Collection& self) {
             return info_dict(without_gil([&] { return self.info(); }));
           })
      .def("verify",
           [](const Collection& self) {
             return list_of(without_gil([&] { return self.verify(); }).problems, to_str);
           })
      .def("descriptor", &Collection::descriptor, released)
      .def("size", &Collection::size, released)
      .def("repair", &Collection::repair, released)
      .def("compact", &Collection::compact, released);
}

}  // namespace motifind::python
