// Reads a table for a model that exists: its features, by name, and its targets where they are needed.
#pragma once

#include "host/table/training_table.hpp"

namespace sapwood::tables {

enum class Targets : std::uint8_t {
  unused,
  /// Rows with no target are left out. A label that the model lacks gets the class number after its last.
  scored,
  /// The same, but such a label is an error.
  known,
  /// The same, but such labels are expected, as when the one class is "normal".
  open,
};

/// A reader that knows the header by the model's names, and has the form of its training table to go by.
TableReader open_for_model(Source source, const TableOptions& options, const Description& description);

/// `roles.targets` stands in for the model's target names. If the table has no header, or `model_is_named` is false,
/// and the names do not match, the features are the columns that have no other role, in order.
/// If the model is not named and has a fingerprint, a header must name the columns that it was made for.
Rows read_model_table(TableReader& reader, const Description& description, bool model_is_named,
                      const ColumnRoles& roles, Targets targets, std::uint64_t fingerprint = 0);

}  // namespace sapwood::tables
