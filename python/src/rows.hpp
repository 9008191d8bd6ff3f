// Python's arrays, as the rows that training and scoring take.
#pragma once

#include <algorithm>

#include "bindings.hpp"
#include "host/timeline/timeline.hpp"

namespace sapwood::python {

/// A Dataset that keeps its arrays alive. Their columns are those of `description`.
struct Rows {
  Rows(const Description& names, const Table& x, const std::optional<Table>& y, const std::optional<Table>& w)
      : description(names), features(x), targets(y), weights(w) {
    for (const FeatureDescription& feature : names.features) categorical.push_back(feature.categories.empty() ? 0 : 1);
    if (x.shape(1) != categorical.size()) throw Error(describe(Code::shape_mismatch));
  }

  [[nodiscard]] Dataset dataset() const {
    return {matrix_of(features), targets ? matrix_of(*targets) : Matrix(),
            static_cast<std::uint32_t>(description.classes.size()), weights ? matrix_of(*weights) : Matrix(),
            std::ranges::count(categorical, 1) != 0 ? categorical.data() : nullptr};
  }

  Description description;
  Table features;
  std::optional<Table> targets;
  std::optional<Table> weights;
  std::vector<std::uint8_t> categorical;
};

/// What a model is tried on: Rows, or a Timeline and the windows that the model sees in it. It needs the GIL at first.
struct ModelData {
  ModelData(const ModelFile& file, nb::handle data, unsigned threads);

  [[nodiscard]] Dataset dataset() const { return timeline != nullptr ? windows.dataset() : rows->dataset(); }

  const Rows* rows = nullptr;
  const timeline::Timeline* timeline = nullptr;
  Windows windows;
};

}  // namespace sapwood::python
