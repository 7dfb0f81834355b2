#pragma once

#include "core/geometry/lbvh.hpp"

namespace undula {

/// Calls `found(primitive)` for each leaf whose box overlaps `region`, a box or a sphere, until it
/// returns true. Returns whether it did. The walk is depth first, so no tree overflows its stack.
template <class Region, class Found>
UNDULA_HOST_DEVICE bool any_leaf_in(const TreeNode* nodes, std::int32_t root, const Region& region,
                                    Found&& found) {
  std::int32_t stack[max_tree_depth + 1];
  stack[0] = root;
  for (int size = 1; size > 0;) {
    const TreeNode& node = nodes[stack[--size]];
    if (!overlaps(node.box, region)) {
      continue;
    }
    if (!is_leaf(node)) {
      stack[size++] = node.right;
      stack[size++] = node.left;
    } else if (found(node.left)) {
      return true;
    }
  }
  return false;
}

/// Calls `visit(primitive)` for all of them.
template <class Region, class Visitor>
UNDULA_HOST_DEVICE void for_each_leaf_in(const TreeNode* nodes, std::int32_t root,
                                         const Region& region, Visitor&& visit) {
  any_leaf_in(nodes, root, region, [&](std::int32_t primitive) {
    visit(primitive);
    return false;
  });
}

}  // namespace undula
