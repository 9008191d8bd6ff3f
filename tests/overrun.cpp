// Reads past an array of a workspace, but not past the workspace. AddressSanitizer must stop that.
#include <cstdio>
#include <string_view>

#include "sapwood/base/arena.hpp"
#include "sapwood/trainer.hpp"

namespace {

using namespace sapwood;

Buffer<std::size_t{1} << 16> workspace;
Buffer<1024> model;

void read_bytes(const volatile std::uint8_t* bytes, std::size_t count) {
  std::fputs("about to overrun\n", stderr);
  for (std::size_t i = 0; i < count; ++i) (void)bytes[i];
}

/// With no gap, the ninth byte would be the second array's first.
void overrun_by_one_byte() {
  detail::Arena arena(workspace);
  const auto* first = arena.take<std::uint8_t>(8);
  arena.take<std::uint8_t>(8);
  read_bytes(first, 9);
}

void run_through_a_trainers_arrays() {
  const float x[] = {1, 2, 3, 4};
  const std::uint8_t y[] = {0, 0, 1, 1};
  const Dataset data{column(x, 4), column(y, 4), 2};
  const Plan planned = device_plan(shape_of(data), defaults(Kind::tree));
  Trainer trainer;
  if (!trainer.start(planned, data, {workspace, model}).ok() || !trainer.run().ok()) return;
  read_bytes(reinterpret_cast<const std::uint8_t*>(workspace.data), planned.min_workspace_bytes);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == "arena") overrun_by_one_byte();
  if (argc == 2 && std::string_view(argv[1]) == "trainer") run_through_a_trainers_arrays();
}
