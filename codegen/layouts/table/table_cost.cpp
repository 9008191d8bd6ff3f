// Prices the tables and the pieces of code that print_table() and the API would print, from the same plans. A CPU's
// `table_prices` cover what Debian 12's GCC makes of each piece with verify()'s flags, and its libgcc's routines;
// "entry" carries a margin for the luck of register allocation.
#include "codegen/layouts/table/table_cost.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "codegen/layouts/table/table_plan.hpp"
#include "codegen/passes/passes.hpp"
#include "codegen/prelude/answer.hpp"
#include "codegen/prelude/leaf_tables.hpp"
#include "codegen/prelude/prelude.hpp"
#include "host/core/error.hpp"

namespace sapwood {
namespace codegen {
namespace {

/// The bytes that a field touches.
unsigned span(unsigned at, unsigned bits) { return bits == 0 ? 0 : (at % 8 + bits + 7) / 8; }

bool is_scaled(const Coding& coding) { return coding.bias != 0 || coding.shift != 0; }

class Counter {
 public:
  Counter(const Lowered& model, const std::vector<std::int32_t>& labels, const Cpu& cpu, bool confidence)
      : model_(model), cpu_(cpu), plan_(plan_table(model)), exit_(table_exit(model)) {
    if (cpu.bare_metal) result.instructions = 0;
    result.n_splits = model.n_splits();
    count_walk();
    count_trees();
    count_leaf_tables();
    use("entry", 1, 1);
    count_start(confidence && exit_.majority != 0 ? 2 : 1);
    if (model.has_classes()) count_label(labels);
    if (model.header.task == Task::classify && confidence) count_confidence();
    if (model.header.task == Task::regress) count_value();
    if (model.window) count_window(*model.window);
  }

  TableCost result;

 private:
  /// The code has so many copies of the piece, and one prediction runs each at most so often.
  void use(const char* piece, std::size_t copies, std::uint64_t runs_each) {
    const Price price = cpu_.table_prices.at(piece);
    result.flash_bytes += copies * price.bytes;
    if (result.instructions) *result.instructions += copies * runs_each * price.instructions;
  }

  /// Where there is no FPU, float arithmetic calls a library routine, which is linked once.
  void call(const char* routine, bool is_needed, std::uint64_t runs) {
    use(routine, is_needed, runs);
    if (is_needed && !routines_.insert(routine).second) result.flash_bytes -= cpu_.table_prices.at(routine).bytes;
  }

  void table(std::size_t bytes) {
    result.data_bytes += bytes;
    result.flash_bytes += bytes;
    use("array", bytes != 0, 1);
  }

  /// The bits by which a step shifts its fields, in all. An AVR shifts one bit at a time, but moves whole bytes.
  [[nodiscard]] unsigned step_shifts() const {
    const unsigned skip = plan_.payload_at() - plan_.flags_at() / 8 * 8;
    const unsigned selector = plan_.shares_tests ? 0 : plan_.tests.bits % 8;
    const unsigned missing_flag = plan_.selectors.missing_left != 0 ? plan_.selectors.feature_bits : 0;
    return skip + selector + missing_flag + plan_.tests.shift;
  }

  /// The same for a leaf, and for its vote. A field that touches five bytes is put together from two words.
  [[nodiscard]] unsigned leaf_shifts() const {
    const unsigned bits = plan_.leaves.bits;
    const auto shifts = [&](unsigned at) { return span(at, bits) > 4 ? 32 : at % 8; };
    return std::max(shifts(plan_.payload_at()), shifts(plan_.payload_at() + bits)) + plan_.leaves.shift +
           exit_.leader_bits;
  }

  void count_walk() {
    std::uint64_t steps = 0;
    for (const EditableTree& tree : model_.trees) steps += std::max(tree.depth(), 1U);
    const Selectors& selectors = plan_.selectors;
    const bool floats = model_.has_float_input();
    table(plan_.node_bytes + plan_.padding());
    table(plan_.dictionary_bytes());
    table(model_.sets.size() * set_bytes(model_));
    use("walk", 1, steps);
    use("test_byte", plan_.split_bytes[0], steps);
    use("long_skip", plan_.long_skip_bytes, steps);
    use("scaled_key", is_scaled(plan_.tests), steps);
    use("key_dictionary", !plan_.tests.dictionary.empty(), steps);
    use("test_dictionary", plan_.shares_tests, steps);
    use("float_input", floats, steps);
    use("negative_keys", floats && plan_.has_negative_keys(), steps);
    use("missing_flag", selectors.missing_left != 0, steps);
    use(floats ? "float_category" : "category", selectors.categorical != 0, steps);
    use("shifted_bit", step_shifts(), steps);
  }

  void count_trees() {
    const std::size_t n = model_.trees.size();
    const unsigned bits = plan_.leaves.bits;
    use("leaf", 1, n);
    use("leaf_byte", span(plan_.payload_at(), bits) + span(plan_.payload_at() + bits, bits), n);
    use("shifted_bit", leaf_shifts(), n);
    use("scaled_leaf", is_scaled(plan_.leaves), n);
    use("leaf_dictionary", !plan_.leaves.dictionary.empty(), n);
    use("tree_loop", n > 1, n);
    use("tree_output", has_tree_outputs(model_), n);
    use("vote", model_.form == LeafForm::label && !model_.is_one_label_tree(), n);
    use("leader", exit_.leader_bits != 0 && n > 1, n);
    use("wide_sum", model_.sum_bytes() == 8, n + model_.n_sums());
    use("tree_weight", has_tree_weights(model_), n);
    if (has_tree_weights(model_)) table(weights_bytes());
    std::vector<std::size_t> last_tree;
    measure_subtrees(plan_, model_.trees.back(), last_tree);
    if (n > 1) table(n * unsigned_bytes(plan_.node_bytes - last_tree[0]));
  }

  [[nodiscard]] std::size_t weights_bytes() const {
    return model_.trees.size() *
           unsigned_bytes(std::ranges::max_element(model_.trees, {}, &EditableTree::weight)->weight);
  }

  [[nodiscard]] std::size_t longest_run(const EditableTree& tree) const {
    std::size_t longest = 0;
    for_each_leaf(tree, [&](std::uint32_t first) {
      std::size_t length = 1;
      while (!model_.votes[first + length - 1].last) ++length;
      longest = std::max(longest, length);
    });
    return longest;
  }

  void count_leaf_tables() {
    if (model_.form == LeafForm::votes) {
      const VoteStorage storage(model_, true);
      table(model_.votes.size() * storage.head_bytes);
      table(model_.votes.size() * storage.amount_bytes);
      std::uint64_t votes = 0;
      for (const EditableTree& tree : model_.trees) votes += longest_run(tree);
      use("run_of_votes", 1, votes);
      use("shifted_bit", storage.amount_bytes == 0 ? storage.head_bits : 0, votes);
      use("wide_sum", model_.sum_bytes() == 8, votes);
    } else if (model_.form == LeafForm::reals) {
      const RealStorage storage(model_);
      const std::uint64_t values = model_.trees.size() * model_.header.n_outputs;
      table(model_.reals.size() * storage.bytes);
      use("row_of_reals", 1, values);
      count_float_sum(values);
      for (const char* routine : {"integer_to_float", "float_multiply"}) call(routine, storage.bytes < 4, values);
    }
    if (model_.form == LeafForm::real) count_float_sum(model_.trees.size());
  }

  void count_float_sum(std::uint64_t leaves) {
    call("float_add", true, (model_.compensated ? 4 : 1) * leaves);
    use("compensation", model_.compensated, leaves);
  }

  void count_start(std::size_t copies) {
    const Start start = model_.is_one_label_tree() ? Start::none : start_of(model_, true);
    // Without a majority to stop at, a shared walk starts the sums itself, through a pointer and so one by one.
    const std::size_t bytes =
        model_.n_sums() * (exit_.majority != 0 ? model_.sum_bytes() : std::max(model_.sum_bytes(), 4U));
    use("start_store", start == Start::stores ? copies * ((bytes + 3) / 4) : 0, 1);
    use("start_loop", start == Start::clear || start == Start::copy ? copies : 0, model_.n_sums());
    if (start == Start::copy) table(model_.n_sums() * model_.sum_bytes());
  }

  void count_label(const std::vector<std::int32_t>& labels) {
    table(labels.size() * label_bytes(labels));
    use("best_class", model_.limit == 0 && exit_.leader_bits == 0 && !model_.is_one_label_tree(), model_.n_sums());
    use("operating_point", model_.alarm && model_.limit == 0, model_.n_sums());
    use("wide_sum", model_.alarm && model_.limit == 0 && model_.sum_bytes() == 8, 1);
    use("shared_walk", model_.can_share_walk(), 1);
    if (exit_.n_checkpoints == 0) return;
    table(exit_.remaining.size() * unsigned_bytes(std::ranges::max(exit_.remaining)));
    use("checkpoint", 1, model_.trees.size());
    use("class_checkpoint", model_.limit == 0, exit_.remaining.size());
  }

  /// Prices the dearest link, the calibrated one, since a budget's model is calibrated after it has been sized.
  void count_confidence() {
    const std::uint32_t n = model_.header.n_outputs;
    if (model_.is_one_label_tree()) {
      // It walks the tree by itself, and counts the one vote.
      result.flash_bytes += result.flash_bytes - result.data_bytes;
      use("vote", 1, 1);
      use("start_loop", 1, n);
      use("best_class", 1, n);
    }
    use("percent", 1, 1);
    use("class_percent", 1, n);
    use("wide_percent", model_.has_wide_confidence() || n >= least_wide_classes, n + 13);
    use("wide_percent", model_.sum_bytes() == 8, n);
    use("best_class", model_.alarm.has_value(), n);
    use("shared_walk", model_.window ? 2 : 0, 1);
    // A common scale is a constant in the code, which the price of the longest table covers.
    const bool has_table = model_.has_class_scales || gets_class_scales(model_.header);
    table(sizeof(std::uint16_t) * (has_table ? n : most_class_scales));
  }

  void count_value() {
    const std::uint32_t n = model_.header.n_outputs;
    const Scaling scaling = final_scaling(model_);
    const bool offset_is_float = !model_.offsets.empty() && cpu_.double_bits < 64;
    if (offset_is_float && !float_holds_answers(model_)) {
      throw Error("the target varies too little for its size to be a float, and " + cpu_.name +
                  " has no 64-bit double; subtract a constant from the target, and train again");
    }
    table((offset_is_float ? 4 : 8) * model_.offsets.size());
    use("output_loop", n > 1, n);
    call("integer_to_float", model_.form == LeafForm::amount, n);
    call("float_divide", scaling.divides && scaling.divisor != 1, n);
    call("float_multiply", !scaling.divides && scaling.divisor != 1, n);
    const bool doubles = scaling.divisor == 0.5F && !scaling.divides;  // compilers do that by adding
    call("float_add", doubles, n);
    call("float_add", offset_is_float, n);
    call("double_add", !model_.offsets.empty(), n);
    use("exp", model_.header.link == Link::exp, n);
    use("logistic", model_.header.link == Link::logistic, n);
    if (model_.header.link != Link::median) return;
    table(4 * model_.reals.size());
    table(weights_bytes());
    use("median", 1, (model_.trees.size() + 1) * static_cast<std::size_t>(std::bit_width(model_.reals.size())));
  }

  void count_window(const FrontEnd& front_end) {
    result.window = window_cost(front_end, cpu_, std::size_t{model_.n_sums()} * model_.sum_bytes());
    result.flash_bytes += result.window.flash_bytes;
    if (result.instructions) *result.instructions += result.window.instructions;
  }

  const Lowered& model_;
  const Cpu& cpu_;
  std::set<std::string_view> routines_;
  TablePlan plan_;
  EarlyExit exit_;
};

}  // namespace
}  // namespace codegen

TableCost table_cost(const Model& model, const Description& description, Element input, const Cpu& cpu,
                     bool confidence) {
  return codegen::Counter(codegen::lower(model, input), codegen::predicted_values(model, description), cpu, confidence)
      .result;
}

}  // namespace sapwood
