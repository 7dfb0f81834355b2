#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/lbvh.hpp"
#include "cpu_reference/morton_order.hpp"
#include "cpu_reference/quad.hpp"

namespace undula::cpu {

/// The nodes of an LBVH over sorted leaves. One sweep from the left links them, and their boxes are
/// fitted from the leaves up.
class RadixTree {
 public:
  /// Up to that many leaves need no more memory.
  explicit RadixTree(std::int32_t most_leaves);

  std::span<const TreeNode> nodes() const { return nodes_; }

  /// With a leaf for each box.
  void link(const MortonOrder& order);

  /// `gap_after(leaf)` is as MortonOrder's, and `primitive_of(leaf)` goes into the leaf. A finished
  /// subtree joins the neighbour across its smaller gap: at once if that is on its left, and
  /// otherwise it waits.
  template <class GapAfter, class PrimitiveOf>
  void link(std::int32_t count, GapAfter gap_after, PrimitiveOf primitive_of) {
    struct Waiting {
      LinkedNode root;
      std::int32_t first_leaf;
      std::uint64_t gap;  ///< On its right.
    };
    resize(count);
    std::array<Waiting, max_tree_depth + 2> waiting{{{{}, 0, MortonOrder::no_neighbour}}};
    std::array<LinkedNode, run_length + max_tree_depth> linked{};
    int top = 0;
    std::size_t linked_count = 0;
    for (std::int32_t leaf = 0; leaf < count; ++leaf) {
      const std::uint64_t gap = gap_after(leaf);
      LinkedNode root{count - 1 + leaf, 0};
      nodes_[root.index].left = primitive_of(leaf);
      nodes_[root.index].right = -1;
      std::int32_t first = leaf;
      while (waiting[top].gap < gap) {
        const Waiting& left = waiting[top--];
        first = left.first_leaf;
        // A left child has the number of its last leaf; a right child and the root, of the first.
        const std::int32_t parent = gap < waiting[top].gap ? leaf : first;
        nodes_[parent].left = left.root.index;
        nodes_[parent].right = root.index;
        root = {parent, 1 + max(left.root.height, root.height)};
        linked[linked_count++] = root;
      }
      waiting[++top] = {root, first, gap};
      if ((leaf + 1) % run_length == 0 || leaf + 1 == count) {
        close_run(leaf / run_length, std::span(linked).first(linked_count));
        linked_count = 0;
      }
    }
  }

  /// Keeps the links, and takes each leaf's box from `box_of(leaf)`.
  template <class BoxOf>
  void fit(BoxOf box_of) {
    const std::int32_t count = leaf_count_;
    TreeNode* const nodes = nodes_.data();
    for (std::int32_t first = 0; first < count; first += run_length) {
      const std::int32_t end = min(first + run_length, count);
      for (std::int32_t leaf = first; leaf < end; ++leaf) {
        // The run's inner nodes have its leaves' numbers, but are visited in no simple order.
        __builtin_prefetch(nodes + leaf, 1);
        store(nodes[count - 1 + leaf].box, box_of(leaf));
      }
      fit_inner_boxes(first / run_length);
    }
  }

 private:
  /// Leaves are fitted a run at a time, and the nodes above while they are still in the cache.
  static constexpr std::int32_t run_length = 256;

  struct LinkedNode {
    std::int32_t index;
    std::int32_t height;
  };

  void resize(std::int32_t leaves);
  void close_run(std::int32_t run, std::span<const LinkedNode> linked);
  void fit_inner_boxes(std::int32_t run);

  std::int32_t leaf_count_ = 0;
  std::vector<std::int32_t> bottom_up_;   ///< The inner nodes, each after its children.
  std::vector<std::int32_t> run_starts_;  ///< [run + 1] in `bottom_up_`: the nodes that end in it.
  std::vector<TreeNode> nodes_;
};

}  // namespace undula::cpu
