// Counts the tables and the pieces of code that print_table() and the API would print, from the same plans.
#include "codegen/layouts/table/table_inventory.hpp"

#include <algorithm>
#include <bit>

#include "codegen/layouts/table/table_plan.hpp"
#include "codegen/passes/passes.hpp"
#include "codegen/prelude/answer.hpp"
#include "codegen/prelude/leaf_tables.hpp"
#include "codegen/prelude/prelude.hpp"

namespace sapwood {
namespace codegen {
namespace {

/// The bytes that a field touches.
unsigned span(unsigned at, unsigned bits) { return bits == 0 ? 0 : (at % 8 + bits + 7) / 8; }

bool is_scaled(const Coding& coding) { return coding.bias != 0 || coding.shift != 0; }

class Counter {
 public:
  Counter(const Lowered& model, const std::vector<std::int32_t>& labels)
      : model_(model), plan_(plan_table(model)), exit_(table_exit(model)) {
    result.n_splits = model.n_splits();
    count_walk();
    count_trees();
    count_leaf_tables();
    count_start();
    if (model.has_classes()) count_label(labels);
    if (model.header.task == Task::regress) count_value();
  }

  TableInventory result;

 private:
  void use(Part part, std::size_t copies, std::uint64_t runs_each) {
    TableInventory::Use& entry = result.parts[static_cast<std::size_t>(part)];
    entry.copies = std::max(entry.copies + (part < Part::float_add ? copies : 0), copies);  // a routine is linked once
    entry.runs += copies * runs_each;
  }

  void table(std::size_t bytes) {
    result.data_bytes += bytes;
    use(Part::array, bytes != 0, 1);
  }

  void count_walk() {
    std::uint64_t steps = 0;
    for (const EditableTree& tree : model_.trees) steps += std::max(tree.depth(), 1U);
    const Selectors& selectors = plan_.selectors;
    const bool floats = model_.has_float_input();
    table(plan_.node_bytes + plan_.padding());
    table(plan_.dictionary_bytes());
    table(model_.sets.size() * set_bytes(model_));
    use(Part::walk, 1, steps);
    use(Part::test_byte, plan_.split_bytes[0], steps);
    use(Part::long_skip, plan_.long_skip_bytes, steps);
    use(Part::scaled_key, is_scaled(plan_.tests), steps);
    use(Part::key_dictionary, !plan_.tests.dictionary.empty(), steps);
    use(Part::test_dictionary, plan_.shares_tests, steps);
    use(Part::float_input, floats, steps);
    use(Part::negative_keys, floats && plan_.has_negative_keys(), steps);
    use(Part::missing_flag, selectors.missing_left != 0, steps);
    use(floats ? Part::float_category : Part::category, selectors.categorical != 0, steps);
  }

  void count_trees() {
    const std::size_t n = model_.trees.size();
    const unsigned bits = plan_.leaves.bits;
    use(Part::leaf, 1, n);
    use(Part::leaf_byte, span(plan_.payload_at(), bits) + span(plan_.payload_at() + bits, bits), n);
    use(Part::scaled_leaf, is_scaled(plan_.leaves), n);
    use(Part::leaf_dictionary, !plan_.leaves.dictionary.empty(), n);
    use(Part::tree_loop, n > 1, n);
    use(Part::tree_output, has_tree_outputs(model_), n);
    use(Part::vote, model_.form == LeafForm::label && n > 1, n);
    use(Part::leader, exit_.leader_bits != 0 && n > 1, n);
    use(Part::wide_sum, model_.sum_bytes() == 8, n + model_.n_sums());
    use(Part::tree_weight, has_tree_weights(model_), n);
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
      use(Part::run_of_votes, 1, votes);
      use(Part::wide_sum, model_.sum_bytes() == 8, votes);
    } else if (model_.form == LeafForm::reals) {
      const RealStorage storage(model_);
      const std::uint64_t values = model_.trees.size() * model_.header.n_outputs;
      table(model_.reals.size() * storage.bytes);
      use(Part::row_of_reals, 1, values);
      count_float_sum(values);
      for (const Part part : {Part::integer_to_float, Part::float_multiply}) use(part, storage.bytes < 4, values);
    }
    if (model_.form == LeafForm::real) count_float_sum(model_.trees.size());
  }

  void count_float_sum(std::uint64_t leaves) {
    use(Part::float_add, 1, (model_.compensated ? 4 : 1) * leaves);
    use(Part::compensation, model_.compensated, leaves);
  }

  void count_start() {
    const Start start = model_.is_one_label_tree() ? Start::none : start_of(model_, true);
    use(Part::entry, 1, 1);
    use(Part::start_store, start == Start::stores ? (model_.n_sums() * model_.sum_bytes() + 3) / 4 : 0, 1);
    use(Part::start_loop, start == Start::clear || start == Start::copy, model_.n_sums());
    if (start == Start::copy) table(model_.n_sums() * model_.sum_bytes());
  }

  void count_label(const std::vector<std::int32_t>& labels) {
    table(labels.size() * label_bytes(labels));
    use(Part::best_class, model_.limit == 0 && exit_.leader_bits == 0 && !model_.is_one_label_tree(), model_.n_sums());
    if (exit_.n_checkpoints == 0) return;
    table(exit_.remaining.size() * unsigned_bytes(std::ranges::max(exit_.remaining)));
    use(Part::checkpoint, 1, model_.trees.size());
    use(Part::class_checkpoint, model_.limit == 0, exit_.remaining.size());
  }

  void count_value() {
    const std::uint32_t n = model_.header.n_outputs;
    const Scaling scaling = final_scaling(model_);
    table(8 * model_.offsets.size());
    use(Part::output_loop, n > 1, n);
    use(Part::integer_to_float, model_.form == LeafForm::amount, n);
    use(Part::float_divide, scaling.divides && scaling.divisor != 1, n);
    use(Part::float_multiply, !scaling.divides && scaling.divisor != 1, n);
    const bool doubles = scaling.divisor == 0.5F && !scaling.divides;  // compilers do that by adding
    use(Part::float_add, doubles, n);
    use(Part::double_add, !model_.offsets.empty(), n);
    if (model_.header.link != Link::median) return;
    table(4 * model_.reals.size());
    table(weights_bytes());
    use(Part::median, 1, (model_.trees.size() + 1) * std::bit_width(model_.reals.size()));
  }

  const Lowered& model_;
  TablePlan plan_;
  EarlyExit exit_;
};

}  // namespace
}  // namespace codegen

TableInventory table_inventory(const Model& model, const Description& description, Element input) {
  return codegen::Counter(codegen::lower(model, input), codegen::predicted_values(model, description)).result;
}

}  // namespace sapwood
