// The vector layout's prediction of 64 rows at a time: the top levels on vectors of bytes, and walks for what lies
// below.
#include <algorithm>

#include "codegen/interface/output_functions.hpp"
#include "codegen/layouts/vector/blocks.c.hpp"
#include "codegen/layouts/vector/instructions.c.hpp"
#include "codegen/layouts/vector/top_levels.hpp"
#include "codegen/layouts/vector/vector.hpp"

namespace sapwood::codegen {
namespace {

constexpr std::size_t block_rows = 64;
/// Half of the smallest stack that a common C library gives a thread (musl's).
constexpr std::size_t most_stack_bytes = std::size_t{64} * 1024;

/// A word with the byte in all four places, which a vector can be filled with straight from memory.
std::string repeated(int byte) { return hex_literal(0x01010101U * static_cast<std::uint8_t>(byte)); }

class BlockPrinter {
 public:
  BlockPrinter(const Job& job, const WalkPlan& walk)
      : job_(job), print_(job.print), walk_(walk), plan_(walk), walks_on_(std::ranges::max(plan_.steps_left) > 0) {
    for (const std::uint32_t at : plan_.exits) exits_.push_back(walks_on_ ? at : walk.nodes[at].key);
  }

  [[nodiscard]] bool is_worthwhile() const {
    const std::size_t row_bytes = rank_columns() + job_.model.n_sums() * job_.model.sum_bytes() +
                                  (walks_on_ ? sizeof(std::int32_t) * walk_.n_columns() : 0);
    return block_rows * row_bytes <= most_stack_bytes && rank_columns() != 0;
  }

  [[nodiscard]] std::string print() const {
    const OutputFunction predict = output_functions(job_.model.header)[0];
    const std::string keys = "uint32_t keys[" + std::to_string(walk_.n_columns()) + " * 64];";
    const std::string_view read =
        "column[r + ${lane}] = @_read(rows + (r + ${lane}) * @@_N_FEATURES + @_numeric[f]);\n";
    return print_(instructions_text) +
           print_(blocks_text, {{"levels", plan_.levels},
                                {"tables", tables()},
                                {"keys_parameter", walks_on_ ? ", uint32_t *keys" : ""},
                                {"keys_argument", walks_on_ ? ", keys" : ""},
                                {"keys", walks_on_ ? keys : ""},
                                {"n_numeric", walk_.numeric.size()},
                                {"lanes", n_lanes},
                                {"read", for_lanes(job_, read)},
                                {"convert", convert()},
                                {"low_ranks", job_.model.has_float_input() ? print_(low_ranks_text) : ""},
                                {"other_keys", other_keys()},
                                {"subtrees", subtrees()},
                                {"top_size", n_exits() - 1},
                                {"last_exit", repeated(n_exits() - 1)},
                                {"result", print_(predict.type)},
                                {"rank_columns", rank_columns()},
                                {"n_sums", job_.model.n_sums()},
                                {"n_trees", walk_.roots.size()},
                                {"finish", finish()},
                                {"exit_type", unsigned_type(unsigned_bytes(std::ranges::max(exits_)))},
                                {"out_stride", predict.count.empty() ? "" : print_(" * " + predict.count)}});
  }

 private:
  [[nodiscard]] std::size_t rank_columns() const { return plan_.rounds.size() * walk_.keys_per_feature; }
  [[nodiscard]] int n_exits() const { return 1 << plan_.levels; }

  [[nodiscard]] std::string tables() const {
    return print_.array("@_quantisers", plan_.quantisers) + print_.array("@_halvings", plan_.halvings) +
           print_.array("@_rounds", plan_.rounds) +
           (job_.model.has_float_input() ? print_.array("@_sizes", plan_.sizes) : "") +
           print_.array("int8_t", "@_thresholds", literals(plan_.thresholds, signed_literal)) +
           print_.array("@_columns", plan_.columns) +
           print_.array("uint32_t", "@_limits", literals(plan_.limits, repeated)) + print_.array("@_exits", exits_) +
           (walks_on_ ? print_.array("@_steps_left", plan_.steps_left) : "");
  }

  [[nodiscard]] std::string convert() const {
    const auto each_row = [&](const std::string& statement) {
      return print_("for (size_t r = 0; r < 64; ++r) {\n  " + statement + "\n}\n");
    };
    if (!job_.model.has_float_input())
      return walks_on_ ? each_row("keys[(f + 1) * 64 + r] = @_unsigned(column[r]);") : "";
    if (!walks_on_) return each_row("column[r] = @_key(column[r]);");
    return each_row(
        "column[r] = @_key(column[r]);\n  keys[(2 * f + 1) * 64 + r] = @_unsigned(column[r]);\n"
        "  keys[(2 * f + 2) * 64 + r] = @_low_key(@_unsigned(column[r]));");
  }

  [[nodiscard]] std::string other_keys() const {
    if (!walks_on_) return "";
    std::string least = "for (size_t r = 0; r < 64; ++r) {\n  keys[r] = 0;\n}\n";
    if (walk_.categorical.empty()) return least;
    return least +
           print_(category_keys_text, {{"n", walk_.categorical.size()}, {"first", walk_.first_category_column()}});
  }

  [[nodiscard]] std::string subtrees() const {
    std::string text;
    for (std::uint32_t below = 1; below < plan_.levels; ++below) {
      text += print_(subtree_text, {{"levels", below + 1}, {"below", below}, {"minus_half", repeated(-(1 << below))}});
    }
    return text;
  }

  /// A block's sums are stored after each tree, so no flag can regroup them. A plain float sum therefore needs no
  /// @_rounded, which would keep some compilers from adding the lanes as one vector.
  [[nodiscard]] std::string add(const std::string& leaf) const {
    if (job_.model.form != LeafForm::real || job_.model.compensated) {
      return for_lanes(job_, "@_add(sums[${lane}], t, " + leaf + ");\n");
    }
    return print_("@_cell_t leaf;\n") + for_lanes(job_, "leaf.word = " + leaf + ";\nsums[${lane}][0] += leaf.real;\n");
  }

  [[nodiscard]] std::string finish() const {
    const std::string exit = "exits[taken[${lane}]]";
    if (!walks_on_) return add(exit);
    return for_lanes(job_, "size_t at${lane} = " + exit + ";\n") +
           print_steps(job_, walk_, n_lanes, print_("@_steps_left[t]"), "keys + ${lane}, 64") +
           add("@_nodes[at${lane}].key") + "keys += " + std::to_string(n_lanes) + ";";
  }

  const Job& job_;
  const Printer& print_;
  const WalkPlan& walk_;
  TopLevels plan_;
  bool walks_on_;
  /// Nodes or, if no tree goes on below its top levels, the leaves' words.
  std::vector<std::uint64_t> exits_;
};

}  // namespace

std::string print_blocks(const Job& job, const WalkPlan& walk) {
  const BlockPrinter printer(job, walk);
  return printer.is_worthwhile() ? printer.print() : "";
}

}  // namespace sapwood::codegen
