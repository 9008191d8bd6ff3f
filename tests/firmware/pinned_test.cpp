// The pinned models, trained on the board in their least workspace.
#include "checks.h"
#include "pinned/models.hpp"
#include "sapwood/trainer.hpp"

namespace {

using namespace sapwood;

pinned::Tables<pinned::small_rows> tables;
Buffer<std::size_t{384} * 1024> workspace;
Buffer<std::size_t{32} * 1024> model;

}  // namespace

int main() {
  tables.fill();
  std::uint32_t number = 0;
  for (const pinned::Pin& pin : pinned::small_models) {
    print_figure("model", number++);
    const Dataset data = tables.view(pin.features, pin.targets, pin.weighted);
    const Plan planned = device_plan(shape_of(data), pin.parameters(data));
    const std::size_t size = planned.min_workspace_bytes;
    Trainer trainer;
    Status status = trainer.start(planned, data, {{workspace.data, size <= sizeof workspace ? size : 0}, model});
    if (status.ok()) status = trainer.run();
    check(status.ok(), describe(status.code));
    if (status.ok()) check(pinned::checksum_of(trainer.model().core()) == pin.core_checksum, "it is the pinned model");
  }
  return failed_checks();
}
