// Prints @_sum_trees and @_find_class around a layout's way of reaching each leaf.
#include "codegen/layouts/tally.hpp"

namespace sapwood::codegen {
namespace {

constexpr std::string_view vote_text = R"(
/* Casts one tree's vote, and returns the votes that the class now has. */
@@_INLINE ${count} @_vote(@_sum_t *sums, uint32_t voted, uint32_t weight) {
  const ${count} count = (${count})sums[voted] + weight;
  sums[voted] = (@_sum_t)count;
  return count;
}
)";

constexpr std::string_view leader_text = R"(
/* The same, keeping in one word the class that leads: it has the most votes, and then the lowest number. */
@@_INLINE uint32_t @_vote_and_lead(@_sum_t *sums, uint32_t voted, uint32_t weight, uint32_t *leader) {
  const uint32_t count = @_vote(sums, voted, weight);
  const uint32_t standing = (count << ${bits}) - voted;
  if (standing > *leader) {
    *leader = standing;
  }
  return count;
}
)";

constexpr std::string_view decisive_vote_text = R"(voted = ${leaf};
if (@_vote(sums, voted, ${weight}) >= ${all}) {
  return voted;
}
)";

constexpr std::string_view decisive_lead_text = R"(voted = ${leaf};
if (@_vote_and_lead(sums, voted, ${weight}, &leader) >= ${all}) {
  return voted;
}
)";

constexpr std::string_view decisive_leaf_text = R"(voted = @_add_leaf(sums, ${leaf});
if (sums[voted] >= ${all}) {
  return voted;
}
)";

constexpr std::string_view one_sum_decided_text = R"(
/* The most that the trees after each checkpoint can add, from the last checkpoint back. */
${remaining}

@@_INLINE int @_is_decided(const @_sum_t *sums, uint32_t checkpoint) {
  return sums[0] >= ${limit} || sums[0] + @_remaining[checkpoint] < ${limit};
}
)";

constexpr std::string_view decided_text = R"(
/* The most that the trees after each checkpoint can add to each class, from the last checkpoint back. */
${remaining}

@@_OUTLINE int @_is_decided(const @_sum_t *sums, uint32_t checkpoint) {
  const uint32_t best = @_best(sums);
  for (uint32_t k = 0; k < ${n}; ++k) {
    if (k != best && sums[k] + @_remaining[checkpoint * ${n} + k] >= sums[best]) {
      return 0;
    }
  }
  return 1;
}
)";

constexpr std::string_view sum_trees_text = R"(
@@_INLINE void @_sum_trees(const @_input_t *x, @_sum_t *sums) {
  ${prologue}
  @_start_sums(sums);
  ${adds}
}
)";

// A local sum can stay in a register.
constexpr std::string_view one_sum_trees_text = R"(
@@_INLINE void @_sum_trees(const @_input_t *x, @_sum_t *total) {
  @_sum_t sums[1];
  ${prologue}
  @_start_sums(sums);
  ${adds}
  *total = sums[0];
}
)";

constexpr std::string_view find_class_text = R"(
/* Stops as soon as the remaining trees cannot change the label. */
@@_INLINE uint32_t @_find_class(const @_input_t *x) {
  @_sum_t sums[${n}];
  ${locals}
  ${prologue}
  @_start_sums(sums);
  ${adds}
  return ${best};
}
)";

constexpr std::string_view direct_class_text = R"(
@@_INLINE uint32_t @_find_class(const @_input_t *x) {
  ${prologue}
  ${adds}
}
)";

}  // namespace

bool Tally::has_one_sum() const {
  return job_.model.n_sums() == 1 && (job_.model.form == LeafForm::real || job_.model.form == LeafForm::amount);
}

std::string Tally::add(const TreeTerms& tree) const {
  const auto print = [&](std::string_view text) {
    return job_.print(text,
                      {{"leaf", tree.leaf}, {"number", tree.number}, {"output", tree.output}, {"weight", tree.weight}});
  };
  switch (job_.model.form) {
    case LeafForm::real: return print("@_add_real(sums, ${leaf});\n");
    case LeafForm::amount: return print("sums[${output}] += ${leaf};\n");
    case LeafForm::reals:
    case LeafForm::votes: return print("@_add_leaf(sums, ${leaf});\n");
    case LeafForm::label: return print("@_vote(sums, ${leaf}, ${weight});\n");
    case LeafForm::pick: break;
  }
  return print("sums[${number}] = (@_sum_t)${leaf};\n");
}

std::string Tally::add_for_class(const TreeTerms& tree, bool decisive) const {
  const auto print = [&](std::string_view text) {
    return job_.print(text, {{"leaf", tree.leaf}, {"weight", tree.weight}, {"all", unsigned_literal(exit_.majority)}});
  };
  if (job_.model.is_one_label_tree()) return print("return ${leaf};\n");
  if (exit_.leader_bits != 0) {
    return print(decisive ? decisive_lead_text : "@_vote_and_lead(sums, ${leaf}, ${weight}, &leader);\n");
  }
  if (!decisive || exit_.majority == 0) return add(tree);
  return print(job_.model.form == LeafForm::label ? decisive_vote_text : decisive_leaf_text);
}

std::string Tally::check(const std::string& checkpoint, const std::string& condition) const {
  return job_.print("if (${condition}@_is_decided(sums, ${checkpoint})) {\n  return @_best(sums);\n}\n",
                    {{"condition", condition.empty() ? "" : condition + " && "}, {"checkpoint", checkpoint}});
}

std::string Tally::support() const {
  const Lowered& model = job_.model;
  std::string text;
  if (model.form == LeafForm::label) {
    text += job_.print(vote_text, {{"count", model.sum_bytes() == 8 ? "uint64_t" : "uint32_t"}});
  }
  if (exit_.leader_bits != 0 && !job_.model.is_one_label_tree())
    text += job_.print(leader_text, {{"bits", exit_.leader_bits}});
  if (exit_.n_checkpoints != 0) {
    text += job_.print(model.limit != 0 ? one_sum_decided_text : decided_text,
                       {{"remaining", job_.print.array("@_remaining", exit_.remaining)},
                        {"limit", unsigned_literal(model.limit)},
                        {"n", model.n_sums()}});
  }
  return text;
}

std::string Tally::find_class(const std::string& prologue, const std::string& adds) const {
  if (job_.model.is_one_label_tree()) return job_.print(direct_class_text, {{"prologue", prologue}, {"adds", adds}});
  std::string locals = exit_.majority != 0 ? "uint32_t voted;\n" : "";
  std::string best = job_.print("@_best(sums)");
  if (exit_.leader_bits != 0) {
    locals += "uint32_t leader = 0;\n";
    best = "(0 - leader) & " + hex_literal((1U << exit_.leader_bits) - 1);
  }
  return job_.print(
      find_class_text,
      {{"n", job_.model.n_sums()}, {"locals", locals}, {"prologue", prologue}, {"adds", adds}, {"best", best}});
}

LayoutCode Tally::functions(const std::string& prologue, const std::string& adds,
                            const std::string& adds_for_class) const {
  std::string text = support();
  text += job_.print(has_one_sum() ? one_sum_trees_text : sum_trees_text, {{"prologue", prologue}, {"adds", adds}});
  if (finds_class()) text += find_class(prologue, adds_for_class);
  return {text, finds_class()};
}

}  // namespace sapwood::codegen
