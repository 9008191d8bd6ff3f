// Prediction for a table of rows: from the whole model, or stage by stage.
#include "bindings.hpp"
#include "host/core/require.hpp"
#include "host/model/predict.hpp"
#include "host/settings/option_values.hpp"
#include "host/timeline/timeline.hpp"
#include "host/window/smoothing.hpp"

namespace sapwood::python {
namespace {

/// The members of BatchOutput.
enum class Answer { labels, probabilities, scores, values, leaves, columns, confidences };

/// The numbers that a row gets. 0 if the model has no such answer.
std::size_t width_of(const ModelFile& file, Answer answer) {
  const Outputs outputs = outputs_of(file.model().header());
  switch (answer) {
    case Answer::labels: return outputs.labels;
    case Answer::confidences: return outputs.probabilities != 0 ? 1 : 0;
    case Answer::probabilities: return outputs.probabilities;
    case Answer::scores: return outputs.scores + outputs.anomaly_scores;
    case Answer::values: return outputs.values;
    case Answer::leaves: return file.model().n_trees();
    default: return outputs.columns;
  }
}

/// Makes the array for one answer, and has `fill(output)` write it.
template <class Fill>
nb::object answer_array(const ModelFile& file, std::size_t rows, Answer answer, const Fill& fill) {
  const std::size_t width = width_of(file, answer);
  if (width == 0) throw Error("the model does not give that answer");
  const auto filled = [&]<class T>(T* BatchOutput::*member) {
    std::vector<T> results(rows * width);
    BatchOutput output;
    output.*member = results.data();
    {
      const nb::gil_scoped_release unlocked;
      fill(output);
    }
    return array_of(std::move(results), {rows, width});
  };
  switch (answer) {
    case Answer::labels: return filled(&BatchOutput::labels);
    case Answer::confidences: return filled(&BatchOutput::confidences);
    case Answer::probabilities: return filled(&BatchOutput::probabilities);
    case Answer::scores: return filled(&BatchOutput::scores);
    case Answer::values: return filled(&BatchOutput::values);
    case Answer::leaves: return filled(&BatchOutput::leaves);
    default: return filled(&BatchOutput::columns);
  }
}

nb::object predict_rows(const ModelFile& file, const Table& table, Answer answer, unsigned threads,
                        std::optional<std::uint32_t> stages) {
  const Matrix rows = rows_for(file, table);
  PredictOptions options;
  options.threads = threads;
  options.stages = stages.value_or(all_stages);
  options.kernel = kernel_from_environment();
  return answer_array(file, rows.rows, answer,
                      [&](const BatchOutput& output) { predict(file.model(), rows, output, options); });
}

/// Keeps each row's sums, so that all stages together walk the trees once.
class Stages {
 public:
  Stages(const ModelFile& file, const Table& table, Answer answer)
      : file_(file), table_(table), rows_(rows_for(file, table)), answer_(answer), predictors_(rows_.rows) {
    if (file.model().header().task == Task::none || answer == Answer::leaves || answer == Answer::columns) {
      throw Error("that answer has no stages");
    }
    const std::size_t bytes = predictor_bytes(file.model().header());
    sums_.resize(bytes / 8 * rows_.rows);
    for (std::size_t row = 0; row < rows_.rows; ++row) {
      require(predictors_[row].start(file_.model(), {&sums_[bytes / 8 * row], bytes}));
    }
  }

  nb::object next() {
    if (done_ == n_stages(file_.model())) throw nb::stop_iteration();
    ++done_;
    return answer_array(file_, rows_.rows, answer_, [this](const BatchOutput& output) { advance(output); });
  }

 private:
  void advance(const BatchOutput& output) {
    const Outputs outputs = outputs_of(file_.model().header());
    for (std::uint32_t row = 0; row < rows_.rows; ++row) {
      predictors_[row].add_stage(MatrixRow{&rows_, row});
      write_outputs(outputs, predictors_[row].prediction(), output, row);
    }
  }

  ModelFile file_;
  Table table_;
  Matrix rows_;
  Answer answer_;
  std::vector<Predictor> predictors_;
  std::vector<std::int64_t> sums_;
  std::uint32_t done_ = 0;
};

/// `timeline` has no targets.
nb::object smooth(const ModelFile& file, std::vector<std::int32_t> labels, const timeline::Timeline& timeline,
                  std::uint32_t length) {
  check_smoothing(file.model(), length);
  const Windows windows = cut_windows(timeline.recordings(), window_of(file.model()));
  if (labels.size() != windows.count()) throw Error("there must be a label for each window");
  smooth_labels(labels, windows.places, length);
  return array_of(std::move(labels), {windows.count(), 1});
}

}  // namespace

void bind_prediction(nb::module_& module) {
  nb::enum_<Answer>(module, "Answer")
      .value("labels", Answer::labels)
      .value("confidences", Answer::confidences)
      .value("probabilities", Answer::probabilities)
      .value("scores", Answer::scores)
      .value("values", Answer::values)
      .value("leaves", Answer::leaves)
      .value("columns", Answer::columns);
  module.def("width_of", width_of);
  module.def("check_smoothing",
             [](const ModelFile& file, std::uint32_t length) { check_smoothing(file.model(), length); });
  module.def("smooth", smooth);
  module.def("predict", predict_rows, nb::arg("file"), nb::arg("rows"), nb::arg("answer"), nb::arg("threads"),
             nb::arg("stages") = nb::none());
  nb::class_<Stages>(module, "Stages")
      .def(nb::init<const ModelFile&, const Table&, Answer>())
      .def("__iter__", [](nb::object self) { return self; })
      .def("__next__", &Stages::next);
}

}  // namespace sapwood::python
