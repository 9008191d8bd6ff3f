// Prints @_sum_trees and @_find_class around a layout's way of reaching each leaf.
#include "codegen/prelude/accumulator.hpp"

#include "codegen/prelude/accumulator.c.hpp"

namespace sapwood::codegen {

bool Accumulator::has_one_sum() const {
  return job_.model.n_sums() == 1 && (job_.model.form == LeafForm::real || job_.model.form == LeafForm::amount);
}

std::string Accumulator::add(const TreeTerms& tree) const {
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

std::string Accumulator::add_for_class(const TreeTerms& tree, bool decisive) const {
  const auto print = [&](std::string_view text) {
    return job_.print(text, {{"leaf", tree.leaf},
                             {"weight", tree.weight},
                             {"all", unsigned_literal(exit_.majority)},
                             {"may_stop", job_.shares_walk() ? " && may_stop" : ""}});
  };
  if (job_.model.is_one_label_tree()) return print("return ${leaf};\n");
  if (exit_.leader_bits != 0) {
    return print(decisive ? decisive_lead_text : "@_vote_and_lead(sums, ${leaf}, ${weight}, &leader);\n");
  }
  if (!decisive || exit_.majority == 0) return add(tree);
  return print(job_.model.form == LeafForm::label ? decisive_vote_text : decisive_leaf_text);
}

std::string Accumulator::check(const std::string& checkpoint, const std::string& condition) const {
  return job_.print("if (${condition}${may_stop}@_is_decided(sums, ${checkpoint})) {\n  return @_best(sums);\n}\n",
                    {{"condition", condition.empty() ? "" : condition + " && "},
                     {"may_stop", job_.shares_walk() ? "may_stop && " : ""},
                     {"checkpoint", checkpoint}});
}

std::string Accumulator::support() const {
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

std::string Accumulator::find_class(const std::string& prologue, const std::string& adds) const {
  if (job_.model.is_one_label_tree()) return job_.print(direct_class_text, {{"prologue", prologue}, {"adds", adds}});
  std::string locals = exit_.majority != 0 ? "uint32_t voted;\n" : "";
  std::string best = job_.print("@_best(sums)");
  if (exit_.leader_bits != 0) {
    locals += "uint32_t leader = 0;\n";
    best = "(0 - leader) & " + hex_literal((1U << exit_.leader_bits) - 1);
  }
  const Slot n("n", job_.model.n_sums());
  const auto print = [&](std::string_view text) {
    return job_.print(text, {n, {"locals", locals}, {"prologue", prologue}, {"adds", adds}, {"best", best}});
  };
  if (!job_.shares_walk()) return print(find_class_text);
  return print(has_one_sum() ? shared_one_sum_walk_text : shared_walk_text) +
         job_.print(shared_walk_callers_text, {n, {"start", has_one_sum() ? "" : job_.print("@_start_sums(sums);")}});
}

LayoutCode Accumulator::functions(const std::string& prologue, const std::string& adds,
                                  const std::string& adds_for_class) const {
  std::string text = support();
  if (!finds_class() || !job_.shares_walk()) {
    text += job_.print(has_one_sum() ? one_sum_trees_text : sum_trees_text, {{"prologue", prologue}, {"adds", adds}});
  }
  if (finds_class()) text += find_class(prologue, adds_for_class);
  return {text, finds_class()};
}

}  // namespace sapwood::codegen
