// Predicts many rows: block after block, and within a block tree after tree, so that each tree is read once.
#include "predict/row_block.hpp"
#include "predict/sums.hpp"
#include "sapwood/predict/predict_batch.hpp"

namespace sapwood {
namespace {

std::size_t bytes_per_row(const Model& model) {
  return predictor_bytes(model.header()) + RowBlock::bytes_per_row(model.n_features());
}

/// As many rows as stay in a second-level cache. An odd multiple of top_level_rows spreads the columns over its sets.
std::uint32_t block_rows(const Model& model) {
  constexpr std::size_t cache_bytes = std::size_t{256} * 1024;
  const std::size_t multiple = cache_bytes / detail::top_level_rows / bytes_per_row(model);
  return static_cast<std::uint32_t>(multiple < 15 ? multiple | 1 : 15) * detail::top_level_rows;
}

/// The running sums of a block's rows.
class BlockSums {
 public:
  BlockSums(const Model& model, void* memory, std::uint32_t n_rows)
      : model_(model),
        sums_(static_cast<IntegerSum*>(memory)),
        stride_(predictor_bytes(model.header()) / sizeof(IntegerSum)),
        n_rows_(n_rows) {
    for (std::uint32_t row = 0; row < n_rows; ++row) of(row).clear();
  }

  [[nodiscard]] Prediction of(std::uint32_t row) const { return {model_, sums_ + row * stride_, trees_}; }

  /// Prediction::add() for every row, with the choice of leaf type outside the loop for the common ones.
  void add(Tree tree, const Leaf* leaves) {
    const format::Header& header = model_.header();
    const auto each_row = [leaves, sums = sums_, stride = stride_, n_rows = n_rows_](const auto& add_leaf) {
      for (std::size_t row = 0; row < n_rows; ++row) add_leaf(sums + row * stride, leaves[row].word);
    };
    if (header.leaf_type == LeafType::votes) {
      each_row([tree](IntegerSum* sums, std::uint32_t word) { add_votes(sums, tree, word); });
    } else if (header.leaf_type == LeafType::score) {
      const std::uint32_t output = tree.header().output;
      each_row([output](IntegerSum* sums, std::uint32_t word) { sums[output] += bit_cast<std::int32_t>(word); });
    } else if (header.leaf_type == LeafType::value && header.link != Link::median) {
      each_row([compensated = header.has_compensated_sums()](void* sums, std::uint32_t word) {
        static_cast<FloatSum*>(sums)->add(bit_cast<float>(word), compensated);
      });
    } else {
      each_row([&](void* sums, std::uint32_t word) { Prediction(model_, sums, trees_).add(tree, word); });
    }
    ++trees_;
  }

 private:
  Model model_;
  IntegerSum* sums_;
  std::size_t stride_;
  std::uint32_t n_rows_;
  std::uint32_t trees_ = 0;
};

struct Job {
  const Model& model;
  std::uint32_t n_trees;
  const BatchOutput& out;
  void* sums;
};

void predict_block(const Job& job, RowBlock& block, std::size_t first, std::uint32_t count) {
  BlockSums sums(job.model, job.sums, count);
  Trees tree = job.model.trees();
  std::uint32_t first_column = 0;
  for (std::uint32_t t = 0; t < job.n_trees; ++t, ++tree) {
    const Leaf* leaves = block.find_leaves(*tree);
    sums.add(*tree, leaves);
    for (std::uint32_t row = 0; job.out.leaves != nullptr && row < count; ++row) {
      job.out.leaves[(first + row) * job.n_trees + t] = leaves[row].node;
    }
    for (std::uint32_t row = 0; job.out.columns != nullptr && row < count; ++row) {
      job.out.columns[(first + row) * job.n_trees + t] = first_column + leaves[row].word;
    }
    first_column += (*tree).n_leaves();
  }
  const Outputs outputs = outputs_of(job.model.header());
  for (std::uint32_t row = 0; row < count; ++row) write_outputs(outputs, sums.of(row), job.out, first + row);
}

}  // namespace

void write_outputs(const Outputs& outputs, const Prediction& prediction, const BatchOutput& out, std::size_t row) {
  if (outputs.probabilities != 0) {
    if (out.labels != nullptr) out.labels[row] = static_cast<std::int32_t>(prediction.label());
    if (out.confidences != nullptr) out.confidences[row] = prediction.confidence();
    if (out.probabilities != nullptr) prediction.probabilities(out.probabilities + row * outputs.probabilities);
    if (out.scores != nullptr) prediction.scores(out.scores + row * outputs.scores);
  } else if (outputs.anomaly_scores != 0) {
    if (out.labels != nullptr) out.labels[row] = prediction.inlier_sign();
    if (out.scores != nullptr) out.scores[row] = prediction.anomaly_score();
  } else if (out.values != nullptr) {
    for (std::uint32_t k = 0; k < outputs.values; ++k) out.values[row * outputs.values + k] = prediction.value(k);
  }
}

std::size_t batch_bytes(const Model& model) {
  const std::uint64_t bytes = std::uint64_t{block_rows(model)} * bytes_per_row(model);
  return static_cast<std::size_t>(bytes < SIZE_MAX ? bytes : SIZE_MAX);
}

Status predict_batch(const Model& model, const Matrix& rows, const BatchOutput& output, Bytes workspace,
                     const BatchOptions& options) {
  if (!model.is_open()) return Code::not_a_model;
  if (rows.columns != model.n_features()) return Code::shape_mismatch;
  if (!is_available(options.kernel)) return Code::kernel_unavailable;
  if (reinterpret_cast<std::uintptr_t>(workspace.data) % 8 != 0) return Code::misaligned_buffer;
  if (workspace.size < batch_bytes(model)) return {Code::workspace_too_small, batch_bytes(model)};

  const bool whole = options.stages >= n_stages(model);
  const Job job{model, whole ? model.n_trees() : options.stages * model.trees_per_stage(), output, workspace.data};
  const std::uint32_t capacity = block_rows(model);
  RowBlock block(static_cast<char*>(workspace.data) + capacity * predictor_bytes(model.header()), capacity,
                 options.kernel);
  for (std::uint32_t first = 0, count = 0; first < rows.rows; first += count) {
    count = rows.rows - first < capacity ? rows.rows - first : capacity;
    block.load(rows, first, count);
    predict_block(job, block, first, count);
  }
  return Code::ok;
}

}  // namespace sapwood
