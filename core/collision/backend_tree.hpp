#pragma once

#include <vector>

#include "core/geometry/lbvh.hpp"

namespace undula {

/// An LBVH over boxes that are held on the device.
class BackendTree {
 public:
  virtual ~BackendTree() = default;

  /// Allocates nothing and, on a GPU, does not wait.
  virtual void build() = 0;
  virtual void wait() = 0;
  virtual std::vector<TreeNode> read_nodes() = 0;
};

}  // namespace undula
