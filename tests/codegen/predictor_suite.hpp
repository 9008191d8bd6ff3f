// Generates many predictors, compiles them in one run of a compiler, and compares every function with the runtime.
#pragma once

#include "codegen/generate.hpp"
#include "host/core/process.hpp"
#include "support/model_builder.hpp"

namespace sapwood::testing {

#define SAPWOOD_ENTRY(layout, name) Layout::layout,
inline constexpr Layout all_layouts[] = {SAPWOOD_LAYOUTS(SAPWOOD_ENTRY)};
#undef SAPWOOD_ENTRY

/// Features x0, x1, ... and classes c0, c1, ...
Description plain_description(const Model& model);

/// With the predictor named "model", and a source file that CompiledCode accepts.
GeneratedCode source_for(const Model& model, Layout layout, Element input = Element::float32);

/// Row-major values as the nearest that `input` has, in its bytes. Past 2^24, int32 also gets values between floats.
std::string input_bytes(const std::vector<float>& values, Element input);

/// The compiler with the flags under which generated code must be free of warnings.
Command strict(const std::string& compiler, const Command& flags = {});

class PredictorSuite {
 public:
  struct Entry {
    OwnedModel model;
    std::vector<float> rows;
    Layout layout = Layout::if_else;
    Element input = Element::float32;
    /// If it has no features, plain_description().
    Description description{};
    /// For a failure's message.
    std::string title{};
    bool self_test = false;
  };

  /// Returns the entry's number.
  std::size_t add(const Entry& entry);

  /// Checks that all compile and agree with the runtime. Returns, for each entry, what NAME_predict gave row after row.
  [[nodiscard]] std::vector<std::vector<double>> run(const Command& compiler, const Command& start = {"./suite"}) const;

 private:
  struct Expected {
    std::string title;
    /// All that the driver writes for the entry, which starts with the results of NAME_predict.
    std::vector<double> values;
    std::size_t n_predictions;
  };

  std::string predictors_;
  std::string calls_;
  std::string inputs_;
  std::vector<Expected> expected_;
};

}  // namespace sapwood::testing
