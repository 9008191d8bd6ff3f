// Walks complete arrays one tree at a time, on any CPU.
#include <fmt/format.h>

#include "codegen/layouts/arrays/arrays.hpp"
#include "codegen/layouts/arrays/byte_trees.hpp"
#include "codegen/layouts/arrays/scalar.c.hpp"

namespace sapwood::codegen {
namespace {

/// A check takes about half the instructions of a tree, and four bytes.
constexpr std::size_t least_trees_a_check = 8;
constexpr std::size_t most_scalar_checks = 16;

/// Leaves out the checkpoints that come too early for any row to be decided.
EarlyExit scalar_exit(const Lowered& model, const ArrayPlan& plan) {
  EarlyExit exit = array_exit(model, plan, std::max(least_trees_a_check, plan.trees.size() / most_scalar_checks));
  std::erase_if(exit.remaining, [&](std::uint64_t remaining) {
    return model.greatest_sum - remaining < model.limit && model.start[0] + remaining >= model.limit;
  });
  exit.n_checkpoints = exit.remaining.size();
  return exit;
}

std::string print_scalar_keys(const Job& job, const ArrayPlan& plan) {
  const Slot n("n", plan.numeric.size());
  std::string body =
      job.print(job.model.has_float_input() ? scalar_float_key_text : "keys[f] = x[@@_READ(@_numeric, f)];");
  if (plan.has_low_keys) body += job.print(scalar_low_key_text, {n});
  return print_make_keys(job, plan, job.print(scalar_keys_text, {n, {"body", body}}));
}

std::string print_scalar_descent(const Job& job, const ArrayPlan& plan) {
  std::string levels;
  for (unsigned level = 0; level < plan.depth; ++level) levels += job.print("node = @_descend(keys, node);\n");
  const std::string category = job.print(scalar_category_text, {{"first", plan.first_category_column()}});
  // A difference's sign takes fewer instructions than a comparison, but could overflow with 32 bits.
  const char* side = plan.key.bytes == 4 ? "(uint32_t)(key > threshold)" : "((uint32_t)(threshold - key) >> 31)";
  return job.print(scalar_walk_text, {{"category", plan.categorical.empty() ? "" : category},
                                      {"side", side},
                                      {"n", plan.trees.size()},
                                      {"levels", levels},
                                      {"first_leaf", plan.first_leaf()}}) +
         (plan.high_leaves.empty() ? "" : job.print(scalar_wide_leaf_text));
}

/// The loops over the trees. Tree number `t` is also `tree`: its address if the trees are bytes, and otherwise `t`
/// again.
class ScalarPrinter {
 public:
  ScalarPrinter(const Job& job, const ArrayPlan& plan)
      : job_(job),
        print_(job.print),
        plan_(plan),
        bytes_(plan_byte_trees(job.model, plan)),
        exit_(scalar_exit(job.model, plan)),
        accumulator_(job, exit_) {}

  [[nodiscard]] LayoutCode print() const {
    const std::string end = tree_at(std::to_string(plan_.trees.size()));
    const std::string prologue = print_(scalar_start_text, {{"type", tree_type()}, {"first", tree_at("0")}});
    LayoutCode code = accumulator_.functions(prologue + keys_prologue(job_, plan_), loops(false, end),
                                             exit_.n_checkpoints != 0 ? checked_loops() : loops(true, end));
    code.definitions.insert(0, walk());
    return code;
  }

 private:
  [[nodiscard]] std::string walk() const {
    if (bytes_) return print_byte_trees(job_, plan_, *bytes_) + print_tree_terms(job_, plan_);
    return print_array_tables(job_, plan_) + print_scalar_keys(job_, plan_) + print_scalar_descent(job_, plan_);
  }

  [[nodiscard]] std::string tree_type() const { return print_(bytes_ ? "@_address_t" : "uint32_t"); }

  [[nodiscard]] std::string tree_at(const std::string& number) const {
    return bytes_ ? print_("@_tree(${t})", {{"t", number}}) : number;
  }

  [[nodiscard]] std::string loop(bool for_class, const std::string& end, const std::string& also,
                                 std::string_view leaf) const {
    const TreeTerms tree = array_terms(job_, plan_, print_(leaf));
    return print_(scalar_loop_text,
                  {{"end", end},
                   {"also", also},
                   {"body", for_class ? accumulator_.add_for_class(tree, true) : accumulator_.add(tree)},
                   {"step", bytes_ ? bytes_->bytes.size() / plan_.trees.size() : 1}});
  }

  /// Adds the trees up to `end`: those with wide leaves, and the others.
  [[nodiscard]] std::string loops(bool for_class, const std::string& end) const {
    const std::string_view wide = "@_wide_leaf(@_walk(keys, tree))";
    const std::string_view narrow =
        bytes_ ? "@_leaf(@_walk(keys, tree))" : "@@_READ(@_leaf_values, @_walk(keys, tree))";
    const std::size_t n_wide = plan_.n_wide_trees();
    if (n_wide == 0) return loop(for_class, end, "", narrow);
    if (n_wide == plan_.trees.size()) return loop(for_class, end, "", wide);
    return loop(for_class, end, " && tree < " + tree_at(std::to_string(n_wide)), wide) +
           loop(for_class, end, "", narrow);
  }

  [[nodiscard]] std::string checked_loops() const {
    return print_(scalar_checked_loop_text,
                  {{"n_checkpoints", exit_.n_checkpoints},
                   {"type", tree_type()},
                   {"end", tree_at(fmt::format("{} - {} * left", plan_.trees.size(), exit_.period))},
                   {"loops", loops(true, "end")},
                   {"check", accumulator_.check("left")}});
  }

  const Job& job_;
  const Printer& print_;
  const ArrayPlan& plan_;
  std::optional<ByteTrees> bytes_;
  EarlyExit exit_;
  Accumulator accumulator_;
};

}  // namespace

LayoutCode print_scalar_walk(const Job& job, const ArrayPlan& plan) { return ScalarPrinter(job, plan).print(); }

std::size_t scalar_table_bytes(const Lowered& model, const ArrayPlan& plan) {
  const std::optional<ByteTrees> trees = plan_byte_trees(model, plan);
  return (trees ? trees->table_bytes(plan) : plan.bytes()) + bytes_of(scalar_exit(model, plan).remaining);
}

}  // namespace sapwood::codegen
