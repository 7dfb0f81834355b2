#include "core/fem/front_tree.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "core/fem/factorisation.hpp"

namespace undula::fem {
namespace {

constexpr std::int32_t none = -1;

// A front joins its parent if the joint panel holds few explicit zeros, counted in pairs of nodes:
// on a GPU, a small front costs more in launches than a few tens of kilobytes do in arithmetic.
constexpr std::int64_t free_zeros = 512;
constexpr double zero_share = 0.05;

std::span<const std::int32_t> neighbours_of(const NodeMatrices& matrices, std::int32_t node) {
  const std::int64_t first = matrices.row_starts[node];
  return std::span(matrices.neighbours).subspan(first, matrices.row_starts[node + 1] - first);
}

/// A node of the elimination tree. It heads a front unless it has joined its parent's.
struct Pivot {
  std::int32_t node = none;
  std::int32_t parent = none;  ///< An index like this one's own, and greater.
  std::int64_t below = 0;      ///< Entries of its column under the diagonal.
  bool joined = false;
};

/// Row r of the factor has an entry at every node on the paths from r's earlier neighbours up to
/// r. Walking those paths counts the columns and, where one ends short of r, finds a parent.
std::vector<Pivot> elimination_tree(const NodeMatrices& matrices) {
  const std::vector<std::int32_t> positions = elimination_positions(matrices);
  const auto turn_of = [&](std::int32_t node) { return positions[3 * node] / 3; };
  std::vector<Pivot> tree(matrices.node_count());
  for (std::int32_t node = 0; node < matrices.node_count(); ++node) {
    tree[turn_of(node)].node = node;
  }
  std::vector<std::int32_t> visited_by(tree.size(), none);
  for (std::int32_t row = 0; row < std::ssize(tree); ++row) {
    for (const std::int32_t neighbour : neighbours_of(matrices, tree[row].node)) {
      for (auto at = turn_of(neighbour); at < row && visited_by[at] != row; at = tree[at].parent) {
        visited_by[at] = row;
        ++tree[at].below;
        if (tree[at].parent == none) {
          tree[at].parent = row;
        }
      }
    }
  }
  return tree;
}

void join_fronts(std::vector<Pivot>& tree) {
  std::vector<std::vector<std::int32_t>> children(tree.size());
  std::vector<std::int64_t> pivots(tree.size(), 1);
  std::vector<std::int64_t> zeros(tree.size());
  for (std::int32_t head = 0; head < std::ssize(tree); ++head) {
    // The child with the longest column adds the fewest zeros for each of its pivots.
    std::ranges::sort(children[head], {},
                      [&](auto child) { return std::pair(-tree[child].below, child); });
    for (const std::int32_t child : children[head]) {
      const std::int64_t added = pivots[head] + tree[head].below - tree[child].below;
      const std::int64_t joint_zeros = zeros[head] + zeros[child] + pivots[child] * added;
      const std::int64_t joint_pivots = pivots[head] + pivots[child];
      const std::int64_t entries = joint_pivots * (joint_pivots + tree[head].below);
      if (joint_zeros <= free_zeros || joint_zeros <= zero_share * entries) {
        tree[child].joined = true;
        pivots[head] = joint_pivots;
        zeros[head] = joint_zeros;
      }
    }
    if (tree[head].parent != none) {
      children[tree[head].parent].push_back(head);
    }
  }
}

/// [level][front] The nodes of each front. A front is one level above the highest of its children.
std::vector<std::vector<std::vector<std::int32_t>>> fronts_by_level(
    const std::vector<Pivot>& tree) {
  std::vector<std::int32_t> head_of(tree.size());
  std::vector<std::vector<std::int32_t>> nodes(tree.size());
  for (auto at = static_cast<std::int32_t>(tree.size()) - 1; at >= 0; --at) {
    head_of[at] = tree[at].joined ? head_of[tree[at].parent] : at;
    nodes[head_of[at]].push_back(tree[at].node);
  }
  std::vector<std::vector<std::vector<std::int32_t>>> levels;
  std::vector<std::size_t> level_of(tree.size());
  for (std::size_t head = 0; head < tree.size(); ++head) {
    if (tree[head].joined) {
      continue;
    }
    levels.resize(std::max(levels.size(), level_of[head] + 1));
    std::ranges::reverse(nodes[head]);
    levels[level_of[head]].push_back(std::move(nodes[head]));
    if (tree[head].parent != none) {
      std::size_t& above = level_of[head_of[tree[head].parent]];
      above = std::max(above, level_of[head] + 1);
    }
  }
  return levels;
}

/// A front has the rows of its pivots' later neighbours, and those that its children leave over.
void find_rows(const NodeMatrices& matrices, const std::vector<std::int32_t>& node_at,
               FrontTree& tree) {
  std::vector<std::vector<std::int32_t>> inherited(tree.pivot_starts.size() - 1);
  tree.row_starts = {0};
  for (std::size_t front = 0; front < inherited.size(); ++front) {
    const std::int32_t end = tree.pivot_starts[front + 1];
    std::vector<std::int32_t> later = std::move(inherited[front]);
    for (std::int32_t position = tree.pivot_starts[front]; position < end; ++position) {
      tree.rows.push_back(position);
      for (const std::int32_t neighbour : neighbours_of(matrices, node_at[position])) {
        later.push_back(tree.position_of[neighbour]);
      }
    }
    std::erase_if(later, [&](std::int32_t position) { return position < end; });
    std::ranges::sort(later);
    later.erase(std::unique(later.begin(), later.end()), later.end());
    tree.rows.insert(tree.rows.end(), later.begin(), later.end());
    tree.row_starts.push_back(std::ssize(tree.rows));
    if (!later.empty()) {
      const auto next = std::ranges::upper_bound(tree.pivot_starts, later.front());
      std::vector<std::int32_t>& parent = inherited[next - tree.pivot_starts.begin() - 1];
      parent.insert(parent.end(), later.begin(), later.end());
    }
  }
}

}  // namespace

FrontTree plan_fronts(const NodeMatrices& matrices) {
  std::vector<Pivot> pivots = elimination_tree(matrices);
  join_fronts(pivots);

  FrontTree tree;
  tree.level_starts = {0};
  tree.pivot_starts = {0};
  std::vector<std::int32_t> node_at;
  for (const auto& level : fronts_by_level(pivots)) {
    for (const std::vector<std::int32_t>& nodes : level) {
      node_at.insert(node_at.end(), nodes.begin(), nodes.end());
      tree.pivot_starts.push_back(static_cast<std::int32_t>(node_at.size()));
    }
    tree.level_starts.push_back(static_cast<std::int32_t>(tree.pivot_starts.size()) - 1);
  }
  tree.position_of.resize(node_at.size());
  for (std::int32_t position = 0; position < std::ssize(node_at); ++position) {
    tree.position_of[node_at[position]] = position;
  }
  find_rows(matrices, node_at, tree);
  return tree;
}

}  // namespace undula::fem
