// Recognises the files in which other libraries save their models, by their first bytes.
#pragma once

#include <string>
#include <string_view>

namespace sapwood {

enum class ForeignFile {
  unknown,
  /// JSON or UBJSON.
  xgboost,
  lightgbm,
  /// What Booster.dump_model() writes, which neither library reads back.
  dump,
  pickle,
  /// As joblib.dump(compress=...) writes, but also many other programs.
  compressed,
};

/// It needs no more than a model's preamble holds.
ForeignFile recognise_foreign(std::string_view start);

/// What the file is, and how to make a model of it. Empty if it is not recognised.
std::string advice_on_foreign(std::string_view start);

}  // namespace sapwood
