// What NAME_predict is made of in the table layout, on any CPU. sapwood/host/table_cost.hpp puts prices on it.
#pragma once

#include <array>

#include "host/model/description.hpp"
#include "sapwood/data.hpp"
#include "sapwood/model.hpp"

namespace sapwood {

/// A piece of code that a predictor may have.
enum class Part {
  // For each split.
  walk,
  test_byte,  // a byte that is loaded for the test or the flags
  long_skip,
  scaled_key,
  key_dictionary,
  test_dictionary,
  float_input,
  negative_keys,
  missing_flag,
  category,
  float_category,
  // For each tree.
  leaf,
  leaf_byte,
  scaled_leaf,
  leaf_dictionary,
  tree_loop,
  tree_weight,
  tree_output,
  vote,
  leader,
  run_of_votes,  // runs for each vote
  row_of_reals,  // runs for each output
  compensation,  // runs for each output
  wide_sum,
  checkpoint,
  class_checkpoint,  // runs for each class
  // For each prediction.
  entry,
  array,  // a table's address and padding
  start_store,
  start_loop,
  best_class,
  output_loop,
  median,  // runs for each tree in each round
  // Library routines where there is no FPU.
  float_add,
  float_multiply,
  float_divide,
  integer_to_float,
  double_add,
  count
};

struct TableInventory {
  struct Use {
    /// How many times the part is in the code.
    std::size_t copies = 0;
    /// The most times that one prediction runs it.
    std::uint64_t runs = 0;
  };

  /// The exact size of all constant tables.
  std::size_t data_bytes = 0;
  /// After the passes.
  std::size_t n_splits = 0;
  std::array<Use, static_cast<std::size_t>(Part::count)> parts{};
};

/// Of `description`, only the classes matter. It prints nothing, and takes time about in proportion to the model.
TableInventory table_inventory(const Model& model, const Description& description, Element input);

}  // namespace sapwood
