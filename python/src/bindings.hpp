// The parts of the extension module sapwood._core, and how they see NumPy's arrays. _core.pyi has their signatures.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "host/core/error.hpp"
#include "host/model/model_file.hpp"

namespace sapwood::python {

namespace nb = nanobind;

void bind_alarms(nb::module_& module);
void bind_files(nb::module_& module);
void bind_jobs(nb::module_& module);
void bind_history(nb::module_& module);
void bind_model(nb::module_& module);
void bind_prediction(nb::module_& module);
void bind_training(nb::module_& module);
void bind_evaluation(nb::module_& module);
void bind_trees(nb::module_& module);
void bind_windows(nb::module_& module);

using Table = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release unlocked;
  return work();
}

/// For text with a file's name in it, which need not be UTF-8.
inline nb::object readable_text(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace"));
}

/// A view, valid while the table lives. Throws Error for an element type or strides that a Matrix cannot have.
Matrix matrix_of(const Table& table);
/// The same, for rows that the model is to predict from.
Matrix rows_for(const ModelFile& file, const Table& table);

/// Lets Python's signal handlers run, and then calls `report(done, total)` unless that is None.
inline auto progress_to(nb::handle report) {
  return [report](std::uint32_t done, std::uint32_t total) {
    const nb::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!report.is_none()) report(done, total);
  };
}

/// A NumPy array that takes over the values.
template <class T>
nb::object array_of(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  auto* owned = new std::vector<T>(std::move(values));
  const nb::capsule owner(owned, [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  return nb::ndarray<nb::numpy, T>(owned->data(), shape, owner).cast();
}

template <class T>
nb::object array_of(std::vector<T> values) {
  const std::size_t size = values.size();
  return array_of(std::move(values), {size});
}

}  // namespace sapwood::python
