// Thresholds for alarms: reading what a model has, and taking one over from scikit-learn.
#include "bindings.hpp"
#include "host/model/operating_point.hpp"

namespace sapwood::python {
namespace {

ModelFile with_cutoff(const ModelFile& file, std::uint32_t positive, double value, bool is_probability) {
  return with_operating_point(file, is_probability ? point_at_probability(file.model(), positive, value)
                                                   : point_at_score(file.model(), positive, value));
}

std::optional<std::uint32_t> normal_of(const ModelFile& file) {
  const format::OperatingPoint* point = file.model().operating_point();
  return point != nullptr ? std::optional(point->normal) : std::nullopt;
}

nb::object held_out_alarms(const ModelFile& file) {
  const std::optional<AlarmRecord>& record = file.provenance().alarms;
  if (!record) return nb::none();
  return nb::make_tuple(record->false_alarms, record->recall);
}

}  // namespace

void bind_alarms(nb::module_& module) {
  module.def("with_cutoff", with_cutoff);
  module.def("normal_of", normal_of);
  module.def("held_out_alarms", held_out_alarms);
}

}  // namespace sapwood::python
