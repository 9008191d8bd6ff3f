// The table layout: packed splits, and one loop that walks them.
#include "codegen/layouts/table_data.hpp"
#include "codegen/layouts/tally.hpp"

namespace sapwood::codegen {
namespace {

constexpr std::string_view data_text = R"(
/* Each tree's splits, in preorder. A split takes ${sizes} bytes if it has no leaf, one or two. From bit 0 it holds
 * its test (${test_bits} bits), a flag for each child that is a leaf, and then those leaves (${leaf_bits} bits each) or else the size
 * of its left subtree. */
${data}
)";

constexpr std::string_view walk_text = R"(
/* Returns the field of the leaf that the row reaches from the split at p. */
@@_INLINE uint32_t @_walk(const @_input_t *x, const uint8_t *p) {
  for (;;) {
    const uint32_t shape = ${shape};
    ${test}
    ${value}
    if ((shape & ${either}) == 0) {
      const uint32_t skip = ${skip};
      ${jump}
    } else {
      if (value <= key) {
        if (shape & ${left}) {
          break;
        }
      } else if (shape & ${right}) {
        if (!(shape & ${left})) {
          break;
        }
        return ${second_leaf};
      }
      p += ${one_leaf_bytes};
    }
  }
  return ${first_leaf};
}

@@_INLINE ${type} @_leaf(uint32_t field) {
  ${decode}
}
)";

constexpr std::string_view shared_test_text = R"(const uint32_t test = ${field};
const uint32_t selector = @_selectors[test];
int32_t key = (int32_t)@_keys[test];
)";

constexpr std::string_view own_test_text = R"(const uint32_t selector = ${selector};
int32_t key = (int32_t)(${key});
)";

constexpr std::string_view float_value_text = R"(/* Floats are compared as integers, with NaN beyond one end. */
const @_cell_t *cell = (const @_cell_t *)x + ${feature};
int32_t value = cell->bits;
${negative}
if ((cell->word << 1) > 0xFF000000u) {
  value = ${missing};
}
)";

constexpr std::string_view negative_text = R"(const int32_t sign = -(int32_t)(cell->word >> 31);
value = ((value & INT32_MAX) ^ sign) - sign;
)";

constexpr std::string_view category_text = R"(if (selector & ${flag}) {
  /* The key names the categories that go where missing values do not. */
  value = @_in_set(${raw}, (uint32_t)key) == ${missing_left};
  key = 0;
}
)";

constexpr std::string_view jump_text = R"(p += ${bytes};
if (value > key) {
  p += skip;
}
)";

constexpr std::string_view long_jump_text = R"(if (skip != 0) {
  if (value > key) {
    p += skip;
  }
  p += ${bytes};
} else {
  if (value > key) {
    p += ${long_skip};
  }
  p += ${long_bytes};
}
)";

constexpr std::string_view loop_text = R"(for (uint32_t t = 0; t < ${n}; ++t) {
  ${body}
}
)";

// A counter, since t % n would need a division.
constexpr std::string_view output_loop_text =
    R"(for (uint32_t t = 0, k = 0; t < ${n}; ++t, k = k == ${last} ? 0 : k + 1) {
  ${body}
}
)";

/// Up to four bytes from p[first] on, as a little-endian number. Compilers make one load of this where they may.
std::string bytes_at(unsigned first, unsigned count) {
  std::string text = "(uint32_t)p[" + std::to_string(first) + "]";
  for (unsigned i = 1; i < count; ++i) {
    text += " | ((uint32_t)p[" + std::to_string(first + i) + "] << " + std::to_string(8 * i) + ")";
  }
  return count > 1 ? "(" + text + ")" : text;
}

std::string bits_of(std::string word, unsigned word_bits, unsigned at, unsigned bits) {
  if (at != 0) word = "(" + word + " >> " + std::to_string(at) + ")";
  return at + bits < word_bits && bits < 32 ? "(" + word + " & " + hex_literal((1U << bits) - 1) + ")" : word;
}

std::string field(unsigned at, unsigned bits) {
  if (bits == 0) return "0u";
  const unsigned count = (at % 8 + bits + 7) / 8;
  if (count <= 4) return bits_of(bytes_at(at / 8, count), 8 * count, at % 8, bits);
  const unsigned low = 32 - at % 8;
  return "(" + field(at, low) + " | (" + field(at + low, bits - low) + " << " + std::to_string(low) + "))";
}

class WalkPrinter {
 public:
  WalkPrinter(const Job& job, const TablePlan& plan)
      : print_(job.print), model_(job.model), plan_(plan), shape_at_(plan.flags_at() / 8 * 8) {}

  [[nodiscard]] std::string print() const {
    const unsigned left = 1U << (plan_.flags_at() - shape_at_);
    const std::string jump = print_(plan_.long_skip_bytes != 0 ? long_jump_text : jump_text,
                                    {{"bytes", plan_.split_bytes[0]},
                                     {"long_skip", bytes_at(plan_.split_bytes[0], plan_.long_skip_bytes)},
                                     {"long_bytes", plan_.split_bytes[0] + plan_.long_skip_bytes}});
    return print_(walk_text, {{"shape", bytes_at(shape_at_ / 8, shape_bits() / 8)},
                              {"test", test()},
                              {"value", value()},
                              {"either", hex_literal(3 * left)},
                              {"left", hex_literal(left)},
                              {"right", hex_literal(2 * left)},
                              {"skip", head_field(plan_.payload_at(), plan_.skip_bits)},
                              {"jump", jump},
                              {"one_leaf_bytes", plan_.split_bytes[1]},
                              {"first_leaf", field(plan_.payload_at(), plan_.leaves.bits)},
                              {"second_leaf", field(plan_.payload_at() + plan_.leaves.bits, plan_.leaves.bits)},
                              {"type", model_.form == LeafForm::real ? "float" : "uint32_t"},
                              {"decode", decode_leaf()}});
  }

 private:
  /// `shape` is the bytes from the flags to the end of a split with no leaf.
  [[nodiscard]] unsigned shape_bits() const { return 8 * plan_.split_bytes[0] - shape_at_; }

  /// A field, out of `shape` if it lies there.
  [[nodiscard]] std::string head_field(unsigned at, unsigned bits) const {
    return at >= shape_at_ && bits != 0 ? bits_of("shape", shape_bits(), at - shape_at_, bits) : field(at, bits);
  }

  [[nodiscard]] std::string decoded(const Coding& coding, const std::string& dictionary, std::string text) const {
    if (!coding.dictionary.empty()) return print_(dictionary) + "[" + text + "]";
    if (coding.shift != 0) text = "(" + text + " << " + std::to_string(coding.shift) + ")";
    return coding.bias != 0 ? text + " + " + hex_literal(static_cast<std::uint32_t>(coding.bias)) : text;
  }

  [[nodiscard]] std::string test() const {
    const std::string first = head_field(0, plan_.tests.bits);
    if (plan_.shares_tests) return print_(shared_test_text, {{"field", first}});
    return print_(own_test_text, {{"selector", head_field(plan_.tests.bits, plan_.selectors.bits)},
                                  {"key", decoded(plan_.tests, "@_keys", first)}});
  }

  [[nodiscard]] std::string value() const {
    const Selectors& selectors = plan_.selectors;
    const std::string feature = bits_of("selector", selectors.bits, 0, selectors.feature_bits);
    const std::string flag = "(selector & " + hex_literal(selectors.missing_left) + ")";
    const bool varies = selectors.missing_left != 0;
    std::string text = "int32_t value = x[" + feature + "];\n";
    if (model_.has_float_input()) {
      // A sum and not a choice, around which compilers would copy the rest of the loop.
      const std::string left = bits_of("selector", selectors.bits, selectors.feature_bits, 1);
      const std::string missing = varies                       ? "(int32_t)(0x7FFFFFFFu + " + left + ")"
                                  : selectors.all_missing_left ? "INT32_MIN"
                                                               : "INT32_MAX";
      text = print_(float_value_text, {{"feature", feature},
                                       {"negative", plan_.has_negative_keys() ? std::string(negative_text) : ""},
                                       {"missing", missing}});
    }
    if (selectors.categorical == 0) return text;
    return text + print_(category_text, {{"flag", hex_literal(selectors.categorical)},
                                         {"raw", model_.has_float_input() ? "cell->word" : "value"},
                                         {"missing_left", varies                       ? "(" + flag + " != 0)"
                                                          : selectors.all_missing_left ? "1"
                                                                                       : "0"}});
  }

  [[nodiscard]] std::string decode_leaf() const {
    const std::string word = decoded(plan_.leaves, "@_leaf_values", "field");
    if (model_.form != LeafForm::real) return "return " + word + ";";
    return print_("@_cell_t cell;\ncell.word = ${word};\nreturn cell.real;", {{"word", word}});
  }

  const Printer& print_;
  const Lowered& model_;
  const TablePlan& plan_;
  unsigned shape_at_;
};

std::string over_trees(const Job& job, const std::string& body) {
  const Lowered& model = job.model;
  if (model.trees.size() == 1) return body;
  return job.print(has_tree_outputs(model) ? output_loop_text : loop_text,
                   {{"n", model.trees.size()}, {"last", model.n_sums() - 1}, {"body", body}});
}

std::string checkpoints(const Job& job, const Tally& tally, const EarlyExit& exit) {
  if (exit.n_checkpoints == 0) return "";
  const std::string period = unsigned_literal(exit.period);
  return job.print("const uint32_t left = ${n} - t;\n", {{"n", job.model.trees.size()}}) +
         tally.check("left / " + period + " - 1",
                     "left % " + period + " == 0 && left <= " + unsigned_literal(exit.n_checkpoints * exit.period));
}

}  // namespace

LayoutCode print_table(const Job& job) {
  const Lowered& model = job.model;
  const TablePlan plan = plan_table(model);
  const EarlyExit exit = table_exit(model);
  const Tally tally(job, exit);
  const bool one_tree = model.trees.size() == 1;
  const TreeTerms tree{job.print(one_tree ? "@_leaf(@_walk(x, @_nodes))" : "@_leaf(@_walk(x, @_nodes + @_roots[t]))"),
                       one_tree ? "0" : "t", has_tree_outputs(model) ? "k" : "0",
                       has_tree_weights(model) ? job.print("@_weights[t]") : unsigned_literal(model.trees[0].weight)};
  LayoutCode code = tally.functions("", over_trees(job, tally.add(tree)),
                                    over_trees(job, checkpoints(job, tally, exit) + tally.add_for_class(tree, true)));
  const auto& sizes = plan.split_bytes;
  const std::string data = job.print(data_text, {{"sizes", std::to_string(sizes[0]) + ", " + std::to_string(sizes[1]) +
                                                               " or " + std::to_string(sizes[2])},
                                                 {"test_bits", plan.flags_at()},
                                                 {"leaf_bits", plan.leaves.bits},
                                                 {"data", print_table_data(job, plan)}});
  code.definitions.insert(0, data + WalkPrinter(job, plan).print());
  return code;
}

}  // namespace sapwood::codegen
