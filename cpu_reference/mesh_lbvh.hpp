#pragma once

#include <array>

#include "cpu_reference/pair_search.hpp"
#include "cpu_reference/radix_tree.hpp"

namespace undula::cpu {

/// The LBVH of a mesh's triangles, kept only down to its bunches: the largest subtrees of at most
/// `bunch_size` triangles. The nodes below are two thirds of the tree. Writing them would take most
/// of a refit's memory traffic, and a search reads few of them.
class MeshLbvh {
 public:
  explicit MeshLbvh(const MeshView& mesh);

  void build();
  void refit();

  /// Neither mesh may be empty.
  void intersect(const MeshLbvh& other, std::int32_t pair, PairSearch& search) const;

  /// With a triangle in each leaf. The nodes that are kept show their own boxes.
  std::vector<TreeNode> whole_tree() const;

 private:
  static constexpr int bunch_size = 4;

  /// Fills `bunch_starts_`, and returns how many bunches there are.
  std::int32_t find_bunches();
  void test_bunches(const MeshLbvh& other, IndexPair bunches, PairSearch& search) const;

  MeshView mesh_;
  std::vector<Aabb> boxes_;  ///< Of the triangles, at the last build.
  MortonOrder order_;
  RadixTree tree_;                          ///< With a bunch in each leaf.
  std::vector<std::int32_t> bunch_starts_;  ///< [bunch + 1] in `order_`.
  /// Their triangles, which a refit reads in turn. Spare slots repeat the last.
  std::vector<std::array<Corners, bunch_size>> bunches_;
};

}  // namespace undula::cpu
