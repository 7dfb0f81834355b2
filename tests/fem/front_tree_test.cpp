#include "core/fem/front_tree.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include <gtest/gtest.h>

#include "core/fem/assembly.hpp"
#include "tests/geometry/meshes.hpp"

namespace undula::test {
namespace {

using namespace fem;

/// The run that holds `index`, among those that begin at `starts`.
std::int64_t run_of(const std::vector<std::int32_t>& starts, std::int64_t index) {
  return std::ranges::upper_bound(starts, index) - starts.begin() - 1;
}

std::span<const std::int32_t> rows_of(const FrontTree& tree, std::int64_t front) {
  return {tree.rows.data() + tree.row_starts[front], tree.rows.data() + tree.row_starts[front + 1]};
}

TEST(FrontTree, HoldsEveryEntryAndEveryUpdateInAHigherLevel) {
  const TetMesh mesh = joined(make_box({1, 1, 1}, 8), moved(make_torus(1, 0.3), {5, 0, 0}));
  const NodeMatrices matrices = assemble({}, mesh, 0.3);
  const FrontTree tree = plan_fronts(matrices);

  std::vector<std::int32_t> every(matrices.node_count());
  std::iota(every.begin(), every.end(), 0);
  ASSERT_TRUE(std::ranges::is_permutation(tree.position_of, every));
  for (const std::int32_t node : every) {
    for (auto at = matrices.row_starts[node]; at < matrices.row_starts[node + 1]; ++at) {
      const auto [early, late] =
          std::minmax(tree.position_of[node], tree.position_of[matrices.neighbours[at]]);
      ASSERT_TRUE(
          std::ranges::binary_search(rows_of(tree, run_of(tree.pivot_starts, early)), late));
    }
  }

  ASSERT_GT(tree.level_starts.size(), 3U);
  for (std::int64_t front = 0; front < tree.level_starts.back(); ++front) {
    const std::span<const std::int32_t> rows = rows_of(tree, front);
    ASSERT_TRUE(std::ranges::is_sorted(rows));
    for (std::size_t at = tree.pivot_starts[front + 1] - tree.pivot_starts[front]; at < rows.size();
         ++at) {
      const std::int64_t target = run_of(tree.pivot_starts, rows[at]);
      ASSERT_GT(run_of(tree.level_starts, target), run_of(tree.level_starts, front));
      ASSERT_TRUE(std::ranges::includes(rows_of(tree, target), rows.subspan(at)));
    }
  }
}

}  // namespace
}  // namespace undula::test
