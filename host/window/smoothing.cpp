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

}  // namespace sapwood
