#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/console/console.hpp"
#include "cli/options/predictor_options.hpp"
#include "cli/options/table_options.hpp"
#include "cli/options/values.hpp"
#include "host/recordings/windows_csv.hpp"
#include "host/window/smoothing.hpp"

namespace sapwood::cli {
namespace {

class Predict final : public Command {
 public:
  void declare(Syntax& syntax) override {
    syntax.describe("Write a model's predictions for a table or for recordings, as CSV",
                    "sapwood predict fan.sapwood new.csv --proba");
    syntax.argument("MODEL", "The model file", model_);
    input_.declare_data(syntax);
    syntax.option("-o,--output", "FILE", "Where to write (standard output)", output_);
    syntax.flag("--proba", "A probability for each class", probabilities_);
    syntax.flag("--scores", "Decision scores, or an isolation forest's anomaly score", scores_);
    syntax.flag("--leaves", "The node that the row reaches in each tree", leaves_);
    syntax.option("--stages", "N", "Use only the first N trees or boosting stages",
                  count_into(request_.options.stages, 1));
    declare_smoothing(syntax, smoothing_);
    syntax.flag("--verbatim", "Put no apostrophe before a label that looks like a formula", request_.verbatim);
    declare_threads(syntax, request_.options.threads);
    input_.declare_options(syntax);
  }

  void run() override {
    if (int{probabilities_} + int{scores_} + int{leaves_} > 1)
      throw UsageError("choose one of --proba, --scores and --leaves");
    if (probabilities_) request_.answer = tables::Answer::probabilities;
    if (scores_) request_.answer = tables::Answer::scores;
    if (leaves_) request_.answer = tables::Answer::leaves;
    request_.options.kernel = kernel_from_environment();
    input_.options.threads = request_.options.threads;
    input_.check_output(output_, model_);
    const ModelFile file = ModelFile::load(model_);
    check_request(file);
    const ModelData data = input_.read(file, tables::Targets::unused);
    if (smoothing_ != 0) {
      request_.labels =
          smoothed_labels(file.model(), data.timeline->recordings(), data.windows, smoothing_, request_.options);
    }
    request_.gaps = data.rows.gaps;
    OutputFile out(output_);
    notice(data.timeline ? recordings::write_predictions(file, *data.timeline, data.windows, request_, out)
                         : tables::write_predictions(file, data.dataset().features, request_, out));
    out.commit();
  }

 private:
  void check_request(const ModelFile& file) const {
    const format::Header& header = file.model().header();
    const Outputs outputs = outputs_of(header);
    as_usage([&] { check_smoothing(file.model(), smoothing_); });
    if (smoothing_ != 0 && request_.answer != tables::Answer::prediction)
      throw UsageError("--smooth is for labels alone");
    if (probabilities_ && outputs.probabilities == 0) {
      throw UsageError(fmt::format("--proba needs a classifier, and {} is none", file.name()));
    }
    if (scores_ && outputs.scores == 0 && outputs.anomaly_scores == 0) {
      throw UsageError("--scores needs a boost or adaboost classifier, or an isolation forest");
    }
    if (header.n_trees == 0 && (leaves_ || header.link == Link::one_hot)) {
      throw Error(fmt::format("{} has no trees, and so no leaves", file.name()));
    }
    if (request_.options.stages != all_stages && request_.options.stages > n_stages(file.model())) {
      throw UsageError(fmt::format("--stages: {} has only {}", file.name(), n_stages(file.model())));
    }
  }

  std::string model_;
  std::string output_ = "-";
  bool probabilities_ = false;
  bool scores_ = false;
  bool leaves_ = false;
  std::uint32_t smoothing_ = 0;
  ModelInput input_;
  tables::CsvRequest request_;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<Predict>(); }

}  // namespace sapwood::cli
