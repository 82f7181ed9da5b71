#include "convert.h"

#include <array>
#include <bit>
#include <chrono>

namespace motifind::python {
namespace {

[[noreturn]] void refuse_type(nb::handle value, const char* what, const char* wanted) {
  const std::string message =
      fmt::format("{} must be {}, not {}", what, wanted, nb::inst_name(value).c_str());
  throw nb::type_error(message.c_str());
}

/// By the format codes of the `struct` module.
NumberType number_type(const Buffer& buffer) {
  using enum NumberType;
  const char code = std::string_view(buffer->format).back();
  const int width = std::countr_zero(static_cast<std::size_t>(buffer->itemsize));
  if (code == '?') return boolean;
  if (code == 'f' || code == 'd') return code == 'f' ? f32 : f64;
  return (code < 'a' ? std::array{u8, u16, u32, u64} : std::array{i8, i16, i32, i64}).at(width);
}

}  // namespace

nb::object checked(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

nb::object exception_of(const Error& error) {
  const auto name = [&] {
    // clang-format off
    switch (error.code()) {
      case ErrorCode::invalid_argument: return "ArgumentError";
      case ErrorCode::not_found: return "NotFoundError";
      case ErrorCode::not_a_picture: return "NotAPictureError";
      case ErrorCode::bad_input: return "BadInputError";
      case ErrorCode::too_large: return "TooLargeError";
      case ErrorCode::io: return "StorageError";
      case ErrorCode::busy: return "BusyError";
      case ErrorCode::bad_index: return "BadIndexError";
      default: return "Error";
    }
    // clang-format on
  };
  return nb::module_::import_("motifind._errors").attr(name())(to_str(error.what()));
}

nb::str to_str(std::string_view name) {
  return nb::borrow<nb::str>(
      checked(PyUnicode_DecodeFSDefaultAndSize(name.data(), static_cast<Py_ssize_t>(name.size()))));
}

nb::bytes to_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

std::string text_of(nb::handle value, const char* what) {
  if (!nb::isinstance<nb::str>(value)) refuse_type(value, what, "a string");
  return std::string(
      view_of(nb::borrow<nb::bytes>(checked(PyUnicode_EncodeFSDefault(value.ptr())))));
}

std::filesystem::path path_of(nb::handle value, const char* what) {
  if (!nb::isinstance<nb::str>(value) && !nb::hasattr(value, "__fspath__")) {
    refuse_type(value, what, "a path");
  }
  PyObject* encoded = nullptr;
  if (PyUnicode_FSConverter(value.ptr(), static_cast<void*>(&encoded)) == 0)
    throw nb::python_error();
  return view_of(nb::steal<nb::bytes>(encoded));
}

long long whole_number(nb::handle value, const char* what, long long least, long long most) {
  if (PyIndex_Check(value.ptr()) == 0) refuse_type(value, what, "a whole number");
  int overflow = 0;
  const nb::object index = checked(PyNumber_Index(value.ptr()));
  const long long number = PyLong_AsLongLongAndOverflow(index.ptr(), &overflow);
  if (overflow != 0 || number < least || number > most) {
    throw Error(ErrorCode::invalid_argument, fmt::format("{} must be from {} to {}, not {}", what,
                                                         least, most, nb::str(index).c_str()));
  }
  return number;
}

unsigned threads_of(nb::handle value) {
  constexpr int kMostThreads = 1024;
  return value.is_none() ? 0 : whole_number(value, "threads", 0, kMostThreads);
}

bool truth_of(nb::handle value) { return static_cast<bool>(nb::bool_(value)); }

DescriptorChoice choice_of(const nb::dict& choice) {
  DescriptorChoice chosen;
  if (choice.contains("name")) chosen.name = text_of(choice["name"], "descriptor");
  if (choice.contains("size")) chosen.size = whole_number(choice["size"], "size");
  if (choice.contains("fit")) chosen.fit = view_of(nb::cast<nb::bytes>(choice["fit"]));
  if (choice.contains("grid")) chosen.grid = parse_grid(text_of(choice["grid"], "grid"));
  if (choice.contains("regions")) chosen.regions = truth_of(choice["regions"]);
  return chosen;
}

Buffer::Buffer(nb::handle object, int flags) {
  if (PyObject_GetBuffer(object.ptr(), &view_, flags) != 0) throw nb::python_error();
}

std::string_view Loans::bytes(nb::handle object) {
  const Buffer& buffer = buffers_.emplace_back(object, PyBUF_SIMPLE);
  return {static_cast<const char*>(buffer->buf), static_cast<std::size_t>(buffer->len)};
}

PixelArray Loans::pixels(nb::handle array) {
  const Buffer& buffer = buffers_.emplace_back(array, PyBUF_RECORDS_RO);
  const bool has_channels = buffer->ndim == 3;
  if (buffer->ndim != 2 && !has_channels) refuse_type(array, "a picture", "of 2 or 3 dimensions");
  return {.data = buffer->buf,
          .type = number_type(buffer),
          .width = buffer->shape[1],
          .height = buffer->shape[0],
          .channels = has_channels ? static_cast<int>(buffer->shape[2]) : 1,
          .row_stride = buffer->strides[0],
          .pixel_stride = buffer->strides[1],
          .channel_stride = has_channels ? buffer->strides[2] : 0};
}

PictureSource Loans::source(nb::handle picture) {
  if (nb::isinstance<nb::str>(picture)) return path_of(picture, "a picture");
  if (nb::isinstance<nb::bytes>(picture)) return EncodedPicture{bytes(picture)};
  if (!nb::isinstance<nb::tuple>(picture)) return pixels(picture);
  PixelArray tagged = pixels(picture[0]);
  tagged.cmyk = truth_of(picture[1]);
  tagged.orientation = nb::cast<int>(picture[2]);
  tagged.profile = bytes(picture[3]);
  return tagged;
}

Query Loans::query(nb::handle query) {
  if (nb::isinstance<nb::int_>(query)) return EntryKey{nb::cast<std::int64_t>(query)};
  if (!nb::isinstance<nb::list>(query)) return source(query);
  return vector_of(query, [](nb::handle value) { return nb::cast<double>(value); });
}

MatrixView Loans::matrix(nb::handle array) {
  const Buffer& buffer = buffers_.emplace_back(array, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT);
  if (buffer->ndim != 2 || number_type(buffer) != NumberType::f32) {
    refuse_type(array, "vectors", "a float32 matrix");
  }
  return {static_cast<const float*>(buffer->buf), static_cast<std::size_t>(buffer->shape[0]),
          static_cast<std::size_t>(buffer->shape[1])};
}

nb::object array_of(const Image& image) {
  return (image.channels() == 1
              ? NewArray<std::uint8_t>(image.height(), image.width())
              : NewArray<std::uint8_t>(image.height(), image.width(), image.channels()))
      .filled(image.samples());
}

ProgressCallback Watch::callback() {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL can mean waiting for another thread, so it is done seldom.
  static constexpr std::chrono::milliseconds kInterval(100);
  const auto first = Clock::now() + (report_.is_none() ? kInterval : Clock::duration());
  return [this, next = first](const Progress& progress) mutable {
    if (raised_ || Clock::now() < next) return !raised_;
    const nb::gil_scoped_acquire acquired;
    try {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      if (!report_.is_none()) report_(to_str(progress.stage), progress.done, progress.total);
    } catch (const nb::python_error&) {
      raised_ = std::current_exception();
    }
    next = Clock::now() + kInterval;
    return !raised_;
  };
}

}  // namespace motifind::python
