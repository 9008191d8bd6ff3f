// The public criterion, on the samples, the kernels, the scan and the criteria that training uses.
#include "sapwood/train/criterion.hpp"

#include "sapwood/train/data/check_data.hpp"
#include "simd/kernels.hpp"

namespace sapwood {

using namespace detail;

CriterionState::CriterionState(const Setup& of, const Arrays& memory, const Dataset& dataset)
    : setup(of), data(dataset), arrays(memory), weights(setup, arrays.weights, data), scan(search, arrays.scratch) {
  const Extent& e = setup.extent;
  const u32 rows = data.features.rows = data.targets.rows;
  const Impurity impurity = setup.parameters.criterion;
  arrays.samples.set_data(e.of_classes ? column(arrays.labels, rows) : row_major(arrays.targets, rows, e.values),
                          weights.in_tree());
  for (u32 i = 0; i < rows; ++i) arrays.counting[i] = i;
  criterion = e.of_classes ? part_of<true>(impurity) : part_of<false>(impurity);
  search.criterion = criterion.scores;
  search.sums = sums_in(arrays.total, e.of_classes, e.values);
  search.add_samples = e.of_classes ? add_classes : add_values;
  search.node = &node;
  if (arrays.order != nullptr)
    arrays.samples.order = new (arrays.order) OrderStatistics(setup, arrays.order_arrays, arrays.samples);
}

namespace {

Status check_criterion_data(const Setup& setup, const Dataset& data) {
  const Matrix& targets = data.targets;
  if (targets.data == nullptr || targets.columns == 0) return Code::no_targets;
  if (targets.rows == 0) return Code::no_rows;
  const bool weights_fit = data.weights.rows == targets.rows && data.weights.columns == 1;
  if ((data.weights.data != nullptr && !weights_fit) || (data.n_classes != 0 && targets.columns != 1)) {
    return Code::shape_mismatch;
  }
  return setup.extent.of_classes != (data.n_classes != 0) ? Code::bad_criterion : check_targets(setup, data);
}

Status copy_rows(CriterionState& s, const u32* rows, u32 count) {
  const CriterionState::Arrays& to = s.arrays;
  const Matrix& targets = s.data.targets;
  s.node = Node{};
  for (u32 i = 0; i < count; ++i) {
    if (rows[i] >= targets.rows) return {Code::shape_mismatch, rows[i]};
    to.kept_before[i] = s.node.end;
    const double weight = s.weights.of_row(s.data, rows[i]);
    if (weight == 0) continue;
    const std::size_t kept = s.node.end++;
    to.samples.entries[kept] = 1U << to.samples.row_bits | static_cast<u32>(kept);
    if (s.setup.extent.weighted) s.weights.in_tree()[kept] = weight;
    if (to.labels != nullptr) {
      to.labels[kept] = targets.at<u16>(rows[i]);
    } else {
      for (u32 k = 0; k < targets.columns; ++k) to.targets[kept * targets.columns + k] = targets.at<double>(rows[i], k);
    }
  }
  to.kept_before[count] = s.node.end;
  s.listed = count;
  return s.node.end != 0 ? Code::ok : Code::no_weight;
}

/// Returns the sums of the kept rows from `first` up to `end`. They last until the next call.
const Block* add_up(const CriterionState& s, u32 first, u32 end) {
  const Scratch& scratch = s.scan.scratch;
  const u32 blocks = s.search.sums.blocks;
  if (s.arrays.records == nullptr) {
    s.scan.add_up(s.arrays.samples, first, end, scratch.running);
    return scratch.running;
  }
  clear(scratch.running, blocks);
  for (;; first += scratch.chunk) {
    const u32 count = minimum(scratch.chunk, end - first);
    s.search.accumulate(s.arrays.records, s.arrays.counting + first, count, blocks, scratch.running);
    const Block* sum = scratch.running + std::size_t{count} * blocks;
    if (first + count == end) return sum;
    copy(scratch.running, sum, blocks);
  }
}

/// `part` is within `whole`, so no word borrows from its neighbour.
void subtract(Block* difference, const Block* whole, const Block* part, u32 blocks) {
  for (u32 q = 0; q < blocks; ++q) difference[q].lanes = whole[q].lanes - part[q].lanes;
}

/// With order statistics, of the cut that has this many kept rows on its left.
double swept_score(const CriterionState& s, u32 left_rows) {
  return static_cast<double>(s.arrays.order_arrays.gains[left_rows - 1]) * s.step;
}

/// Of the kept rows from `first` up to `end`, whose sums are `record`.
double impurity_of(const CriterionState& s, u32 first, u32 end, Block* record) {
  if (first == end) return 0;
  Node side = s.node;
  side.begin = first;
  side.end = end;
  NodeSums sums = s.search.sums;
  sums.total = record;
  sums.weight = weight_of(sums, record);
  const ImpurityFunctions& criterion = *s.criterion.impurity;
  return criterion.summarise({s.arrays.samples, side, sums}, true).impurity * criterion.unit_in(side);
}

}  // namespace

Status Criterion::start(const Dataset& data, Impurity impurity, Bytes memory, Kernel kernel) {
  state_ = nullptr;
  if (!is_listed(impurity)) return Code::bad_criterion;
  Shape shape = shape_of(data);
  shape.rows = data.targets.rows;
  const std::size_t needed = criterion_bytes(shape, impurity);
  if (needed == SIZE_MAX) return Code::too_large;
  if (memory.size < needed) return {Code::workspace_too_small, needed};
  if (reinterpret_cast<std::uintptr_t>(memory.data) % 8 != 0) return Code::misaligned_buffer;
  if (!is_available(kernel)) return Code::kernel_unavailable;
  const Setup setup = CriterionState::setup_for(shape, impurity);
  if (const Status status = check_criterion_data(setup, data); !status.ok()) return status;

  memory_.begin(memory);
  Arena arena(memory);
  auto* place = arena.take<CriterionState>(1);
  auto* state = new (place) CriterionState(setup, CriterionState::lay_out(arena, setup), data);
  if (const Status status = state->weights.prepare(nullptr); !status.ok()) return status;
  state->search.use(kernels_of(kernel));
  for (u32 row = 0; row < shape.rows; ++row) state->total_weight += state->weights.of_row(data, row);
  state_ = state;
  return Code::ok;
}

Status Criterion::init(const std::uint32_t* rows, std::uint32_t count) {
  if (state_ == nullptr) return Code::not_started;
  CriterionState& s = *state_;
  if (count == 0) return Code::no_rows;
  if (count > s.data.targets.rows) return Code::shape_mismatch;
  if (const Status status = copy_rows(s, rows, count); !status.ok()) return status;
  const Samples& samples = s.arrays.samples;
  NodeSums& sums = s.search.sums;
  if (samples.weights != nullptr) quantise_weights(samples, s.node);
  if (!sums.of_classes) quantise_targets(samples, s.node);
  if (s.arrays.records != nullptr) {
    clear_all(s.arrays.records, std::size_t{s.node.end} * sums.blocks);
    s.search.add_samples(samples, sums, 0, s.node.end, s.arrays.counting, s.arrays.records);
  }
  copy(sums.total, add_up(s, 0, s.node.end), sums.blocks);
  sums.rows = s.node.end;
  sums.weight = weight_of(sums, sums.total);
  if (OrderStatistics* order = samples.order) {
    order->rank(s.node);
    for (u32 i = 0; i < s.node.end; ++i) order->arrays.pairs[i] = make_pair(i + 1, i);
    sweep_cuts(*s.criterion.scores, *order, order->arrays.pairs);
    s.step = order->step();
  }
  reset();
  return Code::ok;
}

void Criterion::reset() {
  clear(state_->arrays.left, state_->search.sums.blocks);
  state_->position = 0;
}

void Criterion::reverse_reset() {
  copy(state_->arrays.left, state_->arrays.total, state_->search.sums.blocks);
  state_->position = state_->listed;
}

void Criterion::update(std::uint32_t position) {
  CriterionState& s = *state_;
  position = minimum(position, s.listed);
  if (position < s.position && position < s.position - position) reset();
  if (position > s.position && s.listed - position < position - s.position) reverse_reset();
  const u32 from = s.arrays.kept_before[s.position];
  const u32 to = s.arrays.kept_before[position];
  const Block* passed = add_up(s, minimum(from, to), maximum(from, to));
  if (from < to) {
    add(s.arrays.left, passed, s.search.sums.blocks);
  } else {
    subtract(s.arrays.left, s.arrays.left, passed, s.search.sums.blocks);
  }
  s.position = position;
}

bool Criterion::move_to_best() {
  CriterionState& s = *state_;
  const Scratch& scratch = s.scan.scratch;
  // A cut's key is the number of kept rows on its left.
  const RowKeys keys{[](u32 i) { return i + 1; }, s.node.end, false};
  const u32 cuts = s.node.end - 1;
  s.scan.start_node();
  s.scan.start_pass(0, 0, Missing::none);
  if (s.arrays.order != nullptr) {
    for (u32 key = 1; key <= cuts; ++key) {
      if (s.scan.would_win(swept_score(s, key), key)) s.scan.take(swept_score(s, key), key);
    }
  } else if (s.arrays.records != nullptr) {
    s.scan.feed(s.arrays.records, s.arrays.counting, cuts, keys);
  } else {
    for (u32 first = 0; first < cuts; first += scratch.chunk) {
      const u32 count = minimum(scratch.chunk, cuts - first);
      s.search.add_samples(s.arrays.samples, s.search.sums, first, count, s.arrays.counting, scratch.bins);
      s.scan.feed(scratch.bins, s.arrays.counting, count, keys, first);
      clear_all(scratch.bins, scratch.bin_blocks);
    }
  }
  u32 position = s.scan.best.found() ? s.scan.best.key : 0;
  while (s.scan.best.found() && s.arrays.kept_before[position] < s.scan.best.key) ++position;
  update(position);
  return s.scan.best.found();
}

std::uint32_t Criterion::position() const { return state_->position; }

Sides Criterion::weights() const {
  const CriterionState& s = *state_;
  const u32 left = weight_of(s.search.sums, s.arrays.left);
  const double scale = s.weights.scale();
  return {left * s.node.weight_unit * scale, (s.search.sums.weight - left) * s.node.weight_unit * scale};
}

double Criterion::node_impurity() const { return impurity_of(*state_, 0, state_->node.end, state_->arrays.total); }

Sides Criterion::children_impurity() const {
  const CriterionState& s = *state_;
  const u32 cut = s.arrays.kept_before[s.position];
  subtract(s.arrays.right, s.arrays.total, s.arrays.left, s.search.sums.blocks);
  return {impurity_of(s, 0, cut, s.arrays.left), impurity_of(s, cut, s.node.end, s.arrays.right)};
}

void Criterion::node_value(double* out) const {
  const CriterionState& s = *state_;
  const NodeView view{s.arrays.samples, s.node, s.search.sums};
  for (u32 k = 0; k < view.sums.values; ++k) out[k] = s.criterion.impurity->value_of(view, k);
}

double Criterion::proxy_improvement() const {
  const CriterionState& s = *state_;
  const NodeSums& sums = s.search.sums;
  const u32 left = weight_of(sums, s.arrays.left);
  if (left == 0 || left == sums.weight) return -infinity;
  if (s.arrays.order != nullptr) return swept_score(s, s.arrays.kept_before[s.position]);
  return s.search.criterion->score(sums, s.arrays.left, left);
}

double Criterion::improvement() const {
  const CriterionState& s = *state_;
  const ImpurityFunctions& criterion = *s.criterion.impurity;
  const double score = proxy_improvement();
  if (score == -infinity) return score;
  return criterion.gain(s.search.sums, score) * s.node.weight_unit / s.total_weight * criterion.unit_in(s.node);
}

}  // namespace sapwood
