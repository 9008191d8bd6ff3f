// Prints the number of trees in the model on standard input.
#include <cstdio>

#include "sapwood/model.hpp"

int main() {
  static sapwood::Buffer<65536> buffer;
  const std::size_t size = std::fread(buffer.data, 1, sizeof buffer.data, stdin);
  sapwood::Model model;
  if (!model.open({buffer.data, size}).ok()) return 1;
  std::printf("%u\n", static_cast<unsigned>(model.n_trees()));
}
