// Vectors out of an index and into one, as a NumPy matrix with ids and a note of the descriptor.
#include <fcntl.h>
#include <fmt/core.h>

#include <functional>
#include <future>
#include <nlohmann/json.hpp>
#include <shared_mutex>

#include "base/file.h"
#include "base/npy.h"
#include "base/parallel.h"
#include "base/text.h"
#include "collection/descriptors.h"
#include "collection/entries.h"
#include "collection/features.h"
#include "collection/id_list.h"
#include "collection/state.h"
#include "collection/vector_rows.h"
#include "store/layout.h"

namespace motifind {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kBatchValues = 1 << 20;

fs::path meta_file_of(fs::path npy_file) { return npy_file.replace_extension(".meta.json"); }

nlohmann::json meta_of(const Descriptor& descriptor) {
  const DescriptorSpec& spec = descriptor.spec();
  return {{"descriptor", spec.name},
          {"version", descriptor.info().version},
          {"size", spec.size},
          {"grid", grid_name(spec.grid)},
          {"fit", spec.fit.empty() ? "" : fmt::format("{:016x}", hash64(spec.fit))}};
}

/// The result of `parse`, whose errors then name the file.
template <class Parse>
auto about_file(const fs::path& path, Parse parse) {
  try {
    return parse();
  } catch (const Error& error) {
    throw naming_file(path, error);
  } catch (const nlohmann::json::exception& error) {
    throw naming_file(path, {ErrorCode::bad_input, printable(error.what())});
  }
}

/// The descriptor that the vectors are taken to be of: as chosen, else as exported, else the
/// index's own, else the default.
Descriptor descriptor_for_import(Collection::State& state, const fs::path& npy_file,
                                 DescriptorChoice choice) {
  std::optional<DescriptorRecord> current;
  if (inspect_folder(state.folder) == FolderState::index) {
    current = Reader::Snapshot(state.reader).catalogue().descriptor();
  }
  const fs::path meta_file = meta_file_of(npy_file);
  if (!fs::exists(meta_file)) return Descriptor(completed(choice, current));
  const std::string text = read_file(meta_file);
  return about_file(meta_file, [&] {
    const auto meta = nlohmann::json::parse(text);
    if (!choice.name) choice.name = meta.at("descriptor").get<std::string>();
    if (!choice.size) choice.size = meta.at("size").get<int>();
    if (!choice.grid) choice.grid = parse_grid(meta.at("grid").get<std::string>());
    Descriptor descriptor(completed(choice, current));
    const nlohmann::json ours = meta_of(descriptor);
    for (const auto& [key, value] : ours.items()) {
      if (meta.at(key) == value) continue;
      throw Error(ErrorCode::bad_input, fmt::format("the vectors' {} is {}, and the index's is {}",
                                                    key, meta.at(key).dump(), value.dump()));
    }
    return descriptor;
  });
}

}  // namespace

fs::path ids_file_of(const fs::path& npy_file) {
  return fs::path(npy_file).replace_extension(".ids.txt");
}

std::size_t Collection::export_vectors(const fs::path& npy_file) const {
  if (npy_file.extension() != ".npy") {
    throw naming_file(npy_file, {ErrorCode::invalid_argument, "the name must end in .npy"});
  }
  const Reader::Snapshot snapshot(state_->reader);
  const Descriptor descriptor = state_->descriptor_of(snapshot.commit());
  const auto entries = rows_by_name(snapshot.catalogue());

  const File matrix(npy_file, O_WRONLY | O_CREAT | O_TRUNC);
  const DescriptorInfo& info = descriptor.info();
  const std::string header = npy_header(entries.size(), info.length, sizeof(float));
  matrix.write(header);
  const std::size_t batch_rows = kBatchValues / info.length + 1;
  std::vector<std::string> ids((entries.size() + batch_rows - 1) / batch_rows);
  parallel_for(ids.size(), 0, [&](std::size_t batch, unsigned) {
    const std::size_t first = batch * batch_rows;
    std::vector<float> values(std::min(batch_rows, entries.size() - first) * info.length);
    for (std::size_t i = 0; i * info.length < values.size(); ++i) {
      const auto& [name, row] = entries[first + i];
      copy_floats(intact_cell(snapshot, kVectorColumn, row), encoding_of(info.kind),
                  &values[i * info.length]);
      ids[batch] += id_line(name);
    }
    matrix.write_at(header.size() + first * info.length * sizeof(float),
                    {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  });
  const File id_file(ids_file_of(npy_file), O_WRONLY | O_CREAT | O_TRUNC);
  for (const std::string& lines : ids) id_file.write(lines);
  write_file(meta_file_of(npy_file), meta_of(descriptor).dump() + '\n');
  return entries.size();
}

Intake Collection::import_vectors(const fs::path& npy_file, const DescriptorChoice& choice) {
  if (fs::is_directory(npy_file)) throw system_error("cannot import", npy_file, EISDIR);
  const File file(npy_file, O_RDONLY);
  const Mapping mapping(file, file.size());
  const Descriptor descriptor = descriptor_for_import(*state_, npy_file, choice);
  const NpyMatrix matrix = about_file(npy_file, [&] {
    const NpyMatrix parsed(mapping.bytes());
    if (parsed.columns() != descriptor.info().length) {
      throw Error(
          ErrorCode::bad_input,
          fmt::format(
              "its rows have {}, and {} has {}; name the descriptor and grid that made them",
              counted(parsed.columns(), "value"), descriptor.info().name,
              descriptor.info().length));
    }
    return parsed;
  });
  const fs::path ids_file = ids_file_of(npy_file);
  const bool has_ids = fs::exists(ids_file);
  const std::string id_text = has_ids ? read_file(ids_file) : "";
  const auto ids = about_file(ids_file, [&] { return parse_id_list(id_text); });
  if (has_ids && ids.size() != matrix.rows()) {
    throw naming_file(ids_file,
                      {ErrorCode::bad_input,
                       fmt::format("it has {}, and the matrix has {}", counted(ids.size(), "id"),
                                   counted(matrix.rows(), "row"))});
  }

  const std::shared_lock shared(state_->rewriting);
  WriteAccess access(*state_, Writer::IfAbsent::create);
  settle_descriptor(access, DescriptorChoice::exactly(descriptor.spec()));
  Intake intake;
  access.use([&](Writer& writer) {
    writer.commit();
    // Each batch is converted while the one before it is stored.
    const std::size_t batch_rows = kBatchValues / matrix.columns() + 1;
    const auto convert_from = [&](std::size_t begin) {
      return std::async(std::launch::async, [&, begin] {
        return checked_rows(descriptor, begin, std::min(matrix.rows(), begin + batch_rows),
                            std::bind_front(&NpyMatrix::row, &matrix));
      });
    };
    auto next = convert_from(0);
    for (std::size_t row = 0; row < matrix.rows();) {
      const std::vector<Cells> batch = about_file(npy_file, [&] { return next.get(); });
      next = convert_from(row + batch.size());
      for (const Cells& cells : batch) {
        // Row numbers are alike in every file, so they say nothing about replacing an entry.
        const std::string id = has_ids ? ids[row] : std::to_string(row);
        ++row;
        if (put_vector(writer, id, cells, has_ids, intake)) continue;
        throw Error(ErrorCode::bad_input,
                    fmt::format("the index has another vector with the id '{}'; list new ids in {}",
                                id, printable(ids_file.native())));
      }
    }
    writer.commit();
  });
  return intake;
}

}  // namespace motifind
