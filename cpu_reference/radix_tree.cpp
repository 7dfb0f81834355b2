#include "cpu_reference/radix_tree.hpp"

#include <numeric>

namespace undula::cpu {

RadixTree::RadixTree(std::int32_t most_leaves)
    : run_starts_(1 + (most_leaves + run_length - 1) / run_length) {
  bottom_up_.reserve(most_leaves);
  nodes_.reserve(node_count(most_leaves));
}

void RadixTree::link(const MortonOrder& order) {
  link(
      order.size(), [&](std::int32_t leaf) { return order.gap_after(leaf); },
      [&](std::int32_t leaf) { return order[leaf]; });
}

void RadixTree::resize(std::int32_t leaves) {
  leaf_count_ = leaves;
  bottom_up_.resize(max(0, leaves - 1));
  nodes_.resize(node_count(leaves));
}

/// Sorts by height. Nodes of one height do not wait for each other's boxes, so the processor
/// overlaps their fitting.
void RadixTree::close_run(std::int32_t run, std::span<const LinkedNode> linked) {
  std::array<std::int32_t, max_tree_depth + 1> places{};
  for (const LinkedNode& node : linked) {
    ++places[node.height];
  }
  std::exclusive_scan(places.begin(), places.end(), places.begin(), run_starts_[run]);
  for (const LinkedNode& node : linked) {
    bottom_up_[places[node.height]++] = node.index;
  }
  run_starts_[run + 1] = places.back();
}

void RadixTree::fit_inner_boxes(std::int32_t run) {
  TreeNode* const nodes = nodes_.data();
  for (const std::int32_t index :
       std::span(bottom_up_).first(run_starts_[run + 1]).subspan(run_starts_[run])) {
    TreeNode& node = nodes[index];
    store(node.box, merged(load(nodes[node.left].box), load(nodes[node.right].box)));
  }
}

}  // namespace undula::cpu
