// What the drawings of a tree may say of a node's votes.
#pragma once

#include <string>

#include "host/model/editable_tree.hpp"

namespace sapwood::report {

/// Whether each leaf gives its whole vote to one class, though its rows may have been of several.
bool has_hard_votes(const EditableTree& tree);

/// Like " (62.5%)". Empty for a whole vote, which does not show that the rows were all of one class.
std::string share_text(double share, bool hard_votes);

}  // namespace sapwood::report
