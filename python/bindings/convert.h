// Python's objects as the library's arguments, and its results as Python's.
#pragma once

#include <fmt/core.h>
#include <nanobind/nanobind.h>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <exception>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "motifind/collection.h"

namespace motifind::python {

namespace nb = nanobind;
using namespace nb::literals;

void bind_describing(nb::module_& module);
void bind_collection(nb::module_& module);
void bind_shards(nb::module_& module);
void bind_evaluation(nb::module_& module);

/// Takes over what a function of Python's C API returned, or throws its error.
nb::object checked(PyObject* result);

/// An instance of the package's exception class for the error's code.
nb::object exception_of(const Error& error);

/// Names are bytes. Those that are not UTF-8 cross as `os.fsdecode` would give them.
nb::str to_str(std::string_view name);
nb::bytes to_bytes(std::string_view bytes);
std::string_view view_of(const nb::bytes& bytes);

// `what` names the argument in errors.
std::string text_of(nb::handle value, const char* what);
std::filesystem::path path_of(nb::handle value, const char* what);
long long whole_number(nb::handle value, const char* what, long long least = 0,
                       long long most = std::numeric_limits<int>::max());
unsigned threads_of(nb::handle value);
bool truth_of(nb::handle value);

/// From the dictionary that `motifind._descriptor.choice_of` gives.
DescriptorChoice choice_of(const nb::dict& choice);

template <class Convert>
auto vector_of(nb::handle items, Convert convert) {
  std::vector<decltype(convert(items))> converted;
  for (const nb::handle item : items) converted.push_back(convert(item));
  return converted;
}

template <class Items, class Convert>
nb::list list_of(const Items& items, Convert convert) {
  nb::list list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

/// dict_of("name"_a = value, ...)
template <class... Fields>
nb::dict dict_of(const Fields&... fields) {
  nb::dict dict;
  ((dict[fields.name_] = fields.value), ...);
  return dict;
}

template <class Job>
auto without_gil(Job job) {
  const nb::gil_scoped_release released;
  return job();
}

/// The memory of a bytes-like object or an array, which cannot move for as long as this lives.
class Buffer {
 public:
  Buffer(nb::handle object, int flags);
  ~Buffer() { PyBuffer_Release(&view_); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  const Py_buffer* operator->() const { return &view_; }

 private:
  Py_buffer view_{};
};

/// Lends Python's memory to the library. What it returns is valid for as long as it lives.
class Loans {
 public:
  /// From what `motifind._pictures.source_of` gives.
  PictureSource source(nb::handle picture);
  /// The same, an entry's key, or a list of values.
  Query query(nb::handle query);
  /// From a C-ordered float32 matrix.
  MatrixView matrix(nb::handle array);

 private:
  std::string_view bytes(nb::handle object);
  PixelArray pixels(nb::handle array);

  std::deque<Buffer> buffers_;
};

/// A new NumPy array, and the memory to fill.
template <class T>
struct NewArray {
  template <class... Sizes>
  explicit NewArray(Sizes... shape) : size((std::size_t(shape) * ...)) {
    static const nb::handle empty =
        nb::object(nb::module_::import_("numpy").attr("empty")).release();
    static const nb::handle type =
        nb::module_::import_("numpy")
            .attr("dtype")(
                fmt::format("{}{}", std::is_integral_v<T> ? 'u' : 'f', sizeof(T)).c_str())
            .release();
    array = empty(nb::make_tuple(shape...), type);
    data = static_cast<T*>(Buffer(array, PyBUF_WRITABLE)->buf);
  }

  /// Copies `values` in, and gives the array.
  template <class Range>
  nb::object filled(const Range& values) {
    std::copy(values.begin(), values.end(), data);
    return array;
  }

  std::size_t size;
  nb::object array;
  T* data;
};

nb::object array_of(const Image& image);

/// Runs a long job without the GIL. Ctrl-C, or an exception from the caller's own progress
/// function, stops the job and is then raised.
class Watch {
 public:
  explicit Watch(nb::handle report = nb::none()) : report_(report) {}

  ProgressCallback callback();

  template <class Job>
  auto run(Job job) {
    try {
      auto result = without_gil(job);
      if (!raised_) return result;
    } catch (const Error&) {
      if (!raised_) throw;
    }
    std::rethrow_exception(raised_);
  }

 private:
  nb::handle report_;
  std::exception_ptr raised_;
};

}  // namespace motifind::python
