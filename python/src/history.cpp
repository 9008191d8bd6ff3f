// What a finished fit drew, and how it did on its own rows. All of it is worked out afterwards, and only on request.
#include <nanobind/stl/variant.h>

#include "host/fit/out_of_bag.hpp"
#include "host/fit/stage_losses.hpp"
#include "host/settings/option_values.hpp"
#include "host/settings/values.hpp"
#include "rows.hpp"

namespace sapwood::python {
namespace {

OwnedParameters parameters_of_fit(const Rows& rows, const std::string& kind, const GivenSettings::map& settings) {
  const Task task = rows.description.classes.empty() ? Task::regress : Task::classify;
  return make_parameters(kind_named(kind), task, {settings.begin(), settings.end()}, rows.description);
}

/// RowDraws, with all that it points to.
struct DrawsOfFit {
  DrawsOfFit(const Rows& given, const std::string& kind, const GivenSettings::map& settings)
      : rows(given), parameters(parameters_of_fit(rows, kind, settings)), draws(rows.dataset(), parameters) {}

  Rows rows;
  OwnedParameters parameters;
  RowDraws draws;
};

/// The same for StageLosses.
struct LossesOfFit {
  LossesOfFit(const Rows& given, const GivenSettings::map& settings)
      : rows(given), parameters(parameters_of_fit(rows, "boost", settings)), losses(rows.dataset(), parameters) {}

  nb::object measure(const ModelFile& file, std::uint32_t first, std::uint32_t end, unsigned threads) {
    const std::vector<StageLoss> stages = without_gil([&] {
      Executor executor(std::min(threads, rows.dataset().features.rows / least_rows_a_thread + 1));
      return losses.measure(file.model(), first, end, executor);
    });
    std::vector<double> cells;
    for (const StageLoss& stage : stages)
      cells.insert(cells.end(), {stage.drawn, stage.left_out, stage.left_out_before});
    return array_of(std::move(cells), {stages.size(), 3});
  }

  static constexpr std::uint32_t least_rows_a_thread = 8192;

  Rows rows;
  OwnedParameters parameters;
  StageLosses losses;
};

std::vector<std::uint32_t> tree_numbers(const ModelFile& file) {
  std::vector<std::uint32_t> numbers;
  for (const Tree tree : file.model().trees()) numbers.push_back(tree.header().number);
  return numbers;
}

/// `draws` has an entry for each tree.
nb::tuple out_of_bag_answers(const ModelFile& file, const Table& table, const std::vector<DrawsOfFit*>& draws,
                             unsigned threads) {
  const Matrix features = rows_for(file, table);
  const std::vector<std::uint32_t> numbers = tree_numbers(file);
  const Outputs outputs = outputs_of(file.model().header());
  const std::size_t rows = features.rows;
  std::vector<std::int32_t> labels(rows * outputs.labels);
  std::vector<float> probabilities(rows * outputs.probabilities, NAN);
  std::vector<double> values(rows * outputs.values, NAN);
  BatchOutput output;
  if (outputs.values != 0) {
    output.values = values.data();
  } else {
    output.labels = labels.data();
    output.probabilities = probabilities.data();
  }
  const auto look_for_signals = progress_to(nb::none());
  const auto counts_of = [&](std::uint32_t position) {
    if (position % 16 == 0) look_for_signals(0, 0);
    return draws.at(position)->draws.counts(numbers[position]);
  };
  std::vector<std::uint8_t> is_covered = without_gil([&] {
    Executor executor(std::min(threads, features.rows / LossesOfFit::least_rows_a_thread + 1));
    return predict_out_of_bag(file.model(), features, counts_of, output, executor);
  });
  const nb::object answers = outputs.values != 0 ? array_of(std::move(values), {rows, outputs.values})
                                                 : array_of(std::move(probabilities), {rows, outputs.probabilities});
  return nb::make_tuple(array_of(std::move(is_covered)), answers, array_of(std::move(labels)));
}

Amount amount_of_setting(const SettingValue& value) {
  Amount amount;
  values::assign(value, amount);
  return amount;
}

nb::object isolation_features(std::uint64_t seed, const SettingValue& max_features, std::uint32_t n_features,
                              std::uint32_t number) {
  Parameters parameters = defaults(Kind::isolation);
  parameters.seed = seed;
  parameters.max_features = amount_of_setting(max_features);
  return array_of(features_of_isolation_tree(parameters, n_features, number));
}

}  // namespace

void bind_history(nb::module_& module) {
  nb::class_<DrawsOfFit>(module, "Draws")
      .def(nb::init<const Rows&, const std::string&, const GivenSettings::map&>())
      .def("counts", [](DrawsOfFit& self, std::uint32_t number) { return array_of(self.draws.counts(number)); });
  nb::class_<LossesOfFit>(module, "StageLosses")
      .def(nb::init<const Rows&, const GivenSettings::map&>())
      .def("measure", &LossesOfFit::measure);
  module.def("tree_numbers", tree_numbers);
  module.def("out_of_bag", out_of_bag_answers);
  module.def("isolation_features", isolation_features);
  module.def("seed_of_lone_tree", seed_of_lone_tree);
  module.def("features_drawn", [](const SettingValue& max_features, std::uint32_t n_features) {
    return detail::features_drawn(amount_of_setting(max_features), n_features);
  });
}

}  // namespace sapwood::python
