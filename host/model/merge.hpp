// Puts trees that were trained apart into one model: by merging forests, or by continuing to train.
#pragma once

#include <span>

#include "host/model/model_file.hpp"

namespace sapwood {

/// The trees of all parts, by seed and then by number, so that the parts of one run give that run's file.
/// Throws Error if the parts are not forests alike in features, classes, categories and leaves, or share a tree.
ModelFile merge(std::span<const ModelFile> parts);

/// The settings with which to add trees to `model`: its own, changed by `given`. Throws Error if its kind takes none.
Settings continued_settings(const ModelFile& model, const Settings& given);
/// Throws Error, naming the difference, unless data with this description can add trees to `model`.
void check_continuation(const ModelFile& model, const Description& description, const Parameters& parameters);

}  // namespace sapwood
