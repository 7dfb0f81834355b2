#pragma once

#include <span>
#include <vector>

#include "core/collision/backend_tree.hpp"
#include "cpu_reference/radix_tree.hpp"

namespace undula::cpu {

/// A tree with one box in each leaf.
class Lbvh final : public BackendTree {
 public:
  explicit Lbvh(std::span<const Aabb> boxes)
      : boxes_(boxes.begin(), boxes.end()), order_(boxes.size()), tree_(order_.size()) {}

  void build() override {
    order_.sort(boxes_);
    tree_.link(order_);
    tree_.fit([&](std::int32_t leaf) { return load(boxes_[order_[leaf]]); });
  }

  void wait() override {}
  std::vector<TreeNode> read_nodes() override {
    return {tree_.nodes().begin(), tree_.nodes().end()};
  }

  const TreeNode* nodes() const { return tree_.nodes().data(); }

 private:
  std::vector<Aabb> boxes_;
  MortonOrder order_;
  RadixTree tree_;
};

}  // namespace undula::cpu
