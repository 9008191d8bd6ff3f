#include "host/window/smoothing.hpp"

#include <fmt/format.h>

#include "host/core/error.hpp"
#include "sapwood/predict.hpp"
#include "sapwood/window/smoother.hpp"

namespace sapwood {

void check_smoothing(const Model& model, std::uint32_t length) {
  if (length == 0) return;
  if (format::window_in(model) == nullptr) {
    throw Error("only a model of recordings can be smoothed, since the rows of a table have no order in time");
  }
  if (outputs_of(model.header()).labels == 0) throw Error("only labels can be smoothed, and this model gives none");
  if (length > Smoother::max_length) {
    throw Error(fmt::format("labels can be smoothed over at most {} windows, not {}", Smoother::max_length, length));
  }
}

void smooth_labels(std::span<std::int32_t> labels, std::span<const WindowPlace> places, std::uint32_t length) {
  if (length == 0) return;
  Smoother smoother(length);
  for (std::size_t w = 0; w < labels.size(); ++w) {
    if (w > 0 && places[w].recording != places[w - 1].recording) smoother.reset();
    labels[w] = smoother.smooth(labels[w]);
  }
}

std::vector<std::int32_t> smoothed_labels(const Model& model, const Recordings& recordings, const Windows& windows,
                                          std::uint32_t length, const PredictOptions& options) {
  check_smoothing(model, length);
  const bool has_all = recordings.targets.data == nullptr;
  const Windows others =
      has_all ? Windows() : windows_of(model, {recordings.samples, recordings.starts}, options.threads);
  const Windows& all = has_all ? windows : others;
  std::vector<std::int32_t> labels(all.count());
  predict(model, all.dataset().features, {.labels = labels.data()}, options);
  smooth_labels(labels, all.places, length);

  std::vector<std::int32_t> kept;
  for (std::size_t w = 0; w < labels.size() && kept.size() < windows.count(); ++w) {
    const WindowPlace next = windows.places[kept.size()];
    if (all.places[w].recording == next.recording && all.places[w].first_sample == next.first_sample) {
      kept.push_back(labels[w]);
    }
  }
  return kept;
}

}  // namespace sapwood
