#include "rows.hpp"

namespace sapwood::python {

ModelData::ModelData(const ModelFile& file, nb::handle data, unsigned threads) {
  if (!file.description().recordings) {
    rows = &nb::cast<const Rows&>(data);
    rows_for(file, rows->features);
    return;
  }
  timeline = &nb::cast<const timeline::Timeline&>(data);
  const nb::gil_scoped_release unlocked;
  windows = windows_of(file.model(), timeline->recordings(), threads);
  if (windows.count() != 0) return;
  throw Error("X has no whole window of " + std::to_string(timeline->window.length) + " samples" +
              (timeline->n_targets != 0 ? " with a target" : ""));
}

}  // namespace sapwood::python
