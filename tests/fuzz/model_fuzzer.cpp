// Opens any bytes as a model, and puts one that opens to every use.
#include <algorithm>
#include <cmath>
#include <span>

#include "codegen/generate.hpp"
#include "fuzz/expect.hpp"
#include "host/core/error.hpp"
#include "host/model/model_file.hpp"
#include "host/model/tree_arrays.hpp"
#include "sapwood/predict_batch.hpp"
#include "sapwood/window.hpp"
#include "support/windows.hpp"

namespace sapwood::testing {
namespace {

/// A wider model is predicted from one row at a time only: its tables would take seconds to fill.
constexpr std::uint32_t widest_table = 300;

/// Every kind of result. Each is allocated at its exact size, so that a write past it shows.
struct Results {
  Results(const Model& model, std::size_t rows, std::size_t trees)
      : labels(rows),
        probabilities(rows * model.n_outputs()),
        scores(rows * (model.header().link == Link::anomaly ? 1 : n_scores(model.header()))),
        values(rows * model.n_outputs()),
        leaves(rows * trees),
        columns(rows * trees) {}

  std::vector<std::int32_t> labels;
  std::vector<float> probabilities;
  std::vector<float> scores;
  std::vector<double> values;
  std::vector<std::uint32_t> leaves;
  std::vector<std::uint32_t> columns;
};

template <class T>
bool same(const std::vector<T>& a, const std::vector<T>& b) {
  return std::ranges::equal(a, b, [](T x, T y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

template <class Row>
void predict_one(const Model& model, const Row& features, std::uint32_t stages, std::size_t row, Results& out) {
  std::vector<std::int64_t> scratch(predictor_bytes(model.header()) / sizeof(std::int64_t));
  Predictor predictor;
  expect(predictor.start(model, {scratch.data(), predictor_bytes(model.header())}).ok(), "a predictor starts");
  const Prediction& prediction = predictor.run(features, stages);
  const std::uint32_t outputs = model.n_outputs();
  if (model.header().task == Task::classify) {
    expect(prediction.label() < outputs, "the label is a class");
    out.labels[row] = static_cast<std::int32_t>(prediction.label());
    prediction.probabilities(&out.probabilities[row * outputs]);
    const auto probabilities = std::span(out.probabilities).subspan(row * outputs, outputs);
    expect(model.calibration() == nullptr || model.operating_point() != nullptr ||
               std::ranges::max_element(probabilities) - probabilities.begin() == out.labels[row],
           "a calibrated model's label is its most probable class");
    expect(std::abs(100 * probabilities[prediction.label()] - static_cast<float>(prediction.confidence())) <= 1,
           "the confidence is the label's probability");
    prediction.scores(out.scores.data() + row * n_scores(model.header()));
  } else if (model.header().task == Task::regress) {
    for (std::uint32_t k = 0; k < outputs; ++k) out.values[row * outputs + k] = prediction.value(k);
  } else if (model.header().link == Link::anomaly) {
    out.labels[row] = prediction.inlier_sign();
    out.scores[row] = prediction.anomaly_score();
    expect(!std::isnan(anomaly_threshold(model)), "the anomaly threshold is a number");
  }
}

void predict_all(const Model& model, const Matrix& rows, const BatchOptions& options) {
  const std::size_t trees =
      std::min<std::size_t>(std::size_t{options.stages} * model.trees_per_stage(), model.n_trees());
  Results batch(model, rows.rows, trees);
  Results single = batch;
  const bool embedding = model.header().link == Link::one_hot;
  const BatchOutput output{batch.labels.data(), batch.probabilities.data(), batch.scores.data(),
                           batch.values.data(), batch.leaves.data(),        embedding ? batch.columns.data() : nullptr};
  const std::unique_ptr<char[]> workspace(new char[batch_bytes(model)]);
  expect(predict_batch(model, rows, output, {workspace.get(), batch_bytes(model)}, options).ok(), "a batch runs");

  std::vector<std::uint32_t> found(model.n_trees());
  for (std::uint32_t row = 0; row < rows.rows; ++row) {
    const MatrixRow features{&rows, row};
    predict_one(model, features, options.stages, row, single);
    find_leaves(model, features, found.data());
    std::copy_n(found.data(), trees, single.leaves.data() + row * trees);
    if (!embedding) continue;
    find_columns(model, features, found.data());
    std::copy_n(found.data(), trees, single.columns.data() + row * trees);
  }
  expect(same(batch.labels, single.labels) && same(batch.probabilities, single.probabilities) &&
             same(batch.scores, single.scores) && same(batch.values, single.values) &&
             same(batch.leaves, single.leaves) && same(batch.columns, single.columns),
         "a batch gives the results of single rows");
  expect(std::ranges::all_of(batch.probabilities, [](float p) { return p >= 0 && p <= 1; }),
         "probabilities are 0 to 1");
  expect(batch.columns.empty() || !embedding || std::ranges::max(batch.columns) < n_columns(model), "columns exist");
}

void generate_code(const ModelFile& file, const Matrix& rows, Dice& dice) {
  GenerateOptions options;
  options.layout = static_cast<Layout>(dice.below(static_cast<std::uint32_t>(Layout::vector) + 1));
  if (dice.percent(50)) options.input = static_cast<Element>(dice.below(static_cast<std::uint32_t>(Element::float64)));
  if (dice.percent(30)) options.test_rows = rows;
  if (dice.percent(30)) options.header_name = "model.h";
  expect(!generate(file.model(), file.description(), options).header.empty(), "there is code");
}

/// A row of any width.
struct Ramp {
  float operator[](std::uint32_t feature) const { return static_cast<float>(feature % 16); }
};

/// Fills a window, in rings of the exact size, with readings of any bits, and computes its features.
void use_window(const Model& model, const format::Window& section) {
  const std::size_t readings = std::size_t{section.n_channels} * (section.length + spare_samples(section.n_channels));
  if (readings * section.n_features > 1000000) return;
  std::vector<std::int16_t> rings(readings);
  WindowCore window;
  expect(window.open({rings.data(), 2 * readings}, model, section.n_channels, section.sample_type).ok(),
         "a window opens");
  Dice dice(section.hop);
  std::vector<std::int32_t> wholes(section.n_channels);
  std::vector<float> floats(section.n_channels);
  for (std::uint32_t pushed = 1; pushed <= section.length + 40U; ++pushed) {
    for (std::int32_t& whole : wholes) whole = static_cast<std::int32_t>(dice.below(UINT32_MAX)) >> dice.below(32);
    std::ranges::transform(wholes, floats.begin(), bit_cast<float, std::int32_t>);
    const bool is_due =
        section.sample_type == Element::float32 ? window.push(floats.data()) : window.push(wholes.data());
    expect(is_due == (pushed >= section.length && (pushed - section.length) % section.hop == 0), "windows are due");
  }
  std::vector<std::int16_t> features(model.n_features());
  window.features(features.data());
}

void use(const Model& model) {
  if (const format::Window* section = format::window_in(model)) use_window(model, *section);
  for (const AnnotatedTree& tree : annotated_trees(model)) {
    expect(tree_arrays(model, tree).feature.size() == tree.tree.n_nodes(), "the arrays cover the nodes");
    expect(depth_of(tree.tree) <= tree.tree.n_splits(), "no path takes a split twice");
  }
  Results results(model, 1, 0);
  predict_one(model, Ramp{}, all_stages, 0, results);
  if (model.n_features() > widest_table) return;
  (void)feature_importances(model);

  const auto* bytes = static_cast<const unsigned char*>(model.bytes().data);
  const auto& preamble = *static_cast<const format::Preamble*>(model.bytes().data);
  Dice dice(preamble.core_checksum + preamble.section_checksum);
  const std::vector<float> cells = probing_rows(model, 0, 1 + static_cast<std::uint32_t>(model.core().size / 64));
  const auto count = static_cast<std::uint32_t>(cells.size() / model.n_features());
  const Matrix rows = row_major(cells.data(), std::min(count, dice.percent(20) ? 150U : 8U), model.n_features());
  const Kernel kernel = all_kernels[dice.below(std::size(all_kernels))];
  predict_all(model, rows,
              {dice.percent(70) ? all_stages : dice.below(4), is_available(kernel) ? kernel : Kernel::automatic});
  try {
    const ModelFile file({bytes, bytes + model.bytes().size});
    if (dice.percent(10)) generate_code(file, rows, dice);
  } catch (const Error&) {
    return;
  }
}

}  // namespace
}  // namespace sapwood::testing

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const unsigned char* data, std::size_t size) {
  sapwood::Model model;
  if (model.open({data, size}).ok()) sapwood::testing::use(model);
  return 0;
}
