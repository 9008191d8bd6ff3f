// Puts trees that were trained apart into one model.
#pragma once

#include <span>

#include "host/model/model_file.hpp"

namespace sapwood {

/// The trees of all parts, by seed and then by number, so that the parts of one run give that run's file.
/// Throws Error if the parts are not forests alike in features, classes, categories and leaves, or share a tree.
ModelFile merge(std::span<const ModelFile> parts);

/// What keeps trees from being put together, for people. Empty if nothing does.
std::string difference(const Description& a, const Description& b);
/// Throws Error, saying that the model cannot be `action`, if it was trained to a flash budget or has an operating
/// point.
void refuse_budgeted(const ModelFile& file, const char* action);

}  // namespace sapwood
