// The extension module's entry, and the view of an array as a Matrix.
#include <algorithm>

#include "bindings.hpp"

namespace sapwood::python {

Matrix matrix_of(const Table& table) {
  using Type = std::pair<nb::dlpack::dtype, Element>;
  const Type types[] = {{nb::dtype<std::uint8_t>(), Element::uint8},   {nb::dtype<std::int8_t>(), Element::int8},
                        {nb::dtype<std::uint16_t>(), Element::uint16}, {nb::dtype<std::int16_t>(), Element::int16},
                        {nb::dtype<std::int32_t>(), Element::int32},   {nb::dtype<float>(), Element::float32},
                        {nb::dtype<double>(), Element::float64}};
  const auto* type = std::ranges::find(types, table.dtype(), &Type::first);
  if (type == std::end(types) || table.stride(0) < 0 || table.stride(1) < 0) {
    throw Error("the array's element type or strides are not supported");
  }
  if (table.shape(0) > UINT32_MAX || table.shape(1) > UINT32_MAX) throw Error(describe(Code::too_large));
  return {table.data(),
          type->second,
          static_cast<std::uint32_t>(table.shape(0)),
          static_cast<std::uint32_t>(table.shape(1)),
          static_cast<std::size_t>(table.stride(0)),
          static_cast<std::size_t>(table.stride(1))};
}

Matrix rows_for(const ModelFile& file, const Table& table) {
  const std::uint32_t features = file.model().n_features();
  if (table.shape(1) == features) return matrix_of(table);
  throw Error("X has " + std::to_string(table.shape(1)) + " features, but the model takes " + std::to_string(features));
}

/// nanobind's own translation fails for a message that is not UTF-8.
static void raise_error(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyErr_SetObject(static_cast<PyObject*>(type), readable_text(error.what()).ptr());
  }
}

}  // namespace sapwood::python

NB_MODULE(_core, module) {
  using namespace sapwood::python;
  const nb::exception<sapwood::Error> error(module, "Error", PyExc_ValueError);
  nb::register_exception_translator(raise_error, error.ptr());
  module.attr("version") = SAPWOOD_VERSION;
  bind_model(module);
  bind_alarms(module);
  bind_prediction(module);
  bind_training(module);
  bind_history(module);
  bind_trees(module);
  bind_windows(module);
  bind_files(module);
  bind_evaluation(module);
  bind_jobs(module);
}
