// The vector layout's prediction of 64 rows at a time: crowns on vectors of bytes, and walks for what lies below.
#include <algorithm>

#include "codegen/api/api.hpp"
#include "codegen/layouts/vector/crown_plan.hpp"
#include "codegen/layouts/vector/vector.hpp"

namespace sapwood::codegen {
namespace {

constexpr std::size_t block_rows = 64;
/// Half of the smallest stack that a common C library gives a thread (musl's).
constexpr std::size_t most_stack_bytes = std::size_t{64} * 1024;

constexpr std::string_view blocks_text = R"(
#ifdef @@_PARTS
/* A block of 64 rows passes the top ${levels} levels of a tree, its crown, with one byte for each row: a feature's rank
 * among the crowns' thresholds, less 128. A ruler gives those ranks. Its marks are in up to 16 groups: each halving
 * narrows down a row's group, and each round then counts one mark of that group. */
${tables}

@@_INLINE void @_split_key(const int32_t *keys, @_bytes_t *key) {
  @_split(keys, key);
  @@_EACH_OF_FOUR(if (i < 3) { key[i] = @_plus(key[i], @_repeat(0x80808080u)); })
}

/* -1 where a key is above its group's mark. Both are four signed bytes, the lowest first, and the verdict of the
 * lower bytes settles a tie. */
@@_INLINE @_bytes_t @_passes(const @_bytes_t *key, const int8_t *marks, @_bytes_t group) {
  @_bytes_t verdict = @_above(key[0], @_pick(marks, group));
  verdict = @_above(@_minus(key[1], @_pick(marks + 16, group)), verdict);
  verdict = @_above(@_minus(key[2], @_pick(marks + 32, group)), verdict);
  return @_above(@_minus(key[3], @_pick(marks + 48, group)), verdict);
}

/* Ranks 64 keys on the ruler `at`, and returns the next ruler's marks. */
@@_INLINE const int8_t *@_rank(const int32_t *keys, size_t at, const int8_t *marks, @_bytes_t *ranks) {
  @_bytes_t key[@@_PARTS][4], group[@@_PARTS], rank[@@_PARTS];
  @@_EACH_PART(@_split_key(keys + i * (64 / @@_PARTS), key[i]); group[i] = @_repeat(0))
  for (size_t k = @_halvings[at]; k > 0; --k, marks += 64) {
    @@_EACH_PART(group[i] = @_minus(@_plus(group[i], group[i]), @_passes(key[i], marks, group[i])))
  }
  @@_EACH_PART(rank[i] = @_pick(marks, group[i]))
  marks += 16;
  for (size_t k = @_rounds[at]; k > 0; --k, marks += 64) {
    @@_EACH_PART(rank[i] = @_minus(rank[i], @_passes(key[i], marks, group[i])))
  }
  @@_EACH_PART(ranks[i] = rank[i])
  return marks;
}

@@_OUTLINE void @_load_block(const @_input_t *rows, @_bytes_t *ranks${keys_parameter}) {
  const int8_t *marks = @_marks;
  for (size_t f = 0, at = 0; f < ${n_numeric}; ++f) {
    int32_t column[64];
    for (size_t r = 0; r < 64; r += ${lanes}) {
      ${read}
    }
    ${convert}
    for (const size_t end = at + @_rulers[f]; at < end; ++at) {
      marks = @_rank(column, at, marks, ranks);
      ranks += @@_PARTS;
      ${low_ranks}
    }
  }
  ${other_keys}
}

/* Each of these gives, for the subtree of so many levels at node n, minus the number of exits to a row's right. */
@@_INLINE void @_levels_1(const @_bytes_t *ranks, size_t crown, size_t n, @_bytes_t *out) {
  const @_bytes_t *rank = ranks + (size_t)@_columns[crown + n] * @@_PARTS, limit = @_repeat(@_limits[crown + n]);
  @@_EACH_PART(out[i] = @_above(limit, rank[i]))
}
${subtrees}

@@_OUTLINE void @_find_exits(const @_bytes_t *ranks, size_t tree, @_bytes_t *exits) {
  @_bytes_t found[@@_PARTS];
  @_levels_${levels}(ranks, tree * ${crown_size}, 0, found);
  @@_EACH_PART(exits[i] = @_plus(found[i], @_repeat(${last_exit})))
}

@@_OUTLINE void @_add_tree(size_t t, const unsigned char *taken, @_sum_t (*sums)[${n_sums}]${keys_parameter}) {
  const ${exit_type} *exits = @_exits + t * (${crown_size} + 1);
  for (size_t r = 0; r < 64; r += ${lanes}, taken += ${lanes}, sums += ${lanes}) {
    ${finish}
  }
}

/* Each tree asks for a share of the next block's cache lines, so that they arrive while this block is worked on. */
@@_INLINE void @_fetch_share(const @_input_t *rows, size_t t) {
  for (size_t line = t; line < @@_N_FEATURES * sizeof *rows; line += ${n_trees}) {
    @_fetch((const char *)rows + 64 * line);
  }
}

@@_LOCAL size_t @_predict_blocks(const @_input_t *rows, size_t n_rows, ${result} *out) {
  @_bytes_t ranks[${rank_columns} * @@_PARTS], exits[@@_PARTS];
  @_sum_t sums[64][${n_sums}];
  ${keys}
  size_t done = 0;
  for (; n_rows - done >= 64; done += 64) {
    @_load_block(rows + done * @@_N_FEATURES, ranks${keys_argument});
    for (size_t r = 0; r < 64; ++r) {
      @_start_sums(sums[r]);
    }
    for (size_t t = 0; t < ${n_trees}; ++t) {
      if (n_rows - done >= 128) {
        @_fetch_share(rows + (done + 64) * @@_N_FEATURES, t);
      }
      @_find_exits(ranks, t, exits);
      @_add_tree(t, (const unsigned char *)exits, sums${keys_argument});
    }
    for (size_t r = 0; r < 64; ++r) {
      @_answer(sums[r], out + (done + r)${out_stride});
    }
  }
  return done;
}

#undef @@_PARTS
#undef @@_EACH_PART
#else
@@_INLINE size_t @_predict_blocks(const @_input_t *rows, size_t n_rows, ${result} *out) {
  (void)rows, (void)n_rows, (void)out;
  return 0;
}
#endif
#undef @@_EACH_OF_FOUR
)";

constexpr std::string_view subtree_text = R"(
@@_INLINE void @_levels_${levels}(const @_bytes_t *ranks, size_t crown, size_t n, @_bytes_t *out) {
  const @_bytes_t minus_half = @_repeat(${minus_half});
  @_bytes_t left[@@_PARTS], right[@@_PARTS];
  @_levels_${below}(ranks, crown, 2 * n + 1, left);
  @_levels_${below}(ranks, crown, 2 * n + 2, right);
  const @_bytes_t *rank = ranks + (size_t)@_columns[crown + n] * @@_PARTS, limit = @_repeat(@_limits[crown + n]);
  @@_EACH_PART(out[i] = @_least(right[i], @_both(@_above(limit, rank[i]), @_plus(left[i], minus_half))))
}
)";

constexpr std::string_view low_ranks_text =
    R"(/* Only NaN passes the last mark. The second column has it below all the others. */
const @_bytes_t last = @_repeat(0x01010101u * (@_sizes[at] ^ 0x80u)), *high = ranks - @@_PARTS;
const @_bytes_t back = @_repeat(0x01010101u * (255u - @_sizes[at]));
@@_EACH_PART(ranks[i] = @_plus(high[i], @_both(@_above(high[i], last), back)))
ranks += @@_PARTS;
)";

constexpr std::string_view category_keys_text = R"(for (size_t f = 0; f < ${n}; ++f) {
  for (size_t r = 0; r < 64; ++r) {
    keys[(f + ${first}) * 64 + r] = @_category(@_read(rows + r * @@_N_FEATURES + @_categorical[f]));
  }
}
)";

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
    const ResultShape shape(job_.model);
    const std::string keys = "uint32_t keys[" + std::to_string(walk_.n_columns()) + " * 64];";
    const std::string_view read =
        "column[r + ${lane}] = @_read(rows + (r + ${lane}) * @@_N_FEATURES + @_numeric[f]);\n";
    return print_(vector_instructions()) +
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
                                {"crown_size", n_exits() - 1},
                                {"last_exit", repeated(n_exits() - 1)},
                                {"result", print_(shape.type)},
                                {"rank_columns", rank_columns()},
                                {"n_sums", job_.model.n_sums()},
                                {"n_trees", walk_.roots.size()},
                                {"finish", finish()},
                                {"exit_type", unsigned_type(unsigned_bytes(std::ranges::max(exits_)))},
                                {"out_stride", shape.count.empty() ? "" : print_(" * " + shape.count)}});
  }

 private:
  [[nodiscard]] std::size_t rank_columns() const { return plan_.rounds.size() * walk_.keys_per_feature; }
  [[nodiscard]] int n_exits() const { return 1 << plan_.levels; }

  [[nodiscard]] std::string tables() const {
    std::vector<std::string> marks(plan_.marks.size());
    std::ranges::transform(plan_.marks, marks.begin(), signed_literal);
    std::vector<std::string> limits(plan_.limits.size());
    std::ranges::transform(plan_.limits, limits.begin(), repeated);
    return print_.array("@_rulers", plan_.rulers) + print_.array("@_halvings", plan_.halvings) +
           print_.array("@_rounds", plan_.rounds) +
           (job_.model.has_float_input() ? print_.array("@_sizes", plan_.sizes) : "") +
           print_.array("int8_t", "@_marks", marks) + print_.array("@_columns", plan_.columns) +
           print_.array("uint32_t", "@_limits", limits) + print_.array("@_exits", exits_) +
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
  CrownPlan plan_;
  bool walks_on_;
  /// Nodes or, if no tree goes on below its crown, the leaves' words.
  std::vector<std::uint64_t> exits_;
};

}  // namespace

std::string print_blocks(const Job& job, const WalkPlan& walk) {
  const BlockPrinter printer(job, walk);
  return printer.is_worthwhile() ? printer.print() : "";
}

}  // namespace sapwood::codegen
