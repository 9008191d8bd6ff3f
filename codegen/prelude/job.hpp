// The seam between the layouts, which walk the trees, and the printer of the API, which does all the rest.
#pragma once

#include "codegen/lowered/lowered.hpp"
#include "codegen/text/c_text.hpp"
#include "codegen/text/identifiers.hpp"

namespace sapwood::codegen {

/// All that a printer works from.
struct Job {
  const Lowered& model;
  const Identifiers& identifiers;
  Printer print;
  /// As the layout's descriptor says.
  bool saves_flash;
  /// As in GenerateOptions.
  std::uint32_t smoothing;

  /// Whether NAME_predict and NAME_predict_confidence call one copy of the code that walks the trees.
  [[nodiscard]] bool shares_walk() const { return saves_flash && model.can_share_walk(); }
};

/// Before a layout's code come these, where @ is the predictor's name (prelude.c.in):
///
///   @@_LOCAL, @@_INLINE, @@_OUTLINE    start a private function that may, must or must not be inlined
///   @@_READ(table, i)                  item i of a table from Printer::array(). On AVR, table[i] would read RAM
///   @_address_t, @@_ADDRESS(table)     a place in a table of bytes, to which an @_offset_t can be added; its start
///   @@_BYTE(address, i)                the byte that lies i after such a place
///   @_input_t, @_sum_t                 a feature; one of the model's n_sums() sums
///   @_cell_t                           a float .real, its .bits (int32_t) and its .word (uint32_t), for any alias
///   void @_start_sums(sums)            sets the sums to Lowered::start
///   void @_add_real(sums, leaf)        LeafForm::real: adds a float
///   void @_add_leaf(sums, leaf)        LeafForm::reals and LeafForm::votes (for which it returns the leaf's top class)
///   int @_in_set(value, set)           if there are sets; `value` is an int32_t, or a float's .word
///   uint32_t @_best(sums)              if has_classes(): the class's number
///   void @_answer(sums, out)           writes one row's part of @_predict_batch's output
struct LayoutCode {
  /// Defines `void @_sum_trees(const @_input_t *x, @_sum_t *sums)`, which starts the sums and adds all the trees.
  std::string definitions;
  /// Whether they also define `uint32_t @_find_class(const @_input_t *x)`, a quicker way to @_best of those sums.
  /// If the job shares_walk(), they then define `uint32_t @_sums_and_class(x, sums)` too: @_sum_trees and @_best in
  /// one.
  bool finds_class = false;
  /// Whether they define `size_t @_predict_blocks(rows, n_rows, out)`, which does the first rows of @_predict_batch,
  /// and returns how many.
  bool predicts_blocks = false;
};

struct LayoutDescriptor {
  /// Whether the prelude is to be small rather than quick.
  bool saves_flash;
  LayoutCode (*print)(const Job& job);
};

#define SAPWOOD_DECLARATION(layout, name) extern const LayoutDescriptor layout##_layout;
SAPWOOD_LAYOUTS(SAPWOOD_DECLARATION)
#undef SAPWOOD_DECLARATION

}  // namespace sapwood::codegen
