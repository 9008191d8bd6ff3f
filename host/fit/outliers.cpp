#include "host/fit/outliers.hpp"

#include <algorithm>
#include <vector>

#include "train/ensembles/leaf_of_row.hpp"
#include "train/ensembles/outlier_threshold.hpp"

namespace sapwood {
namespace {

/// These go through each tree together, so that both they and the tree are in the cache.
constexpr std::size_t block_rows = 256;

}  // namespace

void set_outlier_threshold(ModelWriter& writer, const Dataset& data, double contamination, Executor& executor,
                           const std::function<void()>& look) {
  std::vector<std::uint32_t> rows;
  rows.reserve(data.features.rows);
  for (std::uint32_t row = 0; row < data.features.rows; ++row) {
    if (data.weights.data == nullptr || data.weights.at<double>(row) > 0) rows.push_back(row);
  }

  const Model forest = writer.model();
  std::vector<double> path_sums(data.features.rows);
  executor.for_each((rows.size() + block_rows - 1) / block_rows, [&](std::size_t block, unsigned thread) {
    const std::size_t end = std::min((block + 1) * block_rows, rows.size());
    for (const Tree tree : forest.trees()) {
      for (std::size_t i = block * block_rows; i < end; ++i) {
        path_sums[rows[i]] += detail::walk(tree, data.features, rows[i]).word;
      }
    }
    if (thread == 0) look();
  });
  const detail::WeightedValues sums{path_sums.data(), nullptr, rows.data(), static_cast<std::uint32_t>(rows.size())};
  writer.set_base(0, detail::outlier_threshold(sums, contamination, forest.n_trees()));
}

}  // namespace sapwood
