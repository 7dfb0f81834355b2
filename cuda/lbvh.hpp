#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/collision/backend_tree.hpp"
#include "cuda/memory.hpp"

namespace undula::cuda {

/// Where one tree lies in the arrays of a forest. Its nodes and primitives count from its own
/// start.
struct TreeRange {
  std::int32_t first_leaf;
  std::int32_t count;  ///< Of leaves.
  std::int32_t first_node;
};

/// The arrays of any number of trees, laid end to end on the device.
struct ForestArrays {
  std::int32_t count;  ///< Of leaves in all trees.
  const TreeRange* trees;
  const std::uint32_t* owners;  ///< [leaf] its tree, both before and after sorting.
  Aabb* boxes;
  std::uint32_t* bounds;  ///< [tree][6] of the centres: -low and high, as ordered bits.
  std::uint32_t* codes;
  std::uint32_t* sorted_codes;
  std::int32_t* indices;
  std::int32_t* order;
  std::int32_t* parents;
  std::uint32_t*
      arrivals;  ///< [leaf] for the inner node of that number: odd once one child is fit.
  TreeNode* nodes;
};

/// Builds every inner node of every tree at once (Karras 2012), then fits the boxes from the leaves
/// up. The number of launches does not depend on the number of trees.
class Lbvh final : public BackendTree {
 public:
  /// One tree, on the current device.
  explicit Lbvh(std::span<const Aabb> boxes);

  /// Tree t gets leaves first_leaf[t] to first_leaf[t + 1] - 1. The caller fills `arrays().boxes`.
  explicit Lbvh(std::span<const std::int32_t> first_leaf);

  void build() override;
  void wait() override { memory_.wait(); }
  std::vector<TreeNode> read_nodes() override;

  /// Keeps the links of the last build and takes the current boxes. Only queues the work.
  void refit();

  const TreeNode* nodes() const { return arrays_.nodes; }
  const ForestArrays& arrays() const { return arrays_; }
  DeviceMemory& memory() { return memory_; }

 private:
  void sort_leaves();

  DeviceMemory memory_;
  ForestArrays arrays_{};
  std::int32_t tree_count_ = 0;
  std::int32_t node_count_ = 0;
  std::uint32_t* spare_keys_ = nullptr;
  std::int32_t* spare_order_ = nullptr;
  std::size_t sort_bytes_ = 0;
  void* sort_storage_ = nullptr;
};

}  // namespace undula::cuda
