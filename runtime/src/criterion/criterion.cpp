// The public criterion. It copies a node's rows, leaving out those of weight 0, and treats the copy as a tree's root.
#include "sapwood/criterion.hpp"

#include <new>

#include "ensemble/check_data.hpp"
#include "ensemble/row_weights.hpp"
#include "kernels/kernels.hpp"
#include "sapwood/detail/parts.hpp"
#include "tree/samples.hpp"

namespace sapwood {
namespace detail {

struct CriterionState {
  CriterionState(const Dataset& data, Impurity impurity, unsigned char* memory);

  Status copy_rows(const u32* rows, u32 count);
  void write_records() const;
  /// Sets `sum` to the sums of the kept rows from `first` up to `end`.
  void add_up(u32 first, u32 end, Quad* sum) const;
  /// Of the kept rows from `first` up to `end`, whose sums are `record`.
  [[nodiscard]] double impurity_of(u32 first, u32 end, const Quad* record) const;
  [[nodiscard]] double impurity_unit() const {
    if (sums.of_classes) return 1;
    return samples.uncentred ? node.target_unit : node.target_unit * node.target_unit;
  }

  Matrix data_targets;
  Matrix data_weights;
  const Formulas* formulas;
  const Kernels* vector = nullptr;
  Samples samples;
  Node node;
  NodeSums sums;
  /// The first quad of every row's record, then the second, and so on, so that a kernel adds up consecutive quads.
  Quad* records = nullptr;
  Quad* left = nullptr;
  Quad* spare = nullptr;
  /// For each position of the cut, how many rows before it were kept.
  u32* kept_before = nullptr;
  double* targets = nullptr;
  double* real_weights = nullptr;
  double weight_scale = 1;
  /// Of all the data, over weight_scale.
  double total_weight = 0;
  u32 listed = 0;
  u32 position = 0;
};

CriterionState::CriterionState(const Dataset& data, Impurity impurity, unsigned char* memory)
    : data_targets(data.targets), data_weights(data.weights), formulas(formulas_of(impurity)) {
  Shape shape = shape_of(data);
  shape.rows = data.targets.rows;
  const CriterionLayout at = lay_out_criterion(shape, impurity);
  if (at.has_records) records = reinterpret_cast<Quad*>(memory + at.records);
  left = reinterpret_cast<Quad*>(memory + at.left);
  spare = reinterpret_cast<Quad*>(memory + at.spare);
  kept_before = reinterpret_cast<u32*>(memory + at.kept_before);
  targets = reinterpret_cast<double*>(memory + at.targets);

  samples.entries = reinterpret_cast<u32*>(memory + at.entries);
  samples.set_rows(shape.rows);
  samples.targets = row_major(targets, shape.rows, data.targets.columns);
  samples.levels = reinterpret_cast<i32*>(memory + at.levels);
  samples.uncentred = impurity == Impurity::poisson;
  if (shape.weighted) {
    samples.real_weights = real_weights = reinterpret_cast<double*>(memory + at.real_weights);
    samples.weights = reinterpret_cast<u32*>(memory + at.weights);
  }
  sums.total = reinterpret_cast<Quad*>(memory + at.total);
  sums.values = shape.outputs;
  sums.quads = at.quads;
  sums.of_classes = at.of_classes;
}

Status CriterionState::copy_rows(const u32* rows, u32 count) {
  const std::size_t columns = data_targets.columns;
  node = Node{};
  for (u32 i = 0; i < count; ++i) {
    if (rows[i] >= data_targets.rows) return {Code::shape_mismatch, rows[i]};
    kept_before[i] = node.end;
    const double weight = scaled_weight(data_weights, rows[i], weight_scale);
    if (weight == 0) continue;
    const u32 kept = node.end++;
    samples.entries[kept] = 1U << samples.row_bits | kept;
    if (real_weights != nullptr) real_weights[kept] = weight;
    for (u32 column = 0; column < columns; ++column) {
      targets[kept * columns + column] = data_targets.at<double>(rows[i], column);
    }
    if (sums.of_classes) samples.levels[kept] = static_cast<i32>(targets[kept]);
  }
  kept_before[count] = node.end;
  listed = count;
  return node.end != 0 ? Code::ok : Code::no_weight;
}

void CriterionState::write_records() const {
  for (u32 i = 0; i < node.end; ++i) {
    const u32 weight = samples.weight(i);
    clear(spare, sums.quads);
    words(spare)[sums.of_classes ? static_cast<u32>(samples.levels[i]) : weight_word] = weight;
    for (u32 output = 0; !sums.of_classes && output < sums.values; ++output) {
      output_sum(spare, output) = i64{weight} * samples.levels[std::size_t{i} * sums.values + output];
    }
    for (u32 q = 0; q < sums.quads; ++q) records[std::size_t{q} * node.end + i] = spare[q];
  }
}

void CriterionState::add_up(u32 first, u32 end, Quad* sum) const {
  clear(sum, sums.quads);
  if (records == nullptr) {
    const Samples rows = samples;
    for (u32 i = first; i < end; ++i) words(sum)[rows.levels[i]] += rows.weight(i);
    return;
  }
  for (u32 q = 0; q < sums.quads; ++q) {
    const Quad* quads = records + std::size_t{q} * node.end;
    if (vector != nullptr) vector->add_up(quads + first, end - first, sum + q);
    for (u32 i = first; vector == nullptr && i < end; ++i) add(sum + q, quads + i, 1);
  }
}

double CriterionState::impurity_of(u32 first, u32 end, const Quad* record) const {
  if (first == end) return 0;
  if (sums.of_classes) return formulas->impurity(sums, record);
  Node side = node;
  side.begin = first;
  side.end = end;
  return (samples.uncentred ? poisson_deviance_of(samples, side) : squared_error_of(samples, side)) * impurity_unit();
}

namespace {

/// `part` is within `whole`, so no word borrows from its neighbour.
void subtract(Quad* difference, const Quad* whole, const Quad* part, u32 quads) {
  for (u32 q = 0; q < quads; ++q) difference[q].lanes = whole[q].lanes - part[q].lanes;
}

Status check_criterion_data(const Dataset& data, Impurity impurity) {
  const Matrix& targets = data.targets;
  if (targets.data == nullptr || targets.columns == 0) return Code::no_targets;
  if (targets.rows == 0) return Code::no_rows;
  const bool weights_fit = data.weights.rows == targets.rows && data.weights.columns == 1;
  if ((data.weights.data != nullptr && !weights_fit) || (data.n_classes != 0 && targets.columns != 1)) {
    return Code::shape_mismatch;
  }
  if ((impurity == Impurity::gini || impurity == Impurity::entropy) != (data.n_classes != 0))
    return Code::bad_criterion;
  Parameters parameters = defaults(Kind::tree, data.n_classes != 0 ? Task::classify : Task::regress);
  parameters.criterion = impurity;
  return check_targets(data, parameters);
}

}  // namespace
}  // namespace detail

using namespace detail;

Status Criterion::start(const Dataset& data, Impurity impurity, Bytes memory, Kernel kernel) {
  static_assert(sizeof(CriterionState) <= criterion_state_bytes);
  state_ = nullptr;
  Shape shape = shape_of(data);
  shape.rows = data.targets.rows;
  const std::size_t needed = criterion_bytes(shape, impurity);
  if (needed == SIZE_MAX) return Code::too_large;
  if (memory.size < needed) return {Code::workspace_too_small, needed};
  if (reinterpret_cast<std::uintptr_t>(memory.data) % 8 != 0) return Code::misaligned_buffer;
  if (!is_available(kernel)) return Code::kernel_unavailable;
  double scale = 1;
  Status status = check_criterion_data(data, impurity);
  if (status.ok()) status = check_weights(data.weights, scale);
  if (!status.ok()) return status;

  state_ = new (memory.data) CriterionState(data, impurity, static_cast<unsigned char*>(memory.data));
  state_->vector = vector_kernels(kernel == Kernel::automatic ? best_kernel() : kernel);
  state_->weight_scale = scale;
  for (u32 row = 0; row < shape.rows; ++row) state_->total_weight += scaled_weight(data.weights, row, scale);
  return Code::ok;
}

Status Criterion::init(const std::uint32_t* rows, std::uint32_t count) {
  if (state_ == nullptr) return Code::not_started;
  CriterionState& s = *state_;
  if (count == 0) return Code::no_rows;
  if (count > s.data_targets.rows) return Code::shape_mismatch;
  if (const Status status = s.copy_rows(rows, count); !status.ok()) return status;
  if (s.real_weights != nullptr) refresh_weights(s.samples, s.node);
  if (!s.sums.of_classes) refresh_levels(s.samples, s.node);
  if (s.records != nullptr) s.write_records();
  s.add_up(0, s.node.end, s.sums.total);
  s.sums.rows = s.node.end;
  s.sums.weight = weight_of(s.sums, s.sums.total);
  reset();
  return Code::ok;
}

void Criterion::reset() {
  clear(state_->left, state_->sums.quads);
  state_->position = 0;
}

void Criterion::reverse_reset() {
  copy(state_->left, state_->sums.total, state_->sums.quads);
  state_->position = state_->listed;
}

void Criterion::update(std::uint32_t position) {
  CriterionState& s = *state_;
  position = lesser(position, s.listed);
  if (position < s.position && position < s.position - position) reset();
  if (position > s.position && s.listed - position < position - s.position) reverse_reset();
  const u32 from = s.kept_before[s.position];
  const u32 to = s.kept_before[position];
  s.add_up(lesser(from, to), greater(from, to), s.spare);
  if (from < to) {
    add(s.left, s.spare, s.sums.quads);
  } else {
    subtract(s.left, s.left, s.spare, s.sums.quads);
  }
  s.position = position;
}

std::uint32_t Criterion::position() const { return state_->position; }

Sides Criterion::weights() const {
  const CriterionState& s = *state_;
  const u32 left = weight_of(s.sums, s.left);
  return {left * s.node.weight_unit * s.weight_scale, (s.sums.weight - left) * s.node.weight_unit * s.weight_scale};
}

double Criterion::node_impurity() const { return state_->impurity_of(0, state_->node.end, state_->sums.total); }

Sides Criterion::children_impurity() const {
  const CriterionState& s = *state_;
  const u32 cut = s.kept_before[s.position];
  subtract(s.spare, s.sums.total, s.left, s.sums.quads);
  return {s.impurity_of(0, cut, s.left), s.impurity_of(cut, s.node.end, s.spare)};
}

void Criterion::node_value(double* out) const {
  const CriterionState& s = *state_;
  for (u32 k = 0; k < s.sums.values; ++k) {
    out[k] =
        s.sums.of_classes ? static_cast<double>(words(s.sums.total)[k]) / s.sums.weight : mean_of(s.samples, s.node, k);
  }
}

double Criterion::proxy_improvement() const {
  const CriterionState& s = *state_;
  const u32 left = weight_of(s.sums, s.left);
  return left == 0 || left == s.sums.weight ? -infinity : s.formulas->score(s.sums, s.left, left);
}

double Criterion::improvement() const {
  const CriterionState& s = *state_;
  const double score = proxy_improvement();
  if (score == -infinity) return score;
  return s.formulas->gain(s.sums, score) * s.node.weight_unit / s.total_weight * s.impurity_unit();
}

}  // namespace sapwood
